import { join } from "node:path";
import { marked } from "../../engine/ccr/marker.ts";
import { CavemanError } from "../../engine/errors.ts";
import { type FormatName, FORMATS } from "../../engine/pixel/formats.ts";
import { pictureOf } from "../../engine/pixel/picture.ts";
import { isPage } from "../../engine/pixel/png.ts";
import { encode } from "../../engine/text.ts";
import { countTokens } from "../../engine/tokens.ts";
import { type Syntax, withArgs } from "../args.ts";
import { formatCount } from "../quantities.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { printJson, printLine, warn } from "../terminal.ts";
import { UsageError } from "../usage_error.ts";
import { readText } from "./input.ts";

const NAMES = Object.keys(FORMATS).join(", ");
const PAGE_NAME = /^page-[1-9]\d*\.png$/i;

export const syntax: Syntax = {
  name: "tools pixel",
  description: "Draw a text on PNG pages, store it, and print the caption that goes with them.",
  operands: { "[file]": "the text to draw; stdin if absent or -" },
  options: {
    "--out <dir>": "the folder for page-1.png and the rest",
    "--format <family>": `whose grid and price to use: ${NAMES} (default: claude)`,
    "--json": "print the caption with the files and token counts",
  },
};

/** `caveman tools pixel`. */
export function run(args: string[]): Promise<number> {
  type Options = { out?: string; format?: string; json?: boolean };
  return withArgs<Options>(syntax, args, async ({ out, format = "claude", json }, [file = "-"]) => {
    if (!out) throw new UsageError("Name a folder for the pages, with --out DIR.");
    if (!Object.hasOwn(FORMATS, format)) throw new UsageError(`--format must be one of: ${NAMES}.`);
    const text = await readText(file);
    const picture = pictureOf(text, format as FormatName);
    if (!picture) {
      throw new CavemanError(
        "The text is empty, or has characters that the font lacks. Send it as text.",
      );
    }
    await using state = openEngine(await loadSettings(), warn);
    const caption = marked(picture.caption, await state.store.put(encode(text)));
    const files = replacePages(out, picture.pages);
    const tokens = {
      text: await countTokens(text),
      pixel: picture.tokens + await countTokens(caption),
    };
    if (json) return printJson({ caption, files, tokens: { ...tokens, basis: "inferred" } });
    await printLine(caption);
    const [before, after] = [tokens.text, tokens.pixel].map((count) => formatCount(count, "token"));
    const pages = formatCount(files.length, "page");
    warn(`Wrote ${pages} to ${out}: ${after} in place of ${before} (inferred).`);
  });
}

/** Writes pages, and returns their paths. Earlier ones go, or they would be read as more text. */
function replacePages(folder: string, pages: readonly string[]): string[] {
  Deno.mkdirSync(folder, { recursive: true });
  const earlier = [...Deno.readDirSync(folder)].filter(({ name }) => PAGE_NAME.test(name))
    .map(({ name, isFile }) => {
      const path = join(folder, name);
      if (isFile && isPage(Deno.readFileSync(path))) return path;
      throw new CavemanError(
        `${path} is not a page that Caveman drew. Move it, or name another folder with --out.`,
      );
    });
  for (const path of earlier) Deno.removeSync(path);
  return pages.map((png, i) => {
    const path = join(folder, `page-${i + 1}.png`);
    Deno.writeFileSync(path, Uint8Array.fromBase64(png));
    return path;
  });
}
