/** A JSON value, as a place in its text, so that numbers and escapes keep their spelling. */
export interface JsonNode {
  start: number;
  /** Just past its last character. */
  end: number;
  /** Its key as written, without quotes, if it is a member of an object. */
  key?: string;
  /** The members of an object or an array. */
  children?: JsonNode[];
}

/** Deeper than APIs nest. Each level reads its text again, so this also bounds the work. */
export const MAX_DEPTH = 64;

/** The tree of a JSON text, or `undefined` if it is malformed or nests past `MAX_DEPTH`. */
export function parseJson(text: string): JsonNode | undefined {
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  return treeOf(text, 0, text.length);
}

/** A short array of numbers, such as a point. Few of these are ever opened, so each waits for that. */
class Tuple implements JsonNode {
  #children: JsonNode[] | undefined;

  constructor(readonly text: string, readonly start: number, readonly end: number) {}

  get children(): JsonNode[] {
    return this.#children ??= treeOf(this.text, this.start, this.end)!.children!;
  }
}

function treeOf(text: string, from: number, to: number): JsonNode | undefined {
  const tuple = /\[[^[\]{"]{1,400}\]/y;
  const isTupleAt = (at: number) => (tuple.lastIndex = at) > from && tuple.test(text);
  // The members of all that is open wait here, so that each list is made once, at its full length.
  const nodes: JsonNode[] = [];
  const firsts: number[] = [];
  let count = 0;
  let inObject = false;
  let key: string | undefined;
  for (let at = from; at < to;) {
    const char = text[at];
    if (char <= " " || char === "," || char === ":") at++;
    else if (char === "}" || char === "]") {
      const first = firsts.pop()!;
      const closed = nodes[first - 1];
      closed.children = nodes.slice(first, count);
      closed.end = ++at;
      count = first;
      inObject = closed.key !== undefined;
    } else if (inObject && key === undefined) {
      const start = at + 1;
      at = stringEnd(text, at);
      key = text.slice(start, at - 1);
    } else if (char === "[" && !inObject && isTupleAt(at)) {
      nodes[count++] = new Tuple(text, at, at = tuple.lastIndex);
    } else {
      const nests = char === "{" || char === "[";
      const end = nests ? at + 1 : char === '"' ? stringEnd(text, at) : wordEnd(text, at);
      nodes[count++] = { start: at, end, key, children: undefined };
      if (nests && firsts.push(count) > MAX_DEPTH) return undefined;
      if (nests) inObject = char === "{";
      key = undefined;
      at = end;
    }
  }
  return nodes[0];
}

/** JSON that is known to be well formed, without the whitespace between its tokens. */
export function minified(json: string): string {
  let result = "";
  let copied = 0;
  for (let at = 0; at < json.length;) {
    if (json[at] === '"') at = stringEnd(json, at);
    else if (json[at] > " ") at++;
    else {
      result += json.slice(copied, at);
      while (json[at] <= " ") at++;
      copied = at;
    }
  }
  return result + json.slice(copied);
}

function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1);; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return quote + 1;
  }
}

function wordEnd(text: string, start: number): number {
  let at = start;
  while (text[at] > " " && text[at] !== "," && text[at] !== "]" && text[at] !== "}") at++;
  return at;
}
