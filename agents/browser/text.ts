import type { AxNode } from "../../engine/compressors/axtree/tree.ts";

/** A node, or text that runs on into the text beside it. */
export type Piece = AxNode | string;

/** A long text becomes nodes of up to 1,000 characters, cut between lines or words if it can be. */
const PORTION = /[^]{1,1000}$|[^]{1,1000}\n|[^]{1,1000} |[^]{1,1000}/gu;

/** A node with only a role and a name. */
export function plain(role: string, name: string): AxNode {
  return { role, name, facts: "", children: [] };
}

/** Pieces as nodes, with each run of text joined, whatever styles it had. */
export function withJoinedText(pieces: Piece[]): AxNode[] {
  const nodes: AxNode[] = [];
  let text = "";
  for (const piece of [...pieces, undefined]) {
    if (typeof piece === "string") {
      text += piece;
      continue;
    }
    for (const portion of text.trim().match(PORTION) ?? []) nodes.push(plain("text", portion));
    text = "";
    if (piece) nodes.push(piece);
  }
  return nodes;
}
