import { jsonToToon, toonToJson } from "../../engine/toon.ts";
import { type Syntax, withArgs } from "../args.ts";
import { printLine } from "../terminal.ts";
import { UsageError } from "../usage_error.ts";
import { readText } from "./input.ts";

export const syntax: Syntax = {
  name: "tools toon",
  description: "Convert JSON to TOON, or back. Numbers keep their spelling.",
  operands: {
    "<direction>": "encode for JSON to TOON, or decode",
    "[file]": "the text to convert; stdin if absent or -",
  },
  choices: ["encode", "decode"],
};

/** `caveman tools toon`. */
export function run(args: string[]): Promise<number> {
  return withArgs(syntax, args, async (_, [direction, file = "-"]) => {
    if (direction !== "encode" && direction !== "decode") {
      throw new UsageError(`"${direction}" is not a direction. Use encode or decode.`);
    }
    await printLine((direction === "encode" ? jsonToToon : toonToJson)(await readText(file)));
  });
}
