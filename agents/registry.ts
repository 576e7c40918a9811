import type { Builder } from "./builders/builder.ts";
import type { Profile } from "./profile.ts";
import aider from "./profiles/aider.json" with { type: "json" };
import hermes from "./profiles/hermes.json" with { type: "json" };
import claude from "./profiles/claude.json" with { type: "json" };
import codex from "./profiles/codex.json" with { type: "json" };
import gemini from "./profiles/gemini.json" with { type: "json" };
import openclaw from "./profiles/openclaw.json" with { type: "json" };
import opencode from "./profiles/opencode.json" with { type: "json" };
import pi from "./profiles/pi.json" with { type: "json" };

/** An agent's profile, and the loader of the code for what data cannot say. */
export interface Agent {
  profile: Profile;
  /** Absent if the profile is declarative. */
  load?(): Promise<{ build: Builder }>;
}

/** Every agent that Caveman can launch. */
export const AGENTS: readonly Agent[] = [
  { profile: claude as Profile, load: () => import("./builders/claude.ts") },
  { profile: codex as Profile, load: () => import("./builders/codex.ts") },
  { profile: gemini as Profile, load: () => import("./builders/gemini.ts") },
  { profile: aider as Profile, load: () => import("./builders/aider.ts") },
  { profile: hermes as Profile, load: () => import("./builders/hermes.ts") },
  { profile: opencode as Profile, load: () => import("./builders/opencode.ts") },
  { profile: pi as Profile, load: () => import("./builders/pi.ts") },
  { profile: openclaw as Profile, load: () => import("./builders/openclaw.ts") },
];
