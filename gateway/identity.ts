/** Where the standing gateway says whose it is. */
export const IDENTITY_PATH = "/.well-known/caveman";

/** Its answer, which holds no stored content. */
export interface Identity {
  /** A hash of the home's path. */
  home: string;
  pid: number;
}
