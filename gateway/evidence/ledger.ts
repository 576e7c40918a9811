import type { Reason } from "../../engine/draft.ts";
import type { Endpoint, Usage } from "../protocols/protocol.ts";

/** `record` relays and measures, and changes no byte. `pixel` may also use images. */
export type Mode = "compress" | "record" | "pixel";

/** Why something passed through: a result, or a whole request. */
export type PassReason = Reason | "unreadable-body" | "body-too-large";

/** What Caveman did to one request. Tokens are estimates, net of markers and retrieved text. */
export interface Saving {
  /** Saved in the results that this request is the first to carry. */
  fresh: number;
  /** Saved in earlier results, which the provider has probably cached. */
  carried: number;
  /** What the retrieve tool's definition costs. */
  toolTokens: number;
  /** New results that are retrievals. */
  retrievals: number;
  /** The new views. */
  views: { type: string; saved: number }[];
  reasons: Partial<Record<PassReason, number>>;
}

/** Where a gateway's requests come from. */
export interface Origin {
  launch?: string;
  agent?: string;
  project?: string;
}

/** One request. It holds no prompt text and no credential. */
export interface LedgerEntry extends Origin {
  /** Epoch milliseconds. */
  at: number;
  /** The agent's own id for its session, with which it resumes. */
  session?: string;
  conversation?: string;
  protocol: string;
  endpoint: Endpoint;
  model?: string;
  mode: Mode;
  status: number;
  /** Absent when the provider reported none: unknown, not zero. */
  usage?: Usage;
  saving?: Saving;
}

/** Which requests to add up. */
export interface TotalsFilter {
  launch?: string;
  session?: string;
  /** Epoch milliseconds. */
  since?: number;
}

/** Inference requests, added up. */
export interface Totals {
  requests: number;
  /** Results that were given a view. */
  shortened: number;
  retrievals: number;
  /**
   * Tokens not sent, over all answered requests, less the retrieve tool and what was retrieved.
   * Its basis is `inferred`, and it can be negative.
   */
  savedTokens: number;
  /** Its basis is `provider-reported`. It leaves out the requests `withoutUsage`. */
  usage: Usage;
  withoutUsage: number;
  reasons: Partial<Record<PassReason, number>>;
  /** The session of the latest request that named one. */
  session?: string;
}

/** The record of requests. */
export interface Ledger extends AsyncDisposable {
  record(entry: LedgerEntry): Promise<void>;
  totals(filter?: TotalsFilter): Promise<Totals>;
}
