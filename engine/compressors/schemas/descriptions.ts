import { mentions } from "../signals.ts";

/** The end of a sentence or of a line. `e.g.` and a list's `1.` end none. */
const BREAK =
  /(?<=[.!?])(?<!(?:\b(?:e\.g|i\.e|vs|etc)|^ {0,8}\d\d?)\.) +(?=[^a-z\s])|(?<=[。！？])|\n/m;
const CONSTRAINT = new RegExp(
  String.raw`\b(?:must|never|not|no|only|always|cannot|unless|except|requir\w+|should|avoid|` +
    String.raw`instead|before|first|without|at (?:least|most)|up to|between|max\w*|min(?:imum)?|` +
    String.raw`limit\w*|default\w*|format|one of|either|exclusive|absolute|relative|exact\w*|` +
    String.raw`case-\w+|warn\w*|caution|careful|danger\w*|important|note|deprecat\w+|fails?|` +
    String.raw`irreversibl\w+|permanent\w*|destr\w+|delet\w+|overwrit\w+|sensitive|costs?|` +
    String.raw`(?:milli)?seconds|bytes|omit\w*|ignored|if)\b|n['’]t\b|\d|⚠`,
  "i",
);
/** The words above are English, so a sentence in another script cannot be judged, and stays. */
const OTHER_SCRIPT = /(?![a-z])\p{L}/iu;
const FILLER = new Set("a an the of to for this that is be in with and".split(" "));

/** A description's first sentence, with those that warn, constrain or have a `wanted` word. */
export function shortened(description: string, wanted: string[]): string {
  const sentences = description.split(BREAK).map((each) => each.trim()).filter(Boolean);
  let listStays = false;
  return sentences.filter((sentence, index) => {
    const isItem = /^(?:[-*•]|\d+[.)]) /.test(sentence);
    const matters = mustStay(sentence.replace(/^\d+[.)] /, ""), wanted);
    const stays = index === 0 || matters || (isItem && listStays);
    // What a kept sentence announces stays with it.
    if (!isItem) listStays = stays && sentence.endsWith(":");
    return stays;
  }).join(" ");
}

/** Whether a text warns, constrains or has a `wanted` word. */
export function mustStay(text: string, wanted: string[]): boolean {
  return CONSTRAINT.test(text) || OTHER_SCRIPT.test(text) ||
    mentions(text, wanted);
}

/** Whether a text has no word that `names` lack, as "The name of the user" for `userName`. */
export function restates(text: string, names: string): boolean {
  const known = new Set(wordsOf(names));
  return wordsOf(text).every((word) => known.has(word));
}

function wordsOf(text: string): string[] {
  const words = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?:ies|s|y)$/, ""));
}
