import { SKILLS } from "../agents/skills/skills.ts";
import type { Level } from "./levels.ts";

/** What the model is told of a level: the `caveman` skill, less the other levels. */
export function styleNote(level: Level): string {
  if (level === "off") return "Caveman style is off. Write as you normally do.";
  const [, , body] = SKILLS.caveman.split(/^---\r?$/m);
  const rules = body.trim().split(/\r?\n/)
    .filter((line) => !line.startsWith("- ") || line.startsWith(`- ${level}:`));
  return `Caveman style is on, at level ${level}.\n${rules.join("\n")}`;
}
