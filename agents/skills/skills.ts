import commit from "./caveman-commit/SKILL.md" with { type: "text" };
import compress from "./caveman-compress/SKILL.md" with { type: "text" };
import explore from "./caveman-explore/SKILL.md" with { type: "text" };
import review from "./caveman-review/SKILL.md" with { type: "text" };
import caveman from "./caveman/SKILL.md" with { type: "text" };

/** The text of each skill's SKILL.md, by the name of its folder. */
export const SKILLS = {
  "caveman": caveman,
  "caveman-commit": commit,
  "caveman-review": review,
  "caveman-explore": explore,
  "caveman-compress": compress,
} as const;
