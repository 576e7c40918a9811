import { decode, encode } from "@toon-format/toon";
import { CavemanError, messageOf } from "./errors.ts";

/** A number that stands alone, without its sign. */
const NUMBER = /(?<![\w.\\])(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?![\w.])/g;
/** Stand-ins are 15 digits, so that they are exact: this many of prefix, then a count. */
const FIRST_PREFIX = 7_310_000, COUNT_DIGITS = 8;
/** The prefix of any digits that could be taken for a stand-in. */
const LIKE_STAND_IN = /(?=(\d{7})\d{8})/g;

/** JSON as TOON. Big integers and number spellings stay exact. */
export function jsonToToon(json: string): string {
  return converted(json, "JSON", (text) => encode(JSON.parse(text)));
}

/** TOON as JSON on one line. Big integers and number spellings stay exact. */
export function toonToJson(toon: string): string {
  return converted(toon, "TOON", (text) => JSON.stringify(decode(text)));
}

/**
 * The library works on doubles, so each number that a double would respell crosses it as a
 * stand-in. One inside a string goes the same way and comes back unharmed.
 */
function converted(source: string, format: string, convert: (text: string) => string): string {
  const text = source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
  const prefix = freePrefix(text);
  const spellings = new Map<string, number>();
  const safe = text.replace(NUMBER, (number: string, at: number) => {
    const isExact = String(Number(number)) === number && !number.includes("e");
    if (isExact && !(number === "0" && text[at - 1] === "-")) return number;
    if (!spellings.has(number)) spellings.set(number, spellings.size);
    return prefix + String(spellings.get(number)).padStart(COUNT_DIGITS, "0");
  });
  const originals = [...spellings.keys()];
  const standIn = new RegExp(`${prefix}(\\d{${COUNT_DIGITS}})`, "g");
  try {
    return convert(safe).replace(standIn, (match, index) => originals[Number(index)] ?? match);
  } catch (error) {
    if (error instanceof RangeError && /call stack/.test(error.message)) {
      throw new CavemanError(`This ${format} is nested too deeply to convert.`);
    }
    // The first error quotes stand-ins, and counts their digits in its position.
    const cause = messageOf(errorOf(() => convert(text)) ?? error);
    throw new CavemanError(`This is not ${format} that can be converted: ${cause}`);
  }
}

function freePrefix(text: string): number {
  let prefix = FIRST_PREFIX;
  if (!text.includes(String(prefix))) return prefix;
  const taken = new Set(Array.from(text.matchAll(LIKE_STAND_IN), ([, start]) => Number(start)));
  while (taken.has(prefix)) prefix++;
  return prefix;
}

function errorOf(attempt: () => void): unknown {
  try {
    attempt();
  } catch (error) {
    return error;
  }
}
