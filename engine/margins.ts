import { estimateTokens, hasTokens } from "./tokens.ts";

/** Margins that cover the estimate's error. Leaving things out must also pay for its risk. */
const MARGINS = {
  tighten: { share: 0.01, tokens: 8 },
  /** The tokens pay for the marker too. */
  explicit: { share: 0.08, tokens: 48 },
  elide: { share: 0.2, tokens: 230 },
};

/** Whether a view saves enough to take the place of its original. */
export function pays(view: string, original: string, margin: keyof typeof MARGINS): boolean {
  const { share, tokens } = MARGINS[margin];
  const after = estimateTokens(view);
  return hasTokens(original, Math.max(after + tokens, after / (1 - share))) && view.isWellFormed();
}
