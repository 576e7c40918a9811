import { Engine } from "../../engine/engine.ts";
import { decode, encode } from "../../engine/text.ts";
import { fixture, FIXTURES, many, shapeOfFixture } from "../engine/compressors/views.ts";
import { type Benchmark, cpuSeconds } from "./measure.ts";

const MB = 1e6;
/** MB per CPU-second. Pages and source code go through a full parser. */
const TARGETS: Record<string, number> = { html: 3, source: 3 };
const TARGET = 10;
/**
 * The share of its speed that an input must keep on 10 MB. A shape may lose only what runs differ
 * by. A long line need only be linear: quadratic work would keep a tenth.
 */
const KEPT = { level: 0.9, linear: 0.5 };
/** Each size is timed on this much in all, or a short run could leave its garbage to the next. */
const TOTAL = 10 * MB;
const RUNS = 3;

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

async function speedOf(make: Maker, size: number) {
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
  }, RUNS);
  return { outcome, speed: bytes.length * (TOTAL / size) / MB / seconds };
}

function benchmarkOf(
  makers: Record<string, Maker>,
  targetOf: (name: string) => number,
  kept: number,
): Benchmark {
  return async function* (only) {
    for (const [name, make] of Object.entries(makers)) {
      if (only.length > 0 && !only.includes(name)) continue;
      const [small, large] = [await speedOf(make, MB), await speedOf(make, 10 * MB)];
      const failed = [small, large].some(({ outcome }) => outcome === "compressor-failed");
      yield {
        cells: {
          input: name,
          view: [...new Set([small.outcome, large.outcome])].join(", "),
          "MB/CPU-s on 1 MB": small.speed.toFixed(1),
          "on 10 MB": large.speed.toFixed(1),
          "speed kept": (large.speed / small.speed).toFixed(2),
        },
        met: !failed && small.speed >= targetOf(name) &&
          large.speed >= small.speed * kept,
      };
    }
  };
}

/** Each shape's speed through `Engine.compress`, with detection, hashing and storing. */
export const compressors = benchmarkOf(
  SHAPES,
  (name) => TARGETS[shapeOfFixture(name)] ?? TARGET,
  KEPT.level,
);

/** One huge line, alone or amid a shape, must only take linear time. */
export const longLines = benchmarkOf(LONG_LINES, () => 0, KEPT.linear);
