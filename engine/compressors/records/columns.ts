import { masked } from "../signals.ts";
import { type Column, columnsOf, type Entry } from "./entry.ts";

/** Columns that can go before any row does. Every entry has them, so none passes for missing. */
export interface NoisyColumns {
  /** The same value in every entry. */
  constant: string[];
  /** Links, opaque ids and digests. */
  opaque: string[];
}

const LINK = /^https?:\/\/\S+$/;
const DIGEST = /^(?:sha\d+[-:]\S{20,}|[\w+/]{14,}={1,2})$/;
const BODY_NAME = /(?:^|[._])(?:body|comment|description|text|content|summary|notes?)$/i;
const NAME = /^(?:(?:full|file|display)_?)?(?:name|title|path|key|login|file)$/i;
/** A sentence: six words or more, with letters, from near the value's start. */
const SENTENCE = /^.{0,80}?(?:\p{L}[\p{L}',.]{0,30} ){5}|^.{0,80}?[\u3040-\u9fff]{8}/su;
/** This many values tell what a column holds. */
const SAMPLE = 40;

/** The noisy columns of a run. An agent keeps the shortest link, which it may want to follow. */
export function noisyColumns(entries: readonly Entry[], forAgent = false): NoisyColumns {
  const constant: string[] = [];
  const opaque: string[] = [];
  const first = entries[0].fields;
  first.forEach((value, name) => {
    if (entries.every(({ fields }) => fields.get(name) === value)) constant.push(name);
    else if (entries.every(({ fields }) => isOpaque(fields.get(name)))) opaque.push(name);
  });
  const [shortest] = opaque.filter((name) => LINK.test(first.get(name)!))
    .sort((a, b) => first.get(a)!.length - first.get(b)!.length);
  // Without another column to tell records apart, the links are the point.
  if (constant.length + opaque.length === first.size) return { constant, opaque: [] };
  return { constant, opaque: opaque.filter((name) => !forAgent || name !== shortest) };
}

function isOpaque(value = ""): boolean {
  return LINK.test(value) || DIGEST.test(value);
}

/** Whether a column holds what people wrote, rather than a program's stock messages. */
export function isProse({ name, values }: Column): boolean {
  const sample = sampleOf(values).filter((value) => value !== "" && value !== "null");
  const sentences = sample.filter((value) => SENTENCE.test(value));
  if (BODY_NAME.test(name) && sample.some((value) => /\p{L} \p{L}/u.test(value))) return true;
  const distinct = new Set(sentences.map((value) => masked(value)));
  return distinct.size > sample.length / 2;
}

/** The field that names each entry, if there is one. */
export function nameField(entries: readonly Entry[]): string | undefined {
  return columnsOf(sampleOf(entries)).find(({ name, values }) =>
    NAME.test(name.replace(/^metadata\./, "")) && new Set(values).size > values.length / 2
  )?.name;
}

function sampleOf<T>(items: readonly T[]): T[] {
  const step = Math.ceil(items.length / SAMPLE);
  return items.filter((_, index) => index % step === 0);
}
