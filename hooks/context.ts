import type { Totals } from "../gateway/evidence/ledger.ts";
import type { Conversations } from "./conversations.ts";
import type { Level } from "./levels.ts";

/** What a hook is given, besides the agent's input. */
export interface HookContext {
  conversations: Conversations;
  /** Each file is opened only by a hook that needs it. */
  paths: { store: string; ledger: string };
  /** The level at which a conversation starts. It is slow to read, so ask only if need be. */
  configuredLevel(): Promise<Level>;
  /** A session's totals at the team's gateway, if this launch goes to one. */
  teamTotals?(session: string): Promise<Totals | undefined>;
}
