import type { CompressorOptions, Part } from "../compressor.ts";
import { counted, gapPays, note } from "../gaps.ts";
import { tally } from "../records/entry.ts";
import { troubleFacts } from "../records/facts.ts";
import { missedLines } from "./coverage.ts";
import { nameOf, type XmlEntry } from "./entries.ts";
import type { XmlNode } from "./parse.ts";
import { shortenedText } from "./text.ts";

/** An element this short is written on one line. In a longer one, each child starts a line. */
const ONE_LINE_CHARS = 400;

/** Writes a document without indentation, and with a gap for each run of `hidden` elements. */
export function viewOf(
  { text, lines }: { text: string; lines: readonly string[] },
  root: XmlNode,
  hidden: ReadonlyMap<XmlNode, XmlEntry>,
  { forAgent, query }: CompressorOptions,
): Part[] {
  const parts: Part[] = [];
  const lineAt = lineFinder(lines);
  let pending = "";
  const push = (...added: Part[]) => {
    if (pending !== "") parts.push(pending);
    pending = "";
    for (const part of added) parts.push(part);
  };
  const leaveOut = (run: XmlNode[], before: number, after: number) => {
    const entries = run.flatMap((node) => hidden.get(node) ?? []);
    const [start, end] = [run[0].start, run[run.length - 1].end];
    const holds = describe(entries, forAgent ? namesIn(run, hidden) : []);
    if (!gapPays(holds, end - start)) return run.forEach(write);
    const [above, from, to, below] = [before, start, end, after].map(lineAt);
    push(above < from && to < below ? { from, to, holds } : note(`left out: ${holds}`));
  };
  const writeText = (node: XmlNode) => {
    const source = text.slice(node.start, node.end);
    if (forAgent) return void (pending += source);
    const first = lineAt(node.start);
    shortenedText(source, text.slice(node.start, node.inner), query).forEach((part, index) => {
      if (typeof part !== "string") push({ ...part, from: part.from + first, to: part.to + first });
      else {
        if (index > 0) push();
        pending += part;
      }
    });
  };
  const write = (node: XmlNode): void => {
    const { children, start, inner, outer, end } = node;
    const startTag = text.slice(start, inner);
    if (node.hasText || children.length === 0 || startTag.includes("xml:space")) {
      return writeText(node);
    }
    pending += startTag;
    // A comment goes with the element under it.
    const isHidden = (at: number) =>
      hidden.has(children[at]) ||
      (!forAgent && !children[at]?.name && hidden.has(children[at + 1]));
    for (let at = 0; at < children.length;) {
      const first = at;
      while (isHidden(at)) at++;
      if (at > first) {
        const [before, after] = [children[first - 1]?.end ?? inner, children[at]?.start ?? outer];
        leaveOut(children.slice(first, at), before, after);
      } else {
        if (end - start > ONE_LINE_CHARS) push();
        write(children[at++]);
      }
    }
    pending += text.slice(outer, end);
  };
  write(root);
  push();
  return parts;
}

function describe(entries: XmlEntry[], names: string[]): string {
  const flagged = entries.filter((entry) => entry.flagged).length;
  return [
    ...tally(entries.map(({ node }) => node.name)).map(([name, count]) => `${count} <${name}>`),
    ...flagged ? [`${counted(flagged, "failure")} or skips`] : troubleFacts(entries),
    ...missedLines(entries),
  ].join(", ") + (names.length > 0 ? `: "${names.join('","')}"` : "");
}

/** The names of some elements and of the records inside them. */
function namesIn(nodes: XmlNode[], hidden: ReadonlyMap<XmlNode, XmlEntry>): string[] {
  return nodes.flatMap((node) => {
    const entry = hidden.get(node);
    return [(entry && nameOf(entry)) ?? [], namesIn(node.children, hidden)].flat();
  });
}

/** Finds the line of an offset. Offsets come nearly in order, so it walks from the last one. */
function lineFinder(lines: readonly string[]): (offset: number) => number {
  let [line, start] = [0, 0];
  return (offset) => {
    while (offset < start) start -= lines[--line].length + 1;
    while (offset > start + lines[line].length) start += lines[line++].length + 1;
    return line;
  };
}
