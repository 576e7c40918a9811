/** How a family of models takes images. */
export interface PixelFormat {
  /** Pages are a whole number of patches, and no larger than this, so that none is downscaled. */
  patch: number;
  maxWidth: number;
  maxHeight: number;
  /** Images in one request, the user's included, past which we add none. */
  maxImages: number;
  /** What the provider bills for a page. */
  tokens(width: number, height: number): number;
}

/** The families whose price for an image is known. */
export const FORMATS: Readonly<Record<FormatName, PixelFormat>> = {
  // The largest page that every Claude takes whole. Above 20 images, one screenshot over 2,000
  // pixels fails the request, so room is left for the user's later ones.
  claude: {
    patch: 28,
    maxWidth: 784,
    maxHeight: 1568,
    maxImages: 16,
    tokens: (w, h) => w * h / 28 ** 2,
  },
  gpt: {
    patch: 32,
    maxWidth: 800,
    maxHeight: 1536,
    maxImages: 200,
    tokens: (w, h) => Math.ceil(1.2 * w * h / 32 ** 2),
  },
  // One price at any size. Its grid is not published, so a page has about Claude's pixels per token.
  gemini: { patch: 28, maxWidth: 784, maxHeight: 1120, maxImages: 200, tokens: () => 1120 },
};

/** The name of one of {@linkcode FORMATS}. */
export type FormatName = "claude" | "gpt" | "gemini";

const MODELS: Record<FormatName, RegExp> = {
  claude: /(^|[./])claude-/,
  gpt: /(^|\/)gpt-(5\.[2-9]|[6-9])(?!.*(mini|nano))/,
  gemini: /(^|\/)gemini-3/,
};

/** The formula by which a model's images are billed, if it is known. It says nothing of its eyes. */
export function formatOf(model: string): FormatName | undefined {
  return (Object.keys(MODELS) as FormatName[]).find((name) => MODELS[name].test(model));
}
