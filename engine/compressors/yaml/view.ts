import type { CompressorOptions, Gap } from "../compressor.ts";
import { counted, gapPays, runsOf, type Span } from "../gaps.ts";
import { charsIn } from "../lines.ts";
import { type Entry, indexesOf } from "../records/entry.ts";
import { describeEntries } from "../records/facts.ts";
import { FieldCollector } from "../records/fields.ts";
import { selectNotable } from "../records/select.ts";
import { mentions, queryWords, troubleIn } from "../signals.ts";
import { differences, flowOf } from "./differences.ts";
import { memberOf, nameOf, type YamlNode } from "./tree.ts";

/** A record, told as changes to an earlier one. */
interface Likeness {
  model: string;
  changes: string;
}

/** Up to this many records, every difference stays. In a longer run the selector chooses. */
const MAX_TOLD = 60;
/** A record is compared with this many recent models, which keeps the work linear. */
const MAX_MODELS = 12;
/** Changes longer than this share of a record are harder to read than the record. */
const MAX_CHANGED_SHARE = 0.75;
/** A record with changes this long is of a new sort, which later ones may be more like. */
const MODEL_CHARS = 200;
/** A comment or description keeps this many lines, which say what it is about. */
const LEAD_LINES = 2;
const CAUTION = /\b(?:TODO|FIXME|XXX|HACK|NOTE|IMPORTANT)\b|deprecat|do not|never|must|insecure/i;

/** Finds what a stream of documents can do without, in order of lines. */
export class YamlCuts {
  readonly #cuts: Gap[] = [];
  readonly #words: string[];

  constructor(readonly lines: readonly string[], readonly options: CompressorOptions) {
    this.#words = queryWords(options.query);
  }

  /** The cuts in `documents`. */
  of(documents: YamlNode[]): Gap[] {
    this.#siblings(documents);
    return this.#cuts.sort((a, b) => a.from - b.from);
  }

  #siblings(nodes: YamlNode[]): void {
    const records = nodes.filter(({ children }) => children.length > 0);
    const untold = records.length > MAX_TOLD ? this.#leaveOutUsual(nodes, records) : undefined;
    const models = new Map<string, YamlNode>();
    const told = new Set<YamlNode>();
    const remember = (record: YamlNode) => {
      // Of two models with one label, a reader would take the nearer.
      models.delete(labelOf(record));
      models.set(labelOf(record), record);
      if (models.size > MAX_MODELS) models.delete(models.keys().next().value!);
    };
    let previous: { model: string; cut: Gap } | undefined;
    for (const record of records) {
      if (untold?.has(record)) continue;
      const like = this.#isAsked(record) ? undefined : likeness(record, models);
      const joins = like && like.model === previous?.model && this.#adjoin(previous.cut, record);
      if (like) remember(models.get(like.model)!);
      const holds = like ? `like ${like.model} but ${like.changes}` : "";
      if (joins) {
        previous!.cut.to = record.to;
        previous!.cut.holds += ` | ${like.changes}`;
      } else if (like && gapPays(holds, this.#charsIn(record))) {
        previous = { model: like.model, cut: { from: record.from, to: record.to, holds } };
        this.#cuts.push(previous.cut);
      } else {
        remember(record);
        this.#siblings(record.children);
        continue;
      }
      // A model is at most one step from a record that is shown whole.
      const isNew = nameOf(record) !== "" && !models.has(labelOf(record));
      if (isNew && like.changes.length > MODEL_CHARS && !told.has(models.get(like.model)!)) {
        told.add(record);
        remember(record);
      }
    }
    this.#remarks(nodes);
  }

