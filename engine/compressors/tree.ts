import type { Compressor } from "./compressor.ts";
import { mostly } from "./lines.ts";

/** The lines that lead to a node, as npm, cargo, Maven and Gradle draw them. */
const DRAWING = /^[│| ]{0,400}(?:[├└]─{1,2}┬?|[+\\`]-{1,3}) (?=\S)/;
/** Maven and sbt put their log level first. */
const LEVEL = /^\[info\] /i;
/** A root, a title and a summary have no drawing. */
const MIN_SHARE = 0.8;

/** A drawn tree, such as one of dependencies. Each level becomes one space, and every node stays. */
export const tree: Compressor = {
  name: "tree",
  safety: "S4",
  losslessToModel: true,
  detects: ({ lines }) => mostly(lines, MIN_SHARE, (line) => DRAWING.test(line.replace(LEVEL, ""))),
  compress: () => undefined,
  tighten({ lines }) {
    // The column of each node above the current one.
    const open: number[] = [];
    return lines.map((line) => {
      const level = LEVEL.exec(line)?.[0] ?? "";
      const drawing = DRAWING.exec(line.slice(level.length))?.[0];
      if (!drawing) return line;
      const column = drawing.search(/[├└+\\`]/);
      while (open.at(-1)! >= column) open.pop();
      return level + " ".repeat(open.push(column)) + line.slice(level.length + drawing.length);
    });
  },
};
