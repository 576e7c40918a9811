import { folderOf } from "./read.ts";

/** Lines about one path. `head` starts with the path, and `body` follows it as it is. */
export interface Block {
  /** The folder with which `head` starts. */
  folder: string;
  head: string;
  body: string[];
}

/** A root's own line costs about three tokens more than its text, and a reader some effort. */
const ROOT_LINE_CHARS = 16;

/** The cheapest layout of the blocks so far, given the root of the last. */
interface Choice {
  root: string;
  saved: number;
  before?: Choice;
}

/** The blocks in order. A folder that neighbours share stands once, with them indented below it. */
export function underRoots(blocks: readonly Block[]): string[] {
  const roots = chooseRoots(blocks);
  const lines: string[] = [];
  blocks.forEach(({ head, body }, index) => {
    const root = roots[index];
    if (root && root !== roots[index - 1]) lines.push(root);
    lines.push(root ? ` ${head.slice(root.length).replace(/^: /, "")}` : head);
    for (const line of body) lines.push(line);
  });
  return lines;
}

function chooseRoots(blocks: readonly Block[]): string[] {
  let choices: Choice[] = [{ root: "", saved: 0 }];
  const bestOf = () => choices.reduce((best, each) => each.saved > best.saved ? each : best);
  for (const { folder } of blocks) {
    const best = bestOf();
    const next: Choice[] = [{ root: "", saved: best.saved, before: best }];
    for (let root = folder; root.length > 1; root = folderOf(root)) {
      const same = choices.find((choice) => choice.root === root);
      const opened = best.saved - ROOT_LINE_CHARS;
      next.push(
        same && same.saved + root.length > opened
          ? { root, saved: same.saved + root.length, before: same }
          : { root, saved: opened, before: best },
      );
    }
    choices = next;
  }
  const roots: string[] = [];
  for (let choice = bestOf(); choice.before; choice = choice.before) roots.push(choice.root);
  return roots.reverse();
}