  /** Leaves only the names of a long run's unremarkable records, and returns those records. */
  #leaveOutUsual(nodes: YamlNode[], records: YamlNode[]): Set<YamlNode> {
    const collector = new FieldCollector();
    const entries = records.map((node) => entryOf(node, this.#textOf(node), collector));
    const notable = new Set([...selectNotable(entries, this.options)].map((at) => records[at]));
    const byNode = new Map(records.map((node, at) => [node, entries[at]]));
    const kept = indexesOf(nodes, (node) => notable.has(node) || !byNode.has(node));
    const untold = new Set<YamlNode>();
    for (const { kept: stays, records: run } of runsOf(nodes, new Set(kept))) {
      if (stays) continue;
      const names = [...new Set(run.map(nameOf))].join(", ");
      const facts = describeEntries(run.map((node) => byNode.get(node)!));
      const cut = { from: run[0].from, to: run.at(-1)!.to, holds: facts + (names && `: ${names}`) };
      if (!gapPays(cut.holds, this.#charsIn(cut))) continue;
      this.#cuts.push(cut);
      for (const node of run) untold.add(node);
    }
    return untold;
  }

  /** Shortens long comments and descriptions. */
  #remarks(nodes: YamlNode[]): void {
    for (let at = 0; at < nodes.length; at++) {
      const { kind, key, from, to, children } = nodes[at];
      if (key === "description" && children.length === 0) this.#shorten(from + 1, to, "text");
      if (kind !== "comment") continue;
      while (nodes[at + 1]?.kind === "comment" && nodes[at + 1].from === nodes[at].to + 1) at++;
      this.#shorten(from, nodes[at].to, "comment");
    }
  }

  #shorten(first: number, last: number, noun: string): void {
    let from = first + LEAD_LINES;
    for (let at = from; at <= last + 1; at++) {
      const line = this.lines[at];
      const stays = at > last || CAUTION.test(line) || troubleIn(line) ||
        this.#isAsked({ from: at, to: at });
      if (!stays) continue;
      if (at > from + 1) {
        this.#cuts.push({ from, to: at - 1, holds: counted(at - from, `${noun} line`) });
      }
      from = at + 1;
    }
  }

  #adjoin(before: Span, after: Span): boolean {
    for (let at = before.to + 1; at < after.from; at++) if (this.lines[at].trim()) return false;
    return true;
  }

  #isAsked(span: Span): boolean {
    return this.#words.length > 0 && mentions(this.#textOf(span), this.#words);
  }

  #charsIn({ from, to }: Span): number {
    return charsIn(this.lines.slice(from, to + 1)) - 1;
  }

  #textOf({ from, to }: Span): string {
    return this.lines.slice(from, to + 1).join("\n");
  }
}

/** The shortest way to tell a record as changes to one of `models`, if any is short enough. */
function likeness(record: YamlNode, models: Map<string, YamlNode>): Likeness | undefined {
  if (models.size === 0) return undefined;
  let best: Likeness | undefined;
  let limit = flowOf(record).length * MAX_CHANGED_SHARE + record.key.length;
  for (const [label, model] of models) {
    const renaming = { from: nameOf(model), to: nameOf(record), uses: 0 };
    const found = differences(record, model, renaming);
    if (!found) continue;
    const { from, to, uses } = renaming;
    if (from !== to && uses > 0) found.unshift(`${from}→${to}`);
    const told = found.join(", ") || "the same";
    const changes = record.key ? `${record.key}: {${told}}` : told;
    if (changes.length < limit) [best, limit] = [{ model: label, changes }, changes.length];
  }
  return best;
}

function labelOf(record: YamlNode): string {
  const name = nameOf(record);
  const kind = record.key ? undefined : memberOf(record, "kind")?.value;
  return [kind, name].filter(Boolean).join(" ") || `the last unnamed ${record.kind} shown`;
}

/** A record for the selector. Nested values are fields under dotted names. */
function entryOf(record: YamlNode, text: string, collector: FieldCollector): Entry {
  const read = ({ children }: YamlNode, path: string) =>
    children.forEach((child, index) => {
      const name = path + (child.key || index);
      if (child.children.length > 0) read(child, `${name}.`);
      else if (child.kind !== "comment") collector.add(name, child.value);
    });
  read(record, "");
  return { text, fields: collector.take(), template: memberOf(record, "kind")?.value };
}
