import type { Reason } from "../../engine/draft.ts";
import type { Endpoint, Usage } from "../protocols/protocol.ts";
import type { Detail, Tally } from "./tally.ts";

/** `record` relays and measures, and changes no byte. `pixel` may also use images. */
export type Mode = typeof MODES[number];

/** Every mode. */
export const MODES = ["compress", "record", "pixel"] as const;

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
  /** Whether every new result is a retrieval. */
  onlyRetrieves?: boolean;
  /** The new views. */
  views: { type: string; saved: number; lossy: boolean }[];
  reasons: Partial<Record<PassReason, number>>;
}

/** Where a gateway's requests come from. */
export interface Origin {
  launch?: string;
  agent?: string;
  project?: string;
  /** On a team's gateway, who sent them. */
  member?: string;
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
  /** The provider's signals that the history had changed. */
  prefixFaults?: number;
}

/** Which requests to add up. */
export interface TotalsFilter {
  launch?: string;
  session?: string;
  member?: string;
}

/** Which days to read. */
export interface TallyFilter {
  /** The first, as `2027-01-02`. */
  since?: string;
  member?: string;
  /** Every member whose id is `ORGANISATION/NAME`. */
  organisation?: string;
}

/** Requests, added up by day. */
export interface Tallies {
  tallies: Tally[];
  details: Detail[];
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
  prefixFaults: number;
  reasons: Partial<Record<PassReason, number>>;
  /** The session of the latest request that named one, if a launch was asked for. */
  session?: string;
}

/** The record of requests. */
export interface Ledger extends AsyncDisposable {
  record(...entries: LedgerEntry[]): Promise<void>;
  totals(filter?: TotalsFilter): Promise<Totals>;
  tallies(filter?: TallyFilter): Promise<Tallies>;
}
