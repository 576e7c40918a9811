import { constants } from "node:os";
import { Browser, webAddress } from "../agents/browser/browser.ts";
import { viewOf } from "../agents/browser/views.ts";
import { type Syntax, withArgs } from "./args.ts";
import { loadSettings, type Settings } from "./settings.ts";
import { openEngine } from "./state.ts";
import { print, warn } from "./terminal.ts";

export const syntax: Syntax = {
  name: "browse",
  description: "Print a web page as a short accessibility tree, and store the whole tree.",
  operands: { "<url>": "an http or https address" },
  options: { "--query <words>": "show only what matches these words, with its context" },
};

/** `caveman browse`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ query?: string }>(syntax, args, async ({ query }, [url]) => {
    const settings = await loadSettings();
    await using opened = new AsyncDisposableStack();
    const tree = await openBrowser(settings, opened).navigate(url);
    const { engine } = opened.use(openEngine(settings, warn));
    await print(await viewOf(engine, tree, { query, address: webAddress(url).href }));
  });
}

/** A browser that ends with `scope`, or before this process does if a signal ends that. */
export function openBrowser(
  { browser: path, allowlist }: Settings,
  scope: AsyncDisposableStack,
): Browser {
  const browser = new Browser({ path, allowlist });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const stop = () =>
      browser[Symbol.asyncDispose]().finally(() => Deno.exit(128 + constants.signals[signal]));
    Deno.addSignalListener(signal, stop);
    scope.defer(() => Deno.removeSignalListener(signal, stop));
  }
  return scope.use(browser);
}
