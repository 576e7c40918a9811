import { estimateTokens } from "../../engine/tokens.ts";
import type { Prices } from "../../gateway/evidence/prices.ts";
import type { Proposal } from "../../gateway/evidence/proposals.ts";
import { RETRIEVE_DEFINITION } from "../retrieve_definition.ts";
import { Account, type Cut } from "./account.ts";
import { memoryText } from "./files.ts";
import type { Replayed } from "./replay.ts";
import type { Exchange, Format } from "./transcript.ts";

const TOOL_TOKENS = estimateTokens(JSON.stringify(RETRIEVE_DEFINITION));
/** About a hundred lines, which is more than a verdict and its causes need. */
const NOISY_TOKENS = 1000;
/** Fewer noisy runs are no habit that is worth an instruction. */
const MIN_NOISY_RUNS = 3;
/** Some 200 lines. A shorter memory file has too little filler to repay a rewrite. */
const LONG_MEMORY_TOKENS = 2000;
/** Assumptions, which each proposal states: what quiet flags and a rewrite would cut. */
const COMMAND_CUT = 1 / 2, MEMORY_CUT = 1 / 3;

/**
 * What each change would have saved on the replayed requests. No token is in two accounts: a
 * command's holds only what its views leave, and a memory file is no result.
 */
export class Findings {
  /** Every change at once. */
  readonly all = new Account();
  readonly #agents = new Map<Format, Account>();
  readonly #commands = new Map<string, { account: Account; runs: number; tokens: number }>();
  readonly #memories = new Map<string, { account: Account; tokens: number }>();

  /** What wrapping an agent would have saved. */
  wrapping(format: Format): Account {
    return this.#agents.getOrInsertComputed(format, () => new Account());
  }

  /** Takes in one request and its results. */
  add(format: Format, exchange: Exchange, results: Record<keyof Cut, Replayed[]>): void {
    const wrapped = { fresh: 0, carried: -TOOL_TOKENS };
    const cuts = new Map([[this.wrapping(format), wrapped]]);
    const cut = (account: Account): Cut => cuts.getOrInsert(account, { fresh: 0, carried: 0 });
    for (const age of ["fresh", "carried"] as const) {
      for (const { saved, command } of results[age]) {
        wrapped[age] += saved;
        if (!command || command.tokens < NOISY_TOKENS) continue;
        const noisy = this.#commands.getOrInsertComputed(command.name, () => ({
          account: new Account(),
          runs: 0,
          tokens: 0,
        }));
        cut(noisy.account)[age] += Math.round(command.tokens * COMMAND_CUT);
        if (age === "carried") continue;
        noisy.runs++;
        noisy.tokens += command.tokens;
      }
    }
    for (const { path, tokens: loaded } of exchange.memory) {
      const { account, tokens } = this.#memories.getOrInsertComputed(path, () => ({
        account: new Account(),
        tokens: estimateTokens(memoryText(path)),
      }));
      if (tokens < LONG_MEMORY_TOKENS) continue;
      cut(account).carried += Math.round(Math.min(tokens, loaded) * MEMORY_CUT);
    }
    const total = { fresh: 0, carried: 0 };
    for (const [account, each] of cuts) {
      account.add(exchange, each);
      total.fresh += each.fresh;
      total.carried += each.carried;
    }
    this.all.add(exchange, total);
  }

  /** The proposals, in no order. */
  proposals(prices: Prices): Proposal[] {
    const about = (tokens: number): string =>
      `about ${tokens.toLocaleString("en-US", { maximumSignificantDigits: 2 })} tokens`;
    return [
      ...[...this.#agents].map(([{ agent, title }, account]): Proposal => ({
        kind: "wrap",
        subject: agent,
        title: `Run ${title} through Caveman`,
        reason: "Its tool results would have been shorter. Assumes that no original is retrieved.",
        next: `Start it with: caveman ${agent}`,
        headroom: account.headroom(prices),
      })),
      ...[...this.#commands].filter(([, { runs }]) => runs >= MIN_NOISY_RUNS)
        .map(([name, { account, runs, tokens }]): Proposal => ({
          kind: "command",
          subject: name,
          title: `The command "${name}" is noisy`,
          reason: `${runs} runs would each send ${about(tokens / runs)}, even through Caveman. ` +
            "Assumes half as much.",
          next: "Name its quiet flag, or a narrower form of it, in your agent's memory file.",
          headroom: account.headroom(prices),
        })),
      ...[...this.#memories].map(([path, { account, tokens }]): Proposal => ({
        kind: "memory",
        subject: path,
        title: `The memory file ${path} is long`,
        reason: `It has ${about(tokens)}, and goes with every request. Assumes a third less.`,
        next: "Trim it by hand, or with the caveman-compress skill (see caveman setup --help).",
        headroom: account.headroom(prices),
      })),
    ];
  }
}
