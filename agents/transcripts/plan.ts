import { Buffer } from "node:buffer";
import { type Figure, figure } from "../../gateway/evidence/basis.ts";
import type { Ledger } from "../../gateway/evidence/ledger.ts";
import { CATALOGUE, type Prices } from "../../gateway/evidence/prices.ts";
import {
  type Headroom,
  type Proposal,
  proposalsOf,
  ranked,
} from "../../gateway/evidence/proposals.ts";
import { statsOf, type Summary } from "../../gateway/evidence/stats.ts";
import { dayOf } from "../../gateway/evidence/tally.ts";
import { Archive } from "./archive.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { Findings } from "./findings.ts";
import { Replay, type ReplayOptions } from "./replay.ts";
import type { Exchange, Format, Place } from "./transcript.ts";

const FORMATS: readonly Format[] = [claude, codex];

/** Options of {@linkcode planOf}. */
export interface PlanOptions {
  place: Place;
  prices: Prices;
  engine?: ReplayOptions;
  /** What has already gone through Caveman, if anything has. */
  ledger?: Ledger;
  /** The first day to count, as `2027-01-02`. */
  since?: string;
  /** Hears the share of the transcripts' bytes that is done. */
  onProgress?(share: number): void;
}

/** One agent's transcripts. Its usage is that of the sessions that were replayed. */
export interface Survey extends Pick<Summary, "requests" | "unpriced" | "inputTokens" | "spend"> {
  agent: string;
  title: string;
  folders: string[];
  unpricedModels: string[];
  sessions: Figure<"observed">;
  /** Sessions that are left out, because the ledger has them. */
  wrappedSessions: Figure<"observed">;
  malformedLines: Figure<"observed">;
  unreadableFiles: Figure<"observed">;
  /** What wrapping would have saved, which can be negative. */
  saving: Headroom;
}

/** The Cave Plan. */
export interface Plan {
  catalogue: typeof CATALOGUE;
  agents: Survey[];
  /** Largest first. Their headrooms add up. */
  proposals: Proposal[];
}

/** Replays the user's transcripts, and ranks what would have cut their bill. Nothing is written. */
export async function planOf(options: PlanOptions): Promise<Plan> {
  const { place, prices, ledger, since = "", onProgress } = options;
  const archives = FORMATS.map((format) => new Archive(format, place));
  const recent = ({ files }: Archive) => files.filter(({ changed }) => dayOf(changed) >= since);
  const total = archives.flatMap(recent).reduce((sum, { bytes }) => sum + bytes, 0);
  const findings = new Findings(), agents: Survey[] = [];
  let done = 0;
  for (const archive of archives) {
    const met: Met = { requests: new Set(), sessions: new Map() };
    for (const { path, bytes } of recent(archive)) {
      // A compressed file gives more bytes than it has.
      const onRead = (read: number) => onProgress?.((done + Math.min(read, bytes)) / total);
      await replayFile(archive.format, archive.exchanges(path, onRead), met, findings, options);
      done += bytes;
    }
    agents.push(surveyOf(archive, met, findings, options));
  }
  // The cache is judged on what the other changes leave, so that no token counts twice.
  const { tallies = [] } = await ledger?.tallies({ since }) ?? {};
  const left = statsOf({ tallies: [...tallies, ...findings.all.remaining()], details: [] }, prices);
  const proposals = ranked([...findings.proposals(prices), ...proposalsOf(left, prices)]);
  return { catalogue: CATALOGUE, agents, proposals };
}

/** The ids met in an agent's transcripts so far, and whether each session went through Caveman. */
interface Met {
  requests: Set<string>;
  sessions: Map<string, boolean>;
}

async function replayFile(
  format: Format,
  exchanges: AsyncIterable<Exchange>,
  { requests, sessions }: Met,
  findings: Findings,
  { engine = {}, ledger, since = "" }: PlanOptions,
): Promise<void> {
  await using replay = new Replay(engine);
  for await (const exchange of exchanges) {
    const { id, session, usage, at, followsCompaction } = exchange;
    if (followsCompaction) await replay.forget();
    if (!usage || requests.has(id) || dayOf(at) < since) continue;
    if (id) requests.add(detached(id));
    if (!sessions.has(session)) {
      sessions.set(detached(session), Boolean((await ledger?.totals({ session }))?.requests));
    }
    if (sessions.get(session)) continue;
    findings.add(format, exchange, await replay.resultsOf(exchange));
  }
}

/** A copy of a string. One that was sliced from a line would keep the whole line in memory. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

function surveyOf(
  { format, malformedLines, unreadableFiles }: Archive,
  { sessions }: Met,
  findings: Findings,
  { place, prices }: PlanOptions,
): Survey {
  const account = findings.wrapping(format);
  const { total: { requests, unpriced, inputTokens, spend }, by } = account.stats(prices);
  const wrapped = [...sessions.values()].filter(Boolean).length;
  return {
    agent: format.agent,
    title: format.title,
    folders: format.folders(place),
    sessions: figure("observed", sessions.size - wrapped),
    wrappedSessions: figure("observed", wrapped),
    malformedLines: figure("observed", malformedLines),
    unreadableFiles: figure("observed", unreadableFiles),
    requests,
    unpriced,
    unpricedModels: by.model.filter((model) => model.unpriced.value).map(({ name }) => name),
    inputTokens,
    spend,
    saving: account.headroom(prices),
  };
}
