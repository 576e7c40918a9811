import { h } from "./elements.js";

const MEANINGS = {
  "provider-reported": "Usage from a response, or that usage at list prices",
  "inferred": "From an estimate of tokens, or an assumption",
  "observed": "Counted as it happened",
};
const DOLLARS = { style: "currency", currency: "USD" };

function format(options) {
  const { format } = new Intl.NumberFormat("en-US", options);
  return (value) => value === null ? "unknown" : format(value || 0).replace("-", "−");
}

export const count = format({ maximumFractionDigits: 0 });
export const brief = format({ notation: "compact", maximumFractionDigits: 1 });
const percent = format({ style: "percent", maximumFractionDigits: 1 });
const roughly = format({ ...DOLLARS, notation: "compact", maximumSignificantDigits: 3 });
const cents = format(DOLLARS);

/** Dollars. Less than a cent does not read as nothing. */
export function money(value) {
  return value && Math.abs(value) < 0.01 ? roughly(value) : cents(value);
}

/** Dollars on an axis: `$0.50`, `$20`, `$5K`. */
export function briefMoney(value) {
  return Math.abs(value) < 10 && value % 1 ? money(value) : roughly(value);
}

/** A percentage. A rare event does not read as none. */
export function share(value) {
  return value > 0 && value < 0.001 ? "<0.1%" : percent(value);
}

/** `1 request`, `1,200 requests`. */
export function counted(value, noun) {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** A figure's value, marked if it is a loss or unknown. */
export function shown({ value }, show) {
  return h(`span.${value === null ? "unknown" : value < 0 ? "loss" : ""}`, show(value));
}

/** A summary's money, which is no amount if none of its requests has a price. */
export function priced(summary, name) {
  const { unpriced, requests } = summary;
  const isUnpriced = unpriced.value > 0 && unpriced.value === requests.value;
  return isUnpriced ? h("span.unknown", "unpriced") : shown(summary[name], money);
}

/** What a summary's money leaves out, in words. */
export function leftOut({ unpriced, withoutUsage }) {
  return [
    unpriced.value && `${count(unpriced.value)} unpriced`,
    withoutUsage.value && `${count(withoutUsage.value)} without usage`,
  ].filter(Boolean).join(", ");
}

/** The label that says how a figure is known. */
export function basisOf({ basis }) {
  return h("span.basis", { title: MEANINGS[basis] ?? "" }, basis);
}
