import { card, choices, h } from "./elements.js";
import { basisOf, count, leftOut, priced, share, shown } from "./figures.js";

/** Rows at first, and how many more each click adds. */
const FIRST_ROWS = 8, MORE_ROWS = 400;

/** A column is its title, the name of its figure, and how to show that. Money has its own way. */
const SUMMARY = [
  ["Spend", "spend"],
  ["Saved", "saved"],
  ["Of the bill", "savedShare", share],
  ["Requests", "requests", count],
  ["Cache hits", "cacheHitRate", share],
  ["Retrieval rate", "retrievalRate", share],
  ["Faults", "prefixFaults", count],
];

/** The tables of a report, one at a time. `memory.table` outlasts a change of period. */
export function breakdownCard({ by, compressors, reasons }, memory) {
  const tables = Object.fromEntries(
    Object.entries({
      Agent: [by.agent, SUMMARY],
      Model: [by.model, SUMMARY],
      Project: [by.project, SUMMARY],
      Member: [by.member.some(({ name }) => name) ? by.member : [], SUMMARY],
      Day: [by.day.toReversed(), SUMMARY],
      Compressor: [compressors, [
        ["Views", "views", count],
        ["Tokens saved once", "savedTokens", count],
      ]],
      "Passed through": [reasons, [["Results", "results", count]]],
    }).filter(([, [rows]]) => rows.length > 0),
  );
  const body = h("div");
  function draw(title, most = FIRST_ROWS) {
    memory.table = title;
    const [rows, columns] = tables[title];
    const more = { onclick: () => draw(title, most + MORE_ROWS) };
    body.replaceChildren(h(
      "div",
      h("div.scroll", table(title, rows.slice(0, most), columns)),
      rows.length > most && h("button.more", more, `Show more (${count(rows.length - most)})`),
    ));
  }
  draw(memory.table in tables ? memory.table : "Agent");
  return card("breakdown", "Breakdown", choices(Object.keys(tables), memory.table, draw), body);
}

function table(title, rows, columns) {
  const headings = columns.map(([title, name]) => h("th", title, basisOf(rows[0][name])));
  const line = (row) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        row.name ? h("bdi", row.name) : h("span.unknown", "unknown"),
        row.unpriced && leftOut(row) && h("small.note", leftOut(row)),
      ),
      columns.map(([, name, show]) => h("td", show ? shown(row[name], show) : priced(row, name))),
    );
  return h("table", h("thead", h("tr", h("th", title), headings)), h("tbody", rows.map(line)));
}
