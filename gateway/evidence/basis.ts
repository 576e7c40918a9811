/**
 * How a figure is known:
 * - `provider-reported`: usage from a response, or that usage at list prices
 * - `inferred`: from our estimate of tokens, or an assumption
 * - `observed`: counted as it happened, or a before and after without a control
 * - `benchmark-counterfactual`: from a replay
 * - `verified`: reserved for a named, enforced method, which nothing here is
 */
export type Basis =
  | "provider-reported"
  | "inferred"
  | "observed"
  | "benchmark-counterfactual"
  | "verified";

/** A number with its basis. `null` is unknown, which is not zero. */
export interface Figure<B extends Basis = Basis> {
  value: number | null;
  basis: B;
}

/** A figure, unknown if the value is not a finite number, as after a division by nothing. */
export function figure<B extends Basis>(basis: B, value: number | null): Figure<B> {
  return { value: Number.isFinite(value) ? value : null, basis };
}
