import { type Level, levelOf } from "./levels.ts";

/** What a prompt asks of Caveman. `on` names no level. */
export type Request = Level | "on" | "stats";

/** A request opens or closes a prompt. What lies further in is pasted or discussed. */
const EDGE_CHARACTERS = 300;

/** The skill as agents spell it: `/caveman`, `/caveman:caveman`, `/skill:caveman`, `$caveman`. */
const COMMAND = /^[/$](?:caveman:|skill:)?caveman(?:-(?=stats\b)|\s+|$)([a-z]*)/;

const LEVEL = "(?:lite|full|ultra)";
const NAME = `(?:the )?(?:${LEVEL} )?caveman(?: ${LEVEL})?(?: (?:mode|style|speak|talk))?` +
  `(?: (?:(?:at|to) )?(?:level )?${LEVEL})?`;
const SPEAK = "(?:talk|speak|write|reply|answer|respond)(?:ing)?(?: to me)? (?:like|as|in)(?: a)?";
const BEFORE = "(?:(?:ok|okay|hey|now|and|also|please|let's|from now on|(?:can|could) you) )*";
const AFTER = "(?: (?:please|now|again|anymore|thanks|from now on|for now|for this session))*";

/** Each must be a whole sentence, so one that only mentions the words is no request. */
const PHRASES: readonly [Request, string][] = [
  ["stats", "(?:show (?:me )?)?(?:the |my )?caveman (?:stats|savings)"],
  [
    "off",
    `(?:stop|end|exit|quit|disable|deactivate|no more|(?:turn|switch) off|don't|do not) ` +
    `(?:using |use |${SPEAK} )?${NAME}|(?:(?:turn|switch) )?${NAME} (?:off|stop)`,
  ],
  [
    "on",
    `(?:use|start(?: using)?|enable|activate|go|set|turn on|switch (?:on|to)|(?:start )?${SPEAK}) ` +
    `${NAME}|(?:(?:turn|switch) )?${NAME} on|caveman (?:mode(?: ${LEVEL})?|${LEVEL}(?: mode)?)`,
  ],
];
/** These may be about anything, such as an editor, so they count only as the whole prompt. */
const NORMAL = "(?:(?:go |switch )?back to )?normal mode|(?:talk|speak|write|reply) normally";

/** The request in a prompt. Quoted text, code and a mention within a sentence are none. */
export function requestIn(prompt: string): Request | undefined {
  if (!/caveman|normal/i.test(prompt)) return undefined;
  const text = prompt.trim();
  const command = COMMAND.exec(text.slice(0, EDGE_CHARACTERS).toLowerCase());
  if (command) return command[1] === "stop" ? "off" : requestOf(command[1]);

  if (text.length < EDGE_CHARACTERS && says(NORMAL, text)) return "off";
  for (const sentence of edgeSentences(text)) {
    if (!/caveman/i.test(sentence)) continue;
    const [request] = PHRASES.find(([, phrase]) => says(phrase, sentence)) ?? [];
    // "Caveman mode?" asks about it, and "Can you use caveman mode?" asks for it.
    if (!request || (sentence.endsWith("?") && !/\b(can|could) you\b/i.test(sentence))) continue;
    return request === "on" ? requestOf(new RegExp(LEVEL, "i").exec(sentence)?.[0]) : request;
  }
}

function requestOf(word?: string): Request {
  return word === "stats" ? word : levelOf(word) ?? "on";
}

function says(phrase: string, sentence: string): boolean {
  const words = sentence.toLowerCase().replaceAll("’", "'").replace(/[\s,.!?;]+/g, " ").trim();
  return new RegExp(`^${BEFORE}(?:${phrase})${AFTER}$`).test(words);
}

/** The last sentence, unless something introduces it as a quotation, then the first and its start. */
function edgeSentences(text: string): string[] {
  const sentences = (part: string): string[] => part.split(/(?<=[.!?;])\s+|\s*\n\s*/);
  const [first] = sentences(text.slice(0, EDGE_CHARACTERS));
  // Without a verb in front, the name is the subject of whatever follows.
  const [opening = ""] = /^caveman/i.test(first) ? [] : first.split(/,? and |, then |: /i);
  const isOwn = text.length <= EDGE_CHARACTERS && !/:\s|["`“«>]|(^|\s)['‘]/.test(text);
  return [...isOwn ? sentences(text).slice(-1) : [], first, opening];
}
