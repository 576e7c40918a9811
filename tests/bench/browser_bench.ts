import { createRequire } from "node:module";
import { Browser } from "../../agents/browser/browser.ts";
import { findChrome } from "../../agents/browser/chrome.ts";
import { viewOf } from "../../agents/browser/views.ts";
import { Engine } from "../../engine/engine.ts";
import { countTokens } from "../../engine/tokens.ts";
import { installed } from "../e2e/support/install.ts";
import { checkout, manual, orders, shop, tracker } from "../support/pages.ts";
import { serveSite } from "../support/site.ts";
import type { Benchmark } from "./measure.ts";

const MAX_SHARE = { full: 0.5, queried: 0.02 };
const CONTROL =
  /^ *(?:- '?)?(button|link|textbox|searchbox|combobox|option|checkbox|radio|tab) ("(?:[^"\\]|\\.)*")/gm;

/** Each control that a snapshot names, as its role and name. */
const controlsIn = (text: string) => [...text.matchAll(CONTROL)].map(([, ...words]) => `${words}`);

/** Tokens beside Playwright's `ariaSnapshot()`, whose every control must be in the stored tree. */
export const browser: Benchmark = async function* () {
  const cases = [
    ["documentation", manual("agents", "commands", "safety"), "tools toon", "caveman tools toon"],
    ["500-row table", orders(500), "1377", 'button "Refund"'],
    ["form", checkout, "postcode", 'textbox "Postcode"'],
    ["scripted app, 500 cards", tracker(500), "T-77", 'clickable "Archive"'],
    ["shop", shop, "walnut lamp", 'button "Add to basket"'],
    // Shows where the target ends: the matching card and the handle are 2% of this page.
    ["scripted app, 120 cards", tracker(120), "T-77", 'clickable "Archive"', "no target"],
  ];
  using site = serveSite(Object.fromEntries(cases.map(([, page], at) => [`/${at}`, page])));
  const { chromium } = createRequire(await installed("playwright"))("playwright-core");
  await using peer = await chromium.launch({
    executablePath: findChrome(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
  });
  await using engine = new Engine();
  const tab = await peer.newPage();
  for (const [at, [page, , query, answer, isUnjudged]] of cases.entries()) {
    await using ours = new Browser();
    const address = `${site.url}/${at}`;
    await tab.goto(address, { waitUntil: "networkidle" });
    const aria = await tab.locator("body").ariaSnapshot();
    const tree = await ours.navigate(address);
    const [view, found] = [
      await viewOf(engine, tree),
      await viewOf(engine, tree, { query, address }),
    ];
    const stored = controlsIn(await engine.retrieve(/ccr_\w{32}(?=\]\n$)/.exec(view)![0]));
    const wanted = controlsIn(aria);
    const reached = wanted.filter((each) =>
      stored.includes(each) && stored.splice(stored.indexOf(each), 1)
    );
    const [base, full, queried] = await Promise.all([aria, view, found].map((t) => countTokens(t)));
    const share = (tokens: number) => `${tokens} (${(100 * tokens / base).toFixed(1)}%)`;
    yield {
      cells: {
        page,
        ariaSnapshot: base,
        full: share(full),
        queried: share(queried),
        controls: `${reached.length} of ${wanted.length}`,
      },
      met: isUnjudged
        ? undefined
        : full <= base * MAX_SHARE.full && queried <= base * MAX_SHARE.queried &&
          reached.length === wanted.length && found.includes(answer),
    };
  }
};
