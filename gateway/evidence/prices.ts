import { calcPrice, type ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "../protocols/protocol.ts";

/** Where list prices come from. A test holds the version to the one in use. */
export const CATALOGUE = { name: "@pydantic/genai-prices", version: "0.1.13", date: "2026-10-15" };

/** US dollars per million tokens of each class. */
export type Rates = Record<keyof Usage, number>;

/** The user's own prices, by model id. A cache's rate that is missing is that of input. */
export type Overrides = Readonly<Record<string, Pick<Rates, "input" | "output"> & Partial<Rates>>>;

/** Hosts that spell other makers' model ids in their own way. */
const RESELLERS = [undefined, "aws", "openrouter"];

/** List prices. They are never an invoice: plans, discounts and batch rates are not known. */
export class Prices {
  readonly #listed = new Map<string, ModelPrice | undefined>();

  constructor(private readonly overrides: Overrides = {}) {}

  /** A model's rates on a day, for requests with more than `tier` tokens. `undefined` is unpriced. */
  ratesOf(model: string, day: string, tier = 0): Rates | undefined {
    const given = Object.hasOwn(this.overrides, model)
      ? this.overrides[model]
      : this.#lookUp(model, day, tier);
    if (given?.input === undefined) return undefined;
    const {
      input,
      output = 0,
      cacheRead = input,
      cacheWrite = input,
      cacheWriteLong = cacheWrite,
    } = given;
    return { input, output, cacheRead, cacheWrite, cacheWriteLong };
  }

  #lookUp(model: string, day: string, tier: number): Partial<Rates> | undefined {
    const key = `${day} ${model}`;
    if (!this.#listed.has(key)) this.#listed.set(key, listed(model, day));
    const price = this.#listed.get(key);
    const rate = (...names: string[]): number | undefined => {
      const found = names.map((name) => price?.[`${name}_mtok`]).find((each) => each !== undefined);
      if (typeof found !== "object") return found;
      return found.tiers.findLast(({ start }) => start <= tier)?.price ?? found.base;
    };
    return {
      input: rate("input"),
      output: rate("output"),
      cacheRead: rate("cache_read"),
      cacheWrite: rate("cache_write"),
      cacheWriteLong: rate("cache_write_1h", "cache_write_12h"),
    };
  }
}

/** What some tokens cost, in US dollars. `cacheWriteLong` is a part of `cacheWrite`. */
export function costOf(usage: Usage, rates: Rates): number {
  const { input, output, cacheRead, cacheWrite, cacheWriteLong } = usage;
  return (input * rates.input + output * rates.output + cacheRead * rates.cacheRead +
    (cacheWrite - cacheWriteLong) * rates.cacheWrite + cacheWriteLong * rates.cacheWriteLong) / 1e6;
}

function listed(model: string, day: string): ModelPrice | undefined {
  const timestamp = new Date(`${day}T12:00`);
  for (const providerId of model ? RESELLERS : []) {
    const found = calcPrice({}, model.replace(/\[1m\]$/, ""), { providerId, timestamp });
    if (found) return found.model_price;
  }
  return undefined;
}
