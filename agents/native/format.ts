/** A place in a config: keys, and positions in lists. */
export type Place = (string | number)[];

/** A config's syntax. An edit leaves all other text as it is, and its opposite restores the bytes. */
export interface Format {
  /** The text of a config that holds nothing. */
  empty: string;
  /** Throws a {@linkcode SyntaxFault}. */
  parse(text: string): unknown;
  /** Sets a value whose parent exists, or deletes it if it is `undefined`. */
  put(text: string, place: Place, value: unknown, spelling?: string): string;
  /** A value as it is written. */
  spelling(text: string, place: Place): string | undefined;
}

/** The first fault in a config. */
export class SyntaxFault extends Error {
  constructor(message: string, readonly line: number) {
    super(message);
  }
}

/** The value at a place, if there is one. */
export function valueAt(root: unknown, place: Place): unknown {
  return place.reduce((value, key) => (value as Record<string, unknown>)?.[key], root);
}
