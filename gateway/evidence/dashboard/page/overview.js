import { card, h, meter } from "./elements.js";
import { basisOf, brief, count, counted, priced, share, shown } from "./figures.js";

/** The headline figures. Those of one tile have one basis. */
export function tiles(total) {
  const { saved, savedShare, savedTokens, spend, cacheHitRate, requests } = total;
  const tile = (name, title, figure, value, ...lines) =>
    card(`tile.${name}`, title, basisOf(figure), h("p.big", value), h("p.note", lines));
  return h(
    "div.tiles",
    tile("spend", "Spend", spend, priced(total, "spend"), [
      `${brief(total.inputTokens.value)} tokens in, ${brief(total.outputTokens.value)} out`,
    ]),
    tile("saved", saved.value < 0 ? "Saved: a net loss" : "Saved", saved, priced(total, "saved"), [
      savedShare.value === null ? "An unknown share" : shown(savedShare, share),
      " of the bill, ",
      shown(savedTokens, brief),
      " tokens",
    ]),
    tile("cache", "Cache hits", cacheHitRate, shown(cacheHitRate, share), [
      `${brief(total.cacheReadTokens.value)} tokens read, `,
      `${brief(total.cacheWriteTokens.value)} written`,
    ]),
    tile("requests", "Requests", requests, shown(requests, count), [
      `${count(total.failed.value)} failed, ${counted(total.shortened.value, "view")}, `,
      counted(total.retrievals.value, "retrieval"),
    ]),
  );
}

/** Faults, and what the totals leave out. */
export function notices({ prefixFaults, unpriced, withoutUsage }) {
  const notice = (kind, figure, noun, text) =>
    figure.value > 0 &&
    h(`p.notice.${kind}`, h("span", h("b", counted(figure.value, noun)), text), basisOf(figure));
  return h(
    "div.notices",
    notice("fault", prefixFaults, "fault", [
      ": a provider signalled that a history had changed, as after resuming without Caveman.",
    ]),
    notice("", unpriced, "unpriced request", ": counted as $0. Set a price in prices.json."),
    notice("", withoutUsage, "request", " without usage: left out of tokens and spend."),
  );
}

/** The Cave Score and its parts. */
export function scoreCard({ score, parts }) {
  const part = ({ name, signal, isShare, none, full, weight, points }) => {
    const show = isShare ? share : brief;
    return h(
      "li",
      { title: `No points at ${show(none)}, full points at ${show(full)}` },
      h("span", `${name} `, h("b", shown(signal, show))),
      h("span.note", points.value === null ? "left out" : `${count(points.value)} of ${weight}`),
      meter(points.value / weight),
      basisOf(signal),
    );
  };
  return card(
    "score",
    "Cave Score",
    basisOf(score),
    h("p.big", shown(score, count), score.value !== null && h("small", " of 100")),
    h("p.note", "How efficiently tokens are spent. It is not the saving."),
    h("ul", parts.map(part)),
  );
}
