import type { Reason } from "../../engine/draft.ts";
import { countTokens } from "../../engine/tokens.ts";
import { type Syntax, withArgs } from "../args.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { print, printJson, warn } from "../terminal.ts";
import { readInput, textOf } from "./input.ts";

export const syntax: Syntax = {
  name: "tools compress",
  description: "Print a shorter view of a text, and store the original under a handle.",
  operands: { "[file]": "the text to shorten; stdin if absent or -" },
  options: {
    "--type <type>": "use this compressor instead of detecting one",
    "--query <words>": "keep what matches these words",
    "--json": "print the view with its handle, type and token counts",
  },
};

/** The reasons for passing through that the user can do something about. */
const ADVICE: Partial<Record<Reason, string>> = {
  "store-full":
    "The store is full, so the text is whole. Run caveman prune, or raise store.budget.",
  "store-failed": "The store cannot be written, so the text is whole. Run caveman status.",
};

interface Options {
  type?: string;
  query?: string;
  json?: boolean;
}

/** `caveman tools compress`. What is not shortened comes out byte for byte. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async ({ json, ...options }, [file = "-"]) => {
    const settings = await loadSettings();
    const bytes = await readInput(file);
    const text = textOf(bytes);
    if (text === undefined) {
      return json ? printJson({ reason: "binary", base64: bytes.toBase64() }) : print(bytes);
    }

    await using state = openEngine(settings, warn, { brief: true });
    // A pipe has a name, but no real path.
    const path = file === "-" ? undefined : await Deno.realPath(file).catch(() => undefined);
    const view = await state.engine.compress(text, { ...options, path });
    const advice = view.reason && ADVICE[view.reason];
    if (advice) warn(advice);
    if (json) {
      const [before, after] = [await countTokens(text), await countTokens(view.text)];
      return printJson({ ...view, tokens: { before, after, basis: "o200k_base" } });
    }
    await print(view.reason ? bytes : view.text.endsWith("\n") ? view.text : `${view.text}\n`);
  });
}
