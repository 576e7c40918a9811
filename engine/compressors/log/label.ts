import { clipped } from "../signals.ts";
import { KEY, type Template } from "./templates.ts";

const LABEL_CHARS = 48;
/** A time stands within this many words of a line's start. */
const CLOCK_WORDS = 8;
const CLOCK = /(?<![\d.])\d\d:\d\d\b/;
const LEVEL = /^(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)$/;
/** Starts with a letter, roughly. The exact class of letters takes long to compile. */
const WORD = /^"?[A-Za-z\u00c0-\u1fff\u3040-\ud7ff]/;
/** `shop.http`, `app::db`, `sshd[41]:`, `worker:`. */
const LOGGER = /^[\w$-]+(?:(?:\.|::)[\w$-]+)+$|[:\]]$/;
/** Syslog names the host just before the process. */
const PROCESS = /^[\w./-]+\[\d+\]:$|^kernel:$/;

/** A template's message, after its time, level and logger, with `*` where it varies. */
export function labelOf({ words, varies }: Template): string {
  const shown = words.map((word, at) => varies[at] ? `${KEY.exec(word)?.[0] ?? ""}*` : word);
  const message = shown.slice(messageStart(words, shown)).join(" ").replaceAll('"', "");
  return clipped(message.replace(/\*(?: \*)+/g, "*").replace(/^msg=/, ""), LABEL_CHARS);
}

function messageStart(words: string[], shown: string[]): number {
  const named = words.findIndex((word) => word.startsWith("msg="));
  if (named >= 0) return named;
  const clock = words.slice(0, CLOCK_WORDS).findIndex((word) => CLOCK.test(word));
  let brackets = 0;
  const start = words.findIndex((word, at) => {
    brackets += word.split("[").length - word.split("]").length;
    return at > clock && brackets <= 0 && WORD.test(shown[at]) && !LEVEL.test(word) &&
      !LOGGER.test(word) && !PROCESS.test(words[at + 1] ?? "");
  });
  return start < 0 ? clock + 1 : start;
}
