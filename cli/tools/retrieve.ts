import { parseLineRange } from "../../engine/ccr/retrieve.ts";
import { messageOf } from "../../engine/errors.ts";
import { type Syntax, withArgs } from "../args.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { print, warn } from "../terminal.ts";
import { UsageError } from "../usage_error.ts";

export const syntax: Syntax = {
  name: "tools retrieve",
  description: "Print an original's exact bytes, or a part of it with line numbers.",
  operands: { "<handle>": "the ccr_… name that ends a view" },
  options: {
    "--query <words>": "print the lines that best match these words",
    "--lines <A-B>": "print lines A to B, counted from 1",
    "--page <N>": "print page N of that, as a model gets it",
  },
};

interface Options {
  query?: string;
  lines?: string;
  page?: string;
}

/** `caveman tools retrieve`. */
export function run(args: string[]): Promise<number> {
  return withArgs<Options>(syntax, args, async (options, [handle]) => {
    const { query } = options;
    const lines = options.lines === undefined ? undefined : parseLines(options.lines);
    const page = options.page === undefined ? undefined : parsePage(options.page);
    await using state = openEngine(await loadSettings(), warn);
    if (page) {
      return await print(await state.engine.retrieveForModel(handle, { lines, query, page }));
    }
    if (!lines && !query) return await print(await state.engine.original(handle));
    const part = await state.engine.retrieve(handle, { lines, query });
    await print(part.endsWith("\n") ? part : `${part}\n`);
  });
}

function parsePage(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new UsageError("A page is a whole number, counted from 1.");
}

function parseLines(text: string): ReturnType<typeof parseLineRange> {
  try {
    return parseLineRange(text);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
