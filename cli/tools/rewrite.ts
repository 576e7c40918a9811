import { replaceFile } from "../../agents/native/replace_file.ts";
import { lostIn } from "../../agents/skills/survival.ts";
import { CavemanError, messageOf } from "../../engine/errors.ts";
import { countTokens } from "../../engine/tokens.ts";
import { type Syntax, withArgs } from "../args.ts";
import { formatSize } from "../quantities.ts";
import { loadSettings } from "../settings.ts";
import { openEngine } from "../state.ts";
import { printLine, warn } from "../terminal.ts";
import { readText } from "./input.ts";

export const syntax: Syntax = {
  name: "tools rewrite",
  description: "Replace a memory file with a shorter draft, if its code, links, paths and " +
    "headings survived. The original is stored.",
  operands: {
    "<file>": "a Markdown file such as CLAUDE.md",
    "[draft]": "its shorter version; stdin if absent or -",
  },
  options: { "--dry-run": "check the draft, and change nothing" },
};

/** Several times the largest memory file that agents load without a warning. */
const MAX_CHARACTERS = 256 * 1024;
/** How much of what was lost fits in a line that can still be read. */
const SHOWN = { anchors: 10, characters: 60 };

/** `caveman tools rewrite`. */
export function run(args: string[]): Promise<number> {
  return withArgs<{ dryRun?: boolean }>(syntax, args, async ({ dryRun }, [file, from = "-"]) => {
    const original = await readText(file);
    const draft = savedLike(original, await readText(from));
    const sizes = await check(file, original, draft);
    if (dryRun) return printLine(`The draft would take ${file} ${sizes}.`);

    const target = await Deno.realPath(file);
    await using state = openEngine(await loadSettings(), warn, { project: Deno.cwd() });
    const { handle } = await state.engine.objects.keep("FileObservation", target, original);
    if (await state.engine.retrieve(handle) !== await readText(target)) {
      throw new CavemanError(`${file} changed during the check, and is untouched. Read it again.`);
    }
    replace(target, draft);
    await printLine(`Took ${file} ${sizes}. The original: caveman tools retrieve ${handle}`);
  });
}

/** Throws unless the draft may replace the original. Returns the change in size, in words. */
async function check(file: string, original: string, draft: string): Promise<string> {
  const refuse = (cause: string): never => {
    throw new CavemanError(`${file} is untouched: ${cause}`);
  };
  if (Math.max(original.length, draft.length) > MAX_CHARACTERS) {
    refuse(`it or the draft is over ${formatSize(MAX_CHARACTERS)}. Split it first.`);
  }
  if (!draft.trim()) refuse("the draft is empty. Write it first.");
  const lost = lostIn(plain(draft), plain(original));
  if (lost.length) {
    const named = lost.slice(0, SHOWN.anchors)
      .map(({ kind, text }) => `${kind} ${JSON.stringify(text.slice(0, SHOWN.characters))}`);
    const more = lost.length > named.length ? ` and ${lost.length - named.length} more` : "";
    refuse(`the draft lacks ${named.join(", ")}${more}. Copy each exactly, and try again.`);
  }
  const [before, after] = [await countTokens(original), await countTokens(draft)];
  if (after >= before) refuse(`the draft is no shorter (${after} tokens, against ${before}).`);
  return `from ${before} to ${after} tokens (o200k_base)`;
}

function plain(text: string): string {
  return text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
}

/** The draft, with the original's byte order mark and line ends. */
function savedLike(original: string, draft: string): string {
  const text = original.includes("\r\n") ? plain(draft).replaceAll("\n", "\r\n") : plain(draft);
  return original.startsWith("\ufeff") ? `\ufeff${text}` : text;
}

function replace(target: string, text: string): void {
  try {
    replaceFile(target, text);
  } catch (error) {
    throw new CavemanError(`Cannot write ${target} (${messageOf(error)}). It is untouched.`);
  }
}
