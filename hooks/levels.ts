/** How tersely the agent writes. */
const LEVELS = ["off", "lite", "full", "ultra"] as const;

/** One of the levels. */
export type Level = typeof LEVELS[number];

/** The level that a word names, in any letter case. */
export function levelOf(word = ""): Level | undefined {
  return LEVELS.find((level) => level === word.trim().toLowerCase());
}
