import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Engine } from "../../engine/engine.ts";
import { decode, encode } from "../../engine/text.ts";
import { fixture, FIXTURES, many, shapeOfFixture } from "../engine/compressors/views.ts";
import { type Benchmark, cpuSeconds } from "./measure.ts";

const MB = 1e6;
/** MB per CPU-second. Pages and source code go through a full parser. */
const TARGETS: Record<string, number> = { html: 3, axtree: 3, source: 3 };
const TARGET = 10;
/** A long line need only be linear: on 10 MB, quadratic work would keep a tenth of its speed. */
const MIN_KEPT = 0.5;
/** A loop times each size on this much in all, or a short run could leave its garbage to the next. */
const TOTAL = 10 * MB;
const RUNS = { fresh: 3, loop: 2 };
/** A new process first compresses this much, which loads the shape's parser. */
const PRIMER = 20_000;

/** Makes a text of about `size` characters. */
type Maker = (size: number) => string;

const repeated = (unit: string, size: number) => unit.repeat(Math.ceil(size / unit.length));

/** Copies of a text with other numbers in each, so that they do not simply fold. */
function copies(text: string, size: number): string[] {
  const renumbered = (n: number) =>
    text.replace(/(?<![\d,+@-])\b[1-9]\d{2,}\b/g, (digits) => String(Number(digits) + n));
  return many(Math.ceil(size / text.length), renumbered);
}

/** A fixture grown as its program would grow it: a document keeps its one root. */
function grown(text: string, size: number): string {
  const open = /<body[^>]*>|^(?:<\?xml[^>]*>\s*)?<(?!html)\w[^>]*>/.exec(text);
  if (open) {
    const [from, to] = [open.index + open[0].length, text.search(/<\/body>|<\/[^>]*>\s*$/)];
    return text.slice(0, from) + copies(text.slice(from, to), size).join("") + text.slice(to);
  }
  const page = /^page .*\n/.exec(text)?.[0];
  if (page) return page + copies(text.slice(page.length), size).join("");
  if (!/^[[{]\n/.test(text)) return copies(text, size).join("");
  const [from, to] = [text.indexOf("[") + 1, text.lastIndexOf("]")];
  const wraps = text[0] === "{" && !/^\{\s*"\w+": \[/.test(text);
  if (wraps) return `[${copies(text, size).join(",")}]`;
  return text.slice(0, from) + copies(text.slice(from, to), size).join(",") + text.slice(to);
}

const numbers: Maker = (size) => JSON.stringify(many(size / 6, (n: number) => n * 7919 % 99991));

const SHAPES: Record<string, Maker> = {
  ...Object.fromEntries(
    FIXTURES.filter((name) => shapeOfFixture(name) !== "toon")
      .map((name) => [name, (size: number) => grown(fixture(name), size)]),
  ),
  "json-numbers": numbers,
  "json-names": (size) =>
    JSON.stringify(many(size / 14, (n: number) => `item-${n * 7919 % 999983}`)),
  "json-points": (size) =>
    JSON.stringify(many(size / 16, (n: number) => [n, n * 7919 % 99991 / 100])),
};

const amid = (name: string, line: string) => `${fixture(name)}${line}\n${fixture(name)}`;

const LONG_LINES: Record<string, Maker> = {
  letters: (size) => repeated("a", size),
  spaces: (size) => `a${repeated(" ", size)}b`,
  digits: (size) => repeated("1", size),
  words: (size) => repeated("error in a/b.c:1: ", size),
  brackets: (size) => repeated("[", size),
  tags: (size) => `<html><body>${repeated("<p>a <b>b</b></p>", size)}`,
  cells: (size) => repeated('1,"a",', size),
  escapes: (size) => repeated("\x1b[31mab\x1b[0m\r", size),
  chinese: (size) => repeated("连接被拒绝。", size / 3),
  ...Object.fromEntries(
    ["log", "test", "build", "diagnostics", "stack", "diff", "search", "yaml", "listing"].map((
      name,
    ) => [`in-${name}`, (size: number) => amid(name, `  ${repeated("at a/b.c 12 ", size)}`)]),
  ),
};

/** MB per CPU-second in a loop, once the code is optimised, and what came of the text. */
async function inLoop(make: Maker, size: number) {
  // As read from a file: one flat string.
  const bytes = encode(make(size));
  const text = decode(bytes);
  let outcome = "";
  const seconds = await cpuSeconds(async () => {
    for (let done = 0; done < TOTAL; done += size) {
      await using engine = new Engine();
      const { type, reason } = await engine.compress(text);
      outcome = reason ?? type;
    }
  }, RUNS.loop);
  return { outcome, speed: bytes.length * (TOTAL / size) / MB / seconds };
}

/** MB per CPU-second on first use in a new process, which is how the product meets a large result. */
function onFirstUse(make: Maker, size: number): number {
  const folder = Deno.makeTempDirSync();
  try {
    const [primer, input] = [join(folder, "primer"), join(folder, "input")];
    Deno.writeTextFileSync(primer, make(PRIMER));
    Deno.writeTextFileSync(input, make(size));
    const args = ["run", "-A", join(import.meta.dirname!, "compressors_once.ts"), primer, input];
    const seconds = many(RUNS.fresh, () => Number(execFileSync(Deno.execPath(), args)));
    return Deno.statSync(input).size / MB / Math.min(...seconds);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

/** The speeds in a loop on both sizes. They count only if no compressor failed. */
async function loopsOf(make: Maker) {
  const [small, large] = [await inLoop(make, MB), await inLoop(make, 10 * MB)];
  const outcomes = new Set([small.outcome, large.outcome]);
  return {
    view: [...outcomes].join(", "),
    failed: outcomes.has("compressor-failed"),
    small: small.speed,
    large: large.speed,
  };
}

function chosen(makers: Record<string, Maker>, only: string[]): [string, Maker][] {
  return Object.entries(makers).filter(([name]) => only.length === 0 || only.includes(name));
}

/**
 * Each shape's speed through `Engine.compress`, with detection, hashing and storing. Both speeds on
 * 1 MB must meet the target, and first use must be no slower per byte on 10 MB.
 */
export const compressors: Benchmark = async function* (only) {
  for (const [name, make] of chosen(SHAPES, only)) {
    const [first, firstLarge] = [onFirstUse(make, MB), onFirstUse(make, 10 * MB)];
    const { view, failed, small, large } = await loopsOf(make);
    const target = TARGETS[shapeOfFixture(name)] ?? TARGET;
    yield {
      cells: {
        input: name,
        view,
        "first use, MB/CPU-s on 1 MB": first.toFixed(1),
        "first use on 10 MB": firstLarge.toFixed(1),
        "loop on 1 MB": small.toFixed(1),
        "loop on 10 MB": large.toFixed(1),
        "loop's speed kept": (large / small).toFixed(2),
      },
      met: !failed && Math.min(first, small) >= target && firstLarge >= first,
    };
  }
};

/** One huge line, alone or amid a shape, must only take linear time. */
export const longLines: Benchmark = async function* (only) {
  for (const [name, make] of chosen(LONG_LINES, only)) {
    const { view, failed, small, large } = await loopsOf(make);
    yield {
      cells: {
        input: name,
        view,
        "MB/CPU-s on 1 MB": small.toFixed(1),
        "on 10 MB": large.toFixed(1),
        "speed kept": (large / small).toFixed(2),
      },
      met: !failed && large >= small * MIN_KEPT,
    };
  }
};
