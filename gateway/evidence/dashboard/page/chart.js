import { card, choices, h } from "./elements.js";
import { basisOf, brief, briefMoney, count, counted, leftOut, money } from "./figures.js";
import { priced, shown } from "./figures.js";

const DAY_MS = 86_400_000;
/** More bars than this are too thin on a phone, so a bar then stands for whole weeks. */
const MAX_BARS = 92;
const SUMMED = ["requests", "unpriced", "withoutUsage", "spend", "saved"]
  .concat("inputTokens", "savedTokens");

/** Each unit has two plots, as figures of two bases are never stacked. */
const UNITS = {
  Dollars: { plots: { Spend: "spend", Saved: "saved" }, tick: briefMoney, show: money },
  Tokens: { plots: { Input: "inputTokens", Saved: "savedTokens" }, tick: brief, show: count },
};

/** Spend and savings over the period of a report. */
export function chartCard(report) {
  const { total } = report.stats;
  const { bars, step } = barsOf(report);
  const body = h("div");
  const draw = (unit) => body.replaceChildren(...chart(bars, total, UNITS[unit]));
  const unit = total.spend.value ? "Dollars" : "Tokens";
  draw(unit);
  const title = `By ${step === 1 ? "day" : step === 7 ? "week" : `${step / 7} weeks`}`;
  return card("chart", title, choices(Object.keys(UNITS), unit, draw), body);
}

/** Runs of days, idle ones too. Each is a summary, with its days. */
function barsOf({ since, today, stats: { by } }) {
  const first = Date.parse(since ?? by.day[0].name);
  const last = Math.max(Date.parse(today), Date.parse(by.day.at(-1).name));
  const length = (last - first) / DAY_MS + 1;
  const step = length <= MAX_BARS ? 1 : 7 * Math.ceil(length / 7 / MAX_BARS);
  const span = step * DAY_MS, number = Math.ceil(length / step);
  // Counted back from the last day, so that the latest bar is a whole one.
  const runs = Map.groupBy(by.day, ({ name }) => Math.floor((last - Date.parse(name)) / span));
  const bars = Array.from({ length: number }, (_, back) => {
    const days = runs.get(back) ?? [], to = last - back * span;
    const sums = SUMMED.map((name) => {
      const values = days.map((day) => day[name].value);
      const isUnknown = values.length > 0 && values.every((value) => value === null);
      return [name, { value: isUnknown ? null : sum(values) }];
    });
    return { from: Math.max(first, to - span + DAY_MS), to, days, ...Object.fromEntries(sums) };
  });
  return { bars: bars.reverse(), step };
}

function chart(bars, total, unit) {
  const dates = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeZone: "UTC" });
  const isMoney = unit.show === money;
  const readout = h("p.readout.note", { ariaLive: "polite" });
  const plots = Object.entries(unit.plots).map(([title, name]) =>
    h(
      `figure.${title.toLowerCase()}`,
      h("figcaption", title, basisOf(total[name])),
      plot(bars, name, unit, select),
    )
  );
  let selected;
  function select(index) {
    const bar = bars[index];
    if (!bar) return;
    selected = index;
    for (const each of plots) {
      each.querySelectorAll(".bar").forEach((at, i) => at.classList.toggle("on", i === index));
    }
    const values = Object.entries(unit.plots).map(([title, name]) => [
      ` · ${title} `,
      h("b", isMoney ? priced(bar, name) : shown(bar[name], count)),
    ]);
    readout.replaceChildren(h(
      "span",
      h("b", dates.formatRange(bar.from, bar.to)),
      bar.days.length > 0 && values,
      ` · ${counted(bar.requests.value, "request")} (${total.requests.basis})`,
      leftOut(bar) && `, ${leftOut(bar)}`,
    ));
  }
  select(bars.findLastIndex(({ days }) => days.length > 0));
  const steps = { ArrowLeft: -1, ArrowRight: 1 };
  const labels = [bars[0].from, bars[bars.length >> 1].from, bars.at(-1).to];
  const key = (name, text) => h("span", h(`i.${name}`), text);
  return [
    h("div.plots", {
      tabIndex: 0,
      role: "group",
      ariaLabel: "Chart. The left and right arrows move through it.",
      onkeydown: ({ key }) => select(selected + steps[key]),
    }, plots),
    h("div.axis", [...new Set(labels)].map((at) => h("span", dates.format(at)))),
    readout,
    h(
      "p.legend.note",
      key("up", "days that saved"),
      key("down", "days that lost"),
      key("partial", isMoney ? "some unpriced or without usage" : "some without usage"),
    ),
  ];
}

/** Days that gained go up and days that lost go down, so that a good week hides no bad day. */
function plot(bars, name, { tick, show }, select) {
  const extents = bars.map(({ days }) => {
    const values = days.map((day) => day[name].value);
    return { up: sum(values.filter((v) => v > 0)), down: -sum(values.filter((v) => v < 0)) };
  });
  const [top, bottom] = ["up", "down"].map((way) => Math.max(...extents.map((each) => each[way])));
  const step = roundUp((top + bottom || 1) / 4);
  const below = Math.ceil(bottom / step), above = Math.ceil(top / step) || Number(!below);
  const percent = (value) => `${100 * value / (step * (above + below))}%`;
  const placed = (element, from, height) => {
    Object.assign(element.style, { bottom: percent(from + below * step), height });
    return element;
  };
  const rules = Array.from({ length: above + below + 1 }, (_, i) => (i - below) * step)
    .map((value) => placed(h(`div.rule.${value ? "" : "zero"}`, h("span", tick(value))), value, 0));
  const columns = extents.map(({ up, down }, i) =>
    h(
      "div.bar",
      { onpointerenter: () => select(i) },
      up > 0 && placed(h("i.up"), 0, percent(up)),
      down > 0 && placed(h("i.down"), -down, percent(down)),
      (bars[i].withoutUsage.value || show === money && bars[i].unpriced.value) && h("i.partial"),
    )
  );
  return h("div.plot", rules, columns);
}

/** The next of 1, 2 and 5 times a power of ten. */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((each) => each * power >= value) ?? 10);
}

function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
