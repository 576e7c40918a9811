import { ask, takeToken } from "./api.js";
import { breakdownCard } from "./breakdown.js";
import { chartCard } from "./chart.js";
import { card, choices, filler, h } from "./elements.js";
import { notices, scoreCard, tiles } from "./overview.js";
import { viewsCard } from "./views.js";

const PERIODS = { "7 days": 7, "30 days": 30, "90 days": 90, "Year": 365, "All": undefined };

function start() {
  const place = (id) => document.getElementById(id);
  const [fillReport, fillContent] = ["report", "content"].map((id) => filler(place(id)));
  const memory = { period: sessionStorage.getItem("period") ?? "30 days" };

  async function load(period) {
    sessionStorage.setItem("period", period);
    const report = await ask("report", { days: PERIODS[period] });
    const { name, version, date } = report.stats.catalogue;
    place("catalogue").textContent =
      `Money is a subtotal in US dollars at list prices (${name} ${version}, ${date}), not an invoice.`;
    if (report.hasContent && !document.querySelector(".views")) fillContent(viewsCard);
    return report.stats.total.requests.value ? sections(report, memory) : nothing(report);
  }

  const show = (period) => fillReport(() => load(period));
  place("periods").append(choices(Object.keys(PERIODS), memory.period, show));
  show(memory.period);
}

function sections(report, memory) {
  const { stats, score } = report;
  return [
    tiles(stats.total),
    notices(stats.total),
    h("div.trend", chartCard(report), scoreCard(score)),
    breakdownCard(stats, memory),
  ];
}

function nothing({ since }) {
  return card(
    "empty",
    since ? "No requests in this period" : "No requests yet",
    null,
    h("p.note", "Start an agent with ", h("code", "caveman claude"), ", then reload this page."),
  );
}

takeToken();
// A link that is pasted into the open page changes only the fragment, which loads nothing.
addEventListener("hashchange", () => takeToken() && location.reload());
start();
