import { Engine, type EngineOptions } from "../../engine/engine.ts";
import type { Slot } from "../../engine/history/history.ts";
import { estimateTokens } from "../../engine/tokens.ts";
import { commandName } from "./command_name.ts";
import type { Exchange } from "./transcript.ts";

/** The user's settings for the engine. A replay takes no store. */
export type ReplayOptions = Pick<EngineOptions, "exclude" | "toon" | "sparseNumbers">;

/** What the gateway would have made of one result. */
export interface Replayed {
  /** Estimated tokens that its view saves. */
  saved: number;
  /** The name of the command that printed it, and the tokens that would still be sent. */
  command?: { name: string; tokens: number };
}

/** The results of one exchange, once they have been through the engine. */
interface Turn {
  slots: Slot[];
  results: Replayed[];
}

/** Sends a transcript's results through an engine in memory, in the turns in which they came. */
export class Replay implements AsyncDisposable {
  #engine: Engine;
  #turns = new Map<Exchange, Turn>();

  constructor(private readonly options: ReplayOptions) {
    this.#engine = new Engine(options);
  }

  /** The results in an exchange's request: those that it is the first to carry, and the rest. */
  async resultsOf({ previous }: Exchange): Promise<{ fresh: Replayed[]; carried: Replayed[] }> {
    const history: Exchange[] = [];
    for (let each = previous; each; each = each.previous) history.push(each);
    const slots: Slot[] = [], carried: Replayed[] = [];
    let fresh: Replayed[] = [];
    for (const exchange of history.reverse()) {
      const turn = this.#turns.get(exchange) ?? await this.#play(exchange, slots);
      for (const slot of turn.slots) slots.push(slot);
      for (const result of fresh) carried.push(result);
      fresh = turn.results;
    }
    return { fresh, carried };
  }

  /** Lets go of everything so far, so that memory holds no more than a context window did. */
  async forget(): Promise<void> {
    await this[Symbol.asyncDispose]();
    [this.#engine, this.#turns] = [new Engine(this.options), new Map()];
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#engine[Symbol.asyncDispose]();
  }

  async #play(exchange: Exchange, earlier: readonly Slot[]): Promise<Turn> {
    const slots = exchange.results.map(({ result, part }) => ({
      source: [result.call?.id ?? "", result.text],
      size: result.text.length,
      isLatest: true,
      turn: (earlier.at(-1)?.turn ?? -1) + 1,
      part,
      read: () => result,
    }));
    const { outcomes } = await this.#engine.views(slots.length ? [...earlier, ...slots] : [], {
      canRetrieve: true,
    });
    for (const slot of slots) slot.isLatest = false;
    const results = exchange.results.map(({ result: { call, text } }, i): Replayed => {
      const { view } = outcomes[earlier.length + i], name = call && commandName(call);
      const command = name ? { name, tokens: estimateTokens(view?.text ?? text) } : undefined;
      return { saved: view?.saved ?? 0, command };
    });
    this.#turns.set(exchange, { slots, results });
    return { slots, results };
  }
}
