import { Buffer } from "node:buffer";

/** Values in one body. A full context window has a few tens of thousands. */
const MAX_VALUES = 2 ** 22;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const QUOTE = 34, COMMA = 44, COLON = 58, BACKSLASH = 92, ARRAY = 91, OBJECT = 123;
/** `]` and `}` are each two codes after their opener. */
const TO_CLOSER = 2;
/** Each value takes three cells of the tape: its start, its end, and the cell after its contents. */
const CELLS = 3;

interface Document {
  bytes: Buffer;
  /** One character per byte, so that offsets are byte offsets and searches are native. */
  source: string;
  tape: Int32Array;
  hasEscapedKeys: boolean;
}

/**
 * A value inside a JSON body, known by its byte range. Nothing is decoded until it is asked for,
 * so that a value can be replaced while every other byte stays as it was sent.
 */
export class Json {
  private constructor(private readonly document: Document, private readonly cell: number) {}

  /** Scans the structure once, at any depth. Throws on bad JSON, but does not look inside strings. */
  static parse(body: Uint8Array): Json {
    return new Json(scan(Buffer.from(body.buffer, body.byteOffset, body.length)), 0);
  }

  get start(): number {
    return this.document.tape[this.cell];
  }

  get end(): number {
    return this.document.tape[this.cell + 1];
  }

  /** The bytes as they were sent, one to a character. Good for comparing. */
  get raw(): string {
    return this.document.source.slice(this.start, this.end);
  }

  get isString(): boolean {
    return this.document.bytes[this.start] === QUOTE;
  }

  /** Undefined if it holds a bad string, which must not cost the rest of the body its views. */
  get value(): unknown {
    try {
      return JSON.parse(this.document.bytes.toString("utf8", this.start, this.end));
    } catch {
      return undefined;
    }
  }

  /** The value, if it is a string that can be read. */
  get string(): string | undefined {
    if (!this.isString) return undefined;
    const { raw } = this;
    return /[^ -[\]-~]/.test(raw) ? this.value as string | undefined : raw.slice(1, -1);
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
    const { document, cell } = this, { tape, source } = document;
    if (document.bytes[this.start] !== OBJECT) return undefined;
    let found: number | undefined;
    for (let at = cell + CELLS; at < tape[cell + 2]; at = tape[at + CELLS + 2]) {
      const matches = document.hasEscapedKeys
        ? new Json(document, at).string === key
        : tape[at + 1] - tape[at] - 2 === key.length && source.startsWith(key, tape[at] + 1);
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

function scan(bytes: Buffer): Document {
  const source = bytes.toString("latin1");
  const open: number[] = [];
  let tape = new Int32Array(CELLS * 2048);
  let at = 0, size = 0, hasEscapedKeys = false;

  const fail = (): never => {
    throw new SyntaxError(`Bad JSON at byte ${at}`);
  };
  const peek = (): number => {
    let code = bytes[at];
    while (code === 32 || code === 10 || code === 13 || code === 9) code = bytes[++at];
    return code;
  };
  const push = (end: number): void => {
    if (size === tape.length) {
      if (size >= MAX_VALUES * CELLS) fail();
      const full = tape;
      (tape = new Int32Array(size * 2)).set(full);
    }
    tape[size] = at;
    tape[size + 1] = at = end;
    tape[size + 2] = size += CELLS;
  };
  const endOfString = (): number => {
    for (let quote = at; (quote = source.indexOf('"', quote + 1)) >= 0;) {
      let before = quote - 1;
      while (bytes[before] === BACKSLASH) before--;
      if ((quote - before) % 2 === 1) return quote + 1;
    }
    return fail();
  };
  const key = (): void => {
    if (peek() !== QUOTE) fail();
    const end = endOfString();
    for (let i = at; i < end; i++) hasEscapedKeys ||= bytes[i] === BACKSLASH;
    push(end);
    if (peek() !== COLON) fail();
    at++;
  };

  do {
    const code = peek();
    if (code === OBJECT || code === ARRAY) {
      open.push(size);
      push(at + 1);
      if (peek() !== code + TO_CLOSER) {
        if (code === OBJECT) key();
        continue;
      }
    } else if (code === QUOTE) {
      push(endOfString());
    } else {
      SCALAR.lastIndex = at;
      push(SCALAR.test(source) ? SCALAR.lastIndex : fail());
    }
    // A value has ended: close containers until a comma announces the next one.
    while (open.length) {
      const container = open[open.length - 1], opener = bytes[tape[container]], next = peek();
      at++;
      if (next === COMMA) {
        if (opener === OBJECT) key();
        break;
      }
      if (next !== opener + TO_CLOSER) fail();
      tape[container + 1] = at;
      tape[container + 2] = size;
      open.pop();
    }
  } while (open.length);
  if (peek() !== undefined) fail();
  return { bytes, source, tape, hasEscapedKeys };
}
