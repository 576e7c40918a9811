import { nameOf, type YamlNode } from "./tree.ts";

/** A value that is the model's name is expected to be the record's own name. */
export interface Renaming {
  from: string;
  to: string;
  /** How many values it explained. */
  uses: number;
}

/** A node's value on one line, in flow style. */
export function flowOf(node: YamlNode): string {
  const value = node.value.replaceAll("\n", "\\n");
  if (node.children.length === 0) return value;
  const inner = node.children.map(entryOf).join(", ");
  return `${value && `${value} `}${isList(node) ? `[${inner}]` : `{${inner}}`}`;
}

function entryOf(node: YamlNode): string {
  return node.kind === "member" ? `${node.key}: ${flowOf(node)}` : flowOf(node);
}

function isList({ children }: YamlNode): boolean {
  return children.some(({ kind }) => kind === "item");
}

/**
 * What turns `model` into `node`: `path: value` sets, `path.{…}` groups changes, `no path`
 * removes, and `[name]` picks an item of a list. `undefined` if they cannot be paired.
 */
export function differences(
  node: YamlNode,
  model: YamlNode,
  renaming: Renaming,
): string[] | undefined {
  if (node.value !== model.value || isList(node) !== isList(model)) return undefined;
  const ours = stepsOf(node);
  const theirs = stepsOf(model);
  if (!ours || !theirs || (isList(node) && !pairsInOrder(ours, theirs))) return undefined;
  const changes: string[] = [];
  for (const [step, child] of ours) {
    const other = theirs.get(step);
    if (child.kind === "comment" || child.kind === "stray") {
      if (!other) changes.push(child.value);
      continue;
    }
    const inner = other && childDifferences(child, other, renaming);
    if (!inner) changes.push(`${step}: ${flowOf(child)}`);
    else if (inner.length > 0) changes.push(under(step, inner));
  }
  for (const [step, { kind }] of theirs) {
    if (kind !== "comment" && !ours.has(step)) changes.push(`no ${step}`);
  }
  return changes;
}

function childDifferences(
  node: YamlNode,
  model: YamlNode,
  renaming: Renaming,
): string[] | undefined {
  if (node.children.length > 0 && model.children.length > 0) {
    const { uses } = renaming;
    const changes = differences(node, model, renaming);
    // A list of plain values, such as a command, reads best whole.
    const isPlain = isList(node) && node.children.every(({ children }) => children.length === 0);
    if (changes && !(isPlain && changes.length > 0)) return changes;
    renaming.uses = uses;
    return undefined;
  }
  if (node.children.length > 0 || model.children.length > 0) return undefined;
  const isRenamed = model.value !== "" && model.value === renaming.from;
  if (node.value !== (isRenamed ? renaming.to : model.value)) return undefined;
  if (isRenamed) renaming.uses++;
  return [];
}

function under(step: string, changes: string[]): string {
  if (changes.length > 1 || changes[0][0] === "#") return `${step}.{${changes.join(", ")}}`;
  const [, no, path] = /^(no )?(.*)$/s.exec(changes[0])!;
  return `${no ?? ""}${step}${path[0] === "[" ? "" : "."}${path}`;
}

/** Children by their step in a path. `undefined` if two members share a key. */
function stepsOf({ children }: YamlNode): Map<string, YamlNode> | undefined {
  const steps = new Map<string, YamlNode>();
  let position = 0;
  for (const child of children) {
    let step = child.key || child.value;
    if (child.kind === "item") {
      const name = children.length > 1 ? nameOf(child) : "";
      step = `[${name === "" || steps.has(`[${name}]`) ? position : name}]`;
      position++;
    }
    if (steps.has(step) && child.kind !== "comment") return undefined;
    steps.set(step, child);
  }
  return steps;
}

/** Whether two lists share most items, in one order, and any new ones come last. */
function pairsInOrder(ours: Map<string, YamlNode>, theirs: Map<string, YamlNode>): boolean {
  const items = (steps: Map<string, YamlNode>) => [...steps.keys()].filter((key) => key[0] === "[");
  const [mine, others] = [items(ours), items(theirs)];
  const shared = others.filter((step) => ours.has(step));
  return shared.length * 2 >= others.length && shared.every((step, index) => step === mine[index]);
}
