import { writeTree } from "../../engine/compressors/axtree/tree.ts";
import { clipped } from "../../engine/compressors/signals.ts";
import { CavemanError, messageOf } from "../../engine/errors.ts";
import { click, type } from "./actions.ts";
import { findChrome, launchChrome } from "./chrome.ts";
import { Guard, type GuardOptions } from "./guard.ts";
import { GuardProxy } from "./proxy.ts";
import { Reader } from "./read.ts";
import { noPage, Tabs } from "./tabs.ts";
import { plain } from "./text.ts";

/** Options of a {@linkcode Browser}. */
export interface BrowserOptions extends GuardOptions {
  /** The program to run. By default it is looked for. */
  path?: string;
  /** How long one step may take before the browser is ended. Defaults to 30 s. */
  timeoutMs?: number;
}

interface Running extends AsyncDisposable {
  tabs: Tabs;
  proxy: GuardProxy;
}

/** Half of what MCP clients wait for an answer, so that ours is the error that the model sees. */
const TIMEOUT_MS = 30_000;
/** A page can raise dialogs and fail requests without end. */
const NOTES = { count: 5, chars: 300 };

/** A browser that starts on first use. Each step resolves to the whole tree of the page after it. */
export class Browser implements AsyncDisposable {
  readonly #options: BrowserOptions;
  readonly #reader = new Reader();
  #running?: Promise<Running>;
  #queue: Promise<unknown> = Promise.resolve();
  #closing?: Promise<void>;
  #isDisposed = false;

  /** Starts nothing yet. */
  constructor(options: BrowserOptions = {}) {
    this.#options = options;
  }

  /** Opens an http or https address. */
  async navigate(address: string): Promise<string> {
    const url = webAddress(address);
    return await this.#step(async ({ tabs, proxy }) => {
      const page = await tabs.only();
      await page.goto(url.href, { waitUntil: "domcontentloaded", timeout: 0 }).catch((error) => {
        const code = /net::\w+/.exec(messageOf(error))?.[0];
        throw code ? loadFailure(proxy, [...tabs.notes, code].join(", ")) : error;
      });
    }, { starts: true });
  }

  /** Reads the page again. */
  snapshot(): Promise<string> {
    return this.#step(() => Promise.resolve());
  }

  /** Clicks an element. If the page then asks for confirmation, `confirm` is the answer. */
  click(ref: string, { confirm = false } = {}): Promise<string> {
    return this.#step(({ tabs }) => {
      tabs.confirms = confirm;
      return click(tabs.current, ref, this.#reader.references.find(ref));
    });
  }

  /** Replaces a field's text, and with `submit` presses Enter. */
  type(ref: string, text: string, { submit = false } = {}): Promise<string> {
    return this.#step(async ({ tabs }) => {
      await type(tabs.current, ref, this.#reader.references.find(ref), text);
      if (submit) await tabs.current.keyboard.press("Enter");
    });
  }

  /** Ends the browser and removes its profile. */
  [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true;
    return this.#close();
  }

  /** Steps take turns, as models call tools in parallel. */
  #step(act: (running: Running) => Promise<void>, { starts = false } = {}): Promise<string> {
    const result = this.#queue.then(async () => {
      if (starts && !this.#isDisposed) this.#running ??= this.#start();
      if (!this.#running) throw noPage();
      try {
        const running = await this.#running;
        return await this.#inTime(this.#actAndRead(running, act));
      } catch (error) {
        const running = await this.#running?.catch(() => undefined);
        if (running?.tabs.isConnected) throw error;
        await this.#close();
        if (!running || error instanceof CavemanError) throw error;
        throw new CavemanError("The browser ended. Navigate again.", { cause: error });
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #actAndRead(running: Running, act: (running: Running) => Promise<void>): Promise<string> {
    const { tabs, proxy } = running;
    tabs.confirms = false;
    tabs.notes.clear();
    proxy.failures.clear();
    await act(running);
    const read = async () => {
      await tabs.settle();
      return this.#reader.read(tabs.current);
    };
    // A page that moves on while it is read gets one more try.
    const tree = await read().catch(read);
    if (tree.url?.startsWith("chrome-error:")) throw loadFailure(proxy, [...tabs.notes].join(", "));
    const notes = [...tabs.notes, ...proxy.failures.values()];
    const shown = notes.slice(0, NOTES.count).map((note) => clipped(note, NOTES.chars));
    if (notes.length > shown.length) shown.push(`And ${notes.length - shown.length} more.`);
    tree.children.unshift(...shown.map((note) => plain("note", note)));
    return writeTree(tree);
  }

  async #inTime(work: Promise<string>): Promise<string> {
    const { timeoutMs = TIMEOUT_MS } = this.#options;
    const late = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => late.resolve(undefined), timeoutMs);
    const tree = await Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
    if (tree !== undefined) return tree;
    await this.#close();
    throw new CavemanError(
      `The page did not respond in ${timeoutMs / 1000} s, so the browser was closed. ` +
        "Check the page, and open it again.",
    );
  }

  async #start(): Promise<Running> {
    const path = findChrome(this.#options.path);
    await using opened = new AsyncDisposableStack();
    const proxy = opened.use(new GuardProxy(new Guard(this.#options)));
    const { context } = opened.use(await launchChrome(path, proxy.url));
    const parts = opened.move();
    return { proxy, tabs: new Tabs(context), [Symbol.asyncDispose]: () => parts.disposeAsync() };
  }

  async #close(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    if (running) this.#closing = running.then((parts) => parts[Symbol.asyncDispose](), () => {});
    await this.#closing;
  }
}

/** An address as a person types it: with no scheme it is https, or http for a development server. */
export function webAddress(text: string): URL {
  const address = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(address);
  const isLocal = /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\])(?:[:/?#]|$)/i.test(address);
  const url = URL.parse(hasScheme ? address : `${isLocal ? "http" : "https"}://${address}`);
  if (url && /^https?:$/.test(url.protocol) && !/^[./\\~]/.test(address)) return url;
  throw new CavemanError("Only http and https addresses can be opened. Serve a file on localhost.");
}

function loadFailure(proxy: GuardProxy, detail: string): CavemanError {
  const cause = [...proxy.failures.values()].at(-1) ??
    `Check the address (${detail || "no reply"}).`;
  return new CavemanError(`The page did not load. ${cause}`);
}
