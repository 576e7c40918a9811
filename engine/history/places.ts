/** No position. */
export const NOWHERE = -1;

/** Each position has these cells, besides its key. */
const NUMBER = 0, PREVIOUS = 1, SOURCE = 2, CELLS = 3;
/** Room for a short result. A power of two. */
const FIRST_CAPACITY = 64;

/**
 * A list of lines' keys, in which the earlier places of a key are chained. It lives in typed arrays:
 * as objects, a conversation's lines made most of the heap, which the collector lets grow fourfold.
 */
export class Places {
  length = 0;
  #keys = new Float64Array(FIRST_CAPACITY);
  #cells = new Int32Array(FIRST_CAPACITY * CELLS);
  /** By open addressing: the latest position of each key, plus one. At most half full. */
  #table = new Int32Array(FIRST_CAPACITY * 2);

  /** Adds a position. A negative key is not chained, and so is never found. */
  push(key: number, number: number | undefined, source: number): void {
    if (this.length === this.#keys.length) this.#grow();
    const cell = this.length * CELLS;
    this.#keys[this.length] = key;
    this.#cells[cell + NUMBER] = number ?? NOWHERE;
    this.#cells[cell + SOURCE] = source;
    this.#chain(this.length++);
  }

  /** The key at a position, or NaN past the end. */
  key(at: number): number {
    return at < this.length ? this.#keys[at] : NaN;
  }

  number(at: number): number | undefined {
    const number = this.#cells[at * CELLS + NUMBER];
    return number === NOWHERE ? undefined : number;
  }

  source(at: number): number {
    return this.#cells[at * CELLS + SOURCE];
  }

  /** The last position of a key. */
  latest(key: number): number {
    return this.#table[this.#slotOf(key)] - 1;
  }

  /** The position before `at` that has the same key. */
  previous(at: number): number {
    return this.#cells[at * CELLS + PREVIOUS];
  }

  #chain(at: number): void {
    const key = this.key(at);
    if (key < 0) return;
    const slot = this.#slotOf(key);
    this.#cells[at * CELLS + PREVIOUS] = this.#table[slot] - 1;
    this.#table[slot] = at + 1;
  }

  #slotOf(key: number): number {
    const table = this.#table, mask = table.length - 1;
    let slot = key & mask;
    while (table[slot] !== 0 && this.key(table[slot] - 1) !== key) slot = (slot + 1) & mask;
    return slot;
  }

  #grow(): void {
    this.#keys = new Float64Array(doubled(this.#keys));
    this.#cells = new Int32Array(doubled(this.#cells));
    this.#table = new Int32Array(doubled(this.#table)).fill(0);
    for (let at = 0; at < this.length; at++) this.#chain(at);
  }
}

/** The array's memory at twice the size. The old is freed at once. */
function doubled({ buffer }: { buffer: ArrayBuffer }): ArrayBuffer {
  return buffer.transfer(buffer.byteLength * 2);
}
