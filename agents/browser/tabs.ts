import type { BrowserContext, Page } from "puppeteer-core";
import { CavemanError } from "../../engine/errors.ts";

/** A page is settled after this long without requests. Some never are, so the wait has an end. */
const IDLE = { idleTime: 300, timeout: 3000 };

/** The open tabs of a browser. The newest is the one in use. */
export class Tabs {
  /** What happened that a tree does not show, until the owner clears it. */
  readonly notes = new Set<string>();
  /** Whether a page's `confirm` is answered with yes. */
  confirms = false;
  readonly #context: BrowserContext;
  #pages: Page[] = [];

  /** Opens nothing yet. */
  constructor(context: BrowserContext) {
    this.#context = context;
  }

  /** Whether the browser still runs. */
  get isConnected(): boolean {
    return this.#context.browser().connected;
  }

  /** The tab in use. When it closes, that is its opener again. */
  get current(): Page {
    const page = this.#pages.findLast((each) => !each.isClosed());
    if (page) return page;
    throw noPage();
  }

  /** The first tab, with all others closed. */
  async only(): Promise<Page> {
    const [first, ...others] = this.#pages.filter((page) => !page.isClosed());
    await Promise.all(others.map((page) => page.close()));
    this.#pages = first ? [first] : [];
    return first ?? this.#adopt(await this.#context.newPage());
  }

  /** Waits for what an action set off: requests, another document, or another tab. */
  async settle(): Promise<void> {
    let page: Page, url: string;
    let rounds = 3;
    do {
      [page, url] = [this.current, this.current.url()];
      const isIdle = await page.waitForNetworkIdle(IDLE).then(() => true, () => page.isClosed());
      await page.waitForFunction("document.readyState !== 'loading'", { timeout: 0, polling: 50 })
        .catch((error) => page.isClosed() || Promise.reject(error));
      if (!isIdle && url === page.url()) this.notes.add("Requests are still open.");
    } while (--rounds > 0 && (page !== this.current || url !== page.url()));
  }

  #adopt(page: Page): Page {
    this.#pages.push(page);
    page.on("popup", (popup) => popup && this.#adopt(popup));
    page.on("dialog", (dialog) => {
      const accepts = this.confirms || ["alert", "beforeunload"].includes(dialog.type());
      const answer = accepts ? "Accepted" : "Dismissed";
      this.notes.add(`${answer} the page's ${dialog.type()} dialog: ${dialog.message()}`);
      (accepts ? dialog.accept(dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
    });
    page.on("response", (response) => {
      const isPage = response.request().isNavigationRequest() &&
        response.frame() === page.mainFrame();
      if (isPage && response.status() >= 400) this.notes.add(`HTTP status ${response.status()}`);
    });
    return page;
  }
}

/** The error for an action that comes before any page. */
export function noPage(): CavemanError {
  return new CavemanError("No page is open. Navigate to one first.");
}
