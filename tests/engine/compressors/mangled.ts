import * as fc from "fast-check";
import { fixture, FIXTURES } from "./views.ts";

const byLines = (change) => (text, a, b) => change(text.split("\n"), a, b).join("\n");
const at = ({ length }, share) => Math.floor(length * share);
const ends = (items, a, b) => [at(items, Math.min(a, b) / 2), at(items, (1 + Math.max(a, b)) / 2)];

/** Ways to spoil a text. `a` and `b` are shares between 0 and 1 that say where. */
const CHANGES = {
  cut: byLines((lines, a, b) => lines.slice(...ends(lines, a, b))),
  truncated: (text, a) => text.slice(0, at(text, a)).toWellFormed(),
  repeated: (text, a) => text.repeat(2 + Math.floor(a * 2)),
  rotated: byLines((lines, a) => [...lines.slice(at(lines, a)), ...lines.slice(0, at(lines, a))]),
  shuffled: byLines((lines, a) =>
    lines.map((line, n) => [Math.sin((n + 1) * (a + 1) * 1e3), line])
      .sort(([x], [y]) => x - y).map(([, line]) => line)
  ),
  thinned: byLines((lines, a) => lines.filter((_, n) => n % (2 + Math.floor(a * 20)) !== 1)),
  mixed: byLines((lines, a, b) =>
    lines.toSpliced(at(lines, a), 0, fixture(FIXTURES[at(FIXTURES, b)]))
  ),
  chained: (text, a) => `$ ./first\n${text}\n$ ./second\n${fixture(FIXTURES[at(FIXTURES, a)])}`,
  scripts: (text, a) => text.replaceAll("aeiost"[at("aeiost", a)], ["ж", "字", "😀"][at("abc", a)]),
  crlf: (text) => text.replace(/\r?\n/g, "\r\n"),
  bom: (text) => `\ufeff${text}`,
};

const share = fc.nat(999).map((n) => n / 1000);

/** Up to three changes. A failing test prints them by name. */
export const changes = fc.array(fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), share, share), {
  maxLength: 3,
});

/** A fixture after some changes. */
export const mangled = (name, steps) =>
  steps.reduce((text, [change, a, b]) => CHANGES[change](text, a, b), fixture(name));
