import { Buffer } from "node:buffer";
import { type Paced, pause, PIECE } from "../engine/pace.ts";
import { decode } from "../engine/text.ts";
import { ARRAY, BACKSLASH, CELLS, type Document, OBJECT, QUOTE, scan, SPACE } from "./json_scan.ts";

/** What follows the backslash of the longest escape, `\u2014`. */
const ESCAPE_BYTES = 5;

/**
 * A value inside a JSON body, known by its byte range. Nothing is decoded until it is asked for,
 * so that a value can be replaced while every other byte stays as it was sent.
 */
export class Json {
  private constructor(private readonly document: Document, private readonly cell: number) {}

  /** Scans the structure once, at any depth. Throws on bad JSON, but does not look inside strings. */
  static parse(body: Uint8Array): Json {
    return new Json(scan(new Uint8Array(body.buffer, body.byteOffset, body.length)), 0);
  }

  get start(): number {
    return this.document.tape[this.cell];
  }

  get end(): number {
    return this.document.tape[this.cell + 1];
  }

  /** The value's part of the body, uncopied. */
  get bytes(): Uint8Array {
    return this.document.bytes.subarray(this.start, this.end);
  }

  /** The bytes as they were sent, one to a character. */
  get raw(): string {
    return this.document.buffer.toString("latin1", this.start, this.end);
  }

  get isString(): boolean {
    return this.document.bytes[this.start] === QUOTE;
  }

  /** Undefined if it holds a bad string, which must not cost the rest of the body its views. */
  get value(): unknown {
    try {
      return JSON.parse(decode(this.bytes));
    } catch {
      return undefined;
    }
  }

  /** The value, if it is a string that can be read. */
  get string(): string | undefined {
    if (!this.isString) return undefined;
    const { bytes } = this.document, from = this.start + 1, to = this.end - 1;
    for (let at = from; at < to; at++) {
      const isPlain = bytes[at] >= SPACE && bytes[at] < 0x80 && bytes[at] !== BACKSLASH;
      if (!isPlain) return this.value as string | undefined;
    }
    return this.document.buffer.toString("latin1", from, to);
  }

  /** A long string's {@linkcode Json.string}, read in pieces between which other work goes on. */
  async pacedString(): Promise<Paced | undefined> {
    const bytes = this.bytes.subarray(1, -1), pieces: string[] = [];
    let text = "";
    for (let from = 0, to; from < bytes.length; from = to) {
      for (to = from + PIECE; to < bytes.length && !isBetweenCharacters(bytes, to);) to++;
      try {
        pieces.push(JSON.parse(`"${decode(bytes.subarray(from, to))}"`));
      } catch {
        return undefined;
      }
      text += pieces.at(-1);
      await pause(bytes.length);
    }
    return { text, pieces };
  }

  /** The elements, if this is an array. */
  get items(): Json[] {
    const { document, cell } = this, { tape } = document;
    const items: Json[] = [];
    if (document.bytes[this.start] !== ARRAY) return items;
    for (let at = cell + CELLS; at < tape[cell + 2]; at = tape[at + 2]) {
      items.push(new Json(document, at));
    }
    return items;
  }

  /** The elements of an array, or else this value alone. */
  get list(): Json[] {
    return this.document.bytes[this.start] === ARRAY ? this.items : [this];
  }

  /** The member under an ASCII key, if this is an object. The last wins, as in `JSON.parse`. */
  get(key: string): Json | undefined {
    const { document, cell } = this, { tape, bytes } = document;
    if (document.bytes[this.start] !== OBJECT) return undefined;
    let found: number | undefined;
    for (let at = cell + CELLS; at < tape[cell + 2]; at = tape[at + CELLS + 2]) {
      const matches = document.hasEscapedKeys
        ? new Json(document, at).string === key
        : tape[at + 1] - tape[at] - 2 === key.length && standsAt(bytes, tape[at] + 1, key);
      if (matches) found = at + CELLS;
    }
    return found === undefined ? undefined : new Json(document, found);
  }
}

/** Bytes that take the place of a range, which may be empty. */
export interface Edit {
  at: { start: number; end: number };
  bytes: Uint8Array;
}

/** `body` with each value replaced by other bytes. The values must not overlap. */
export function splice(
  body: Uint8Array,
  edits: readonly Edit[],
): Uint8Array<ArrayBuffer> {
  const pieces: Uint8Array[] = [];
  let next = 0;
  for (
    const { at, bytes } of edits.toSorted((a, b) => a.at.start - b.at.start || a.at.end - b.at.end)
  ) {
    pieces.push(body.subarray(next, at.start), bytes);
    next = at.end;
  }
  return Buffer.concat([...pieces, body.subarray(next)]);
}

function standsAt(bytes: Uint8Array, start: number, key: string): boolean {
  for (let i = 0; i < key.length; i++) if (bytes[start + i] !== key.charCodeAt(i)) return false;
  return true;
}

/** Whether a string can be cut before `at` without splitting a character, however it is spelled. */
function isBetweenCharacters(bytes: Uint8Array, at: number): boolean {
  for (let i = at - ESCAPE_BYTES; i <= at; i++) if (bytes[i] === BACKSLASH) return false;
  return (bytes[at] & 0xc0) !== 0x80;
}
