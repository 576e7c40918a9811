import { Buffer } from "node:buffer";

/** Values in one body. A full context window has a few tens of thousands. */
const MAX_VALUES = 2 ** 22;
/** Room for a response or a short request. Growing fourfold, it reaches the limit exactly. */
const FIRST_VALUES = 2 ** 8;
const SCALAR = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/;
export const SPACE = 32,
  QUOTE = 34,
  COMMA = 44,
  COLON = 58,
  BACKSLASH = 92,
  ARRAY = 91,
  OBJECT = 123;
/** `]` and `}` are each two codes after their opener. */
const TO_CLOSER = 2;
/** Each value takes three cells of the tape: its start, its end, and the cell after its contents. */
export const CELLS = 3;
/** Text of this length stays in the processor's cache, and dies young. */
const WINDOW_BYTES = 16 * 1024;

/** The body is never kept as a string: any slice of one, such as an id, would keep it all alive. */
export interface Document {
  bytes: Uint8Array;
  /** The same memory. It makes text faster, and parts of itself more slowly. */
  buffer: Buffer;
  tape: Int32Array;
  hasEscapedKeys: boolean;
}

/** Notes where each value of a JSON body starts and ends. Throws on bad JSON. */
export function scan(bytes: Uint8Array): Document {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const quotes = new Quotes(buffer);
  const open: number[] = [];
  let tape = new Int32Array(CELLS * FIRST_VALUES);
  let at = 0, size = 0, isKey = false, hasEscapedKeys = false;
  do {
    if (size === tape.length) {
      if (size >= MAX_VALUES * CELLS) fail(at);
      tape = new Int32Array(tape.buffer.transfer(tape.byteLength * 4));
    }
    const start = pastSpace(bytes, at), code = bytes[start];
    const opens = !isKey && (code === OBJECT || code === ARRAY);
    if (code === QUOTE) at = endOfString(bytes, start, quotes);
    else at = opens ? start + 1 : isKey ? fail(start) : endOfScalar(buffer, start);
    if (opens) open.push(size);
    tape[size] = start;
    tape[size + 1] = at;
    tape[size + 2] = size += CELLS;
    if (isKey) {
      for (let i = start; i < at; i++) if (bytes[i] === BACKSLASH) hasEscapedKeys = true;
      at = pastSpace(bytes, at);
      if (bytes[at++] !== COLON) fail(at);
      isKey = false;
    } else if (opens && bytes[pastSpace(bytes, at)] !== code + TO_CLOSER) {
      isKey = code === OBJECT;
    } else {
      // A value has ended: close containers until a comma announces the next one.
      while (open.length) {
        at = pastSpace(bytes, at);
        const container = open[open.length - 1],
          opener = bytes[tape[container]],
          next = bytes[at++];
        if (next === COMMA) {
          isKey = opener === OBJECT;
          break;
        }
        if (next !== opener + TO_CLOSER) fail(at);
        tape[container + 1] = at;
        tape[container + 2] = size;
        open.pop();
      }
    }
  } while (open.length);
  if (pastSpace(bytes, at) < bytes.length) fail(at);
  return { bytes, buffer, tape, hasEscapedKeys };
}

function fail(at: number): never {
  throw new SyntaxError(`Bad JSON at byte ${at}`);
}

function pastSpace(bytes: Uint8Array, at: number): number {
  let code = bytes[at];
  while (code === SPACE || code === 10 || code === 13 || code === 9) code = bytes[++at];
  return at;
}

function endOfString(bytes: Uint8Array, start: number, quotes: Quotes): number {
  for (let quote = start; (quote = quotes.next(quote + 1)) >= 0;) {
    let before = quote - 1;
    while (bytes[before] === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote + 1;
  }
  return fail(start);
}

function endOfScalar(bytes: Buffer, start: number): number {
  let end = start;
  while (isInScalar(bytes[end])) end++;
  return SCALAR.test(bytes.toString("latin1", start, end)) ? end : fail(start);
}

/** Finds the quotes of a body, in order. Most of it is passed here, and text is searched fastest. */
class Quotes {
  #start = 0;
  #window = "";

  constructor(private readonly bytes: Buffer) {}

  /** The place of the first quote from `at` on, or else -1. */
  next(at: number): number {
    for (;;) {
      const found = this.#window.indexOf('"', at - this.#start);
      if (found >= 0) return this.#start + found;
      at = this.#start = Math.max(at, this.#start + this.#window.length);
      if (at >= this.bytes.length) return -1;
      this.#window = this.bytes.toString("latin1", at, at + WINDOW_BYTES);
    }
  }
}

function isInScalar(code: number): boolean {
  return code > SPACE && code !== COMMA && code !== ARRAY + TO_CLOSER &&
    code !== OBJECT + TO_CLOSER;
}
