import type { Builder } from "./builders/builder.ts";
import type { Profile } from "./profile.ts";
import claude from "./profiles/claude.json" with { type: "json" };

/** An agent's profile, and the loader of the code for what data cannot say. */
export interface Agent {
  profile: Profile;
  load(): Promise<{ build: Builder }>;
}

/** Every agent that Caveman can launch. */
export const AGENTS: readonly Agent[] = [
  { profile: claude as Profile, load: () => import("./builders/claude.ts") },
];
