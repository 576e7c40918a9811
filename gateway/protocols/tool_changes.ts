import type { Json } from "../json.ts";

/** A step in a history that changes which tools the model has. Removals come first. */
export interface ToolChange {
  /** Names of tools, or of whole namespaces. */
  remove?: (string | undefined)[] | "all";
  /** Definitions, references to earlier ones, or namespaces of them. */
  add?: Json[];
}

/** The tools that are left at the end, out of their namespaces. */
export function toolsAfter(changes: Iterable<ToolChange>): Json[] {
  const removed = new Set<string | undefined>();
  const isKept = (tool: Json): boolean => !removed.size || !removed.has(tool.get("name")?.string);
  const tools: Json[][] = [];
  // From the end, so that each tool is looked at once.
  for (const { add = [], remove = [] } of [...changes].reverse()) {
    tools.push(
      add.filter(isKept).flatMap((tool) => tool.get("tools")?.items.filter(isKept) ?? tool),
    );
    if (remove === "all") break;
    for (const name of remove) removed.add(name);
  }
  return tools.reverse().flat();
}
