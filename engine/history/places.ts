/** No position. */
export const NOWHERE = -1;

/** Each position has these cells. */
const KEY = 0, NUMBER = 1, PREVIOUS = 2, SOURCE = 3, CELLS = 4;
/** Room for a short result. A power of two. */
const FIRST_CAPACITY = 64;

/**
 * A list of lines' keys, in which the earlier places of a key are chained. It lives in typed arrays:
 * as objects, a conversation's lines made most of the heap, which the collector lets grow fourfold.
 */
export class Places {
  length = 0;
  #cells = new Float64Array(FIRST_CAPACITY * CELLS);
  /** By open addressing: the latest position of each key, plus one. At most half full. */
  #table = new Int32Array(FIRST_CAPACITY * 2);

  /** Adds a position. A negative key is not chained, and so is never found. */
  push(key: number, number: number | undefined, source: number): void {
    if (this.length * CELLS === this.#cells.length) this.#grow();
    const cell = this.length * CELLS;
    this.#cells[cell + KEY] = key;
    this.#cells[cell + NUMBER] = number ?? NOWHERE;
    this.#cells[cell + SOURCE] = source;
    this.#chain(this.length++);
  }

  /** The key at a position, or NaN past the end. */
  key(at: number): number {
    return at < this.length ? this.#cells[at * CELLS + KEY] : NaN;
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
    const full = this.#cells;
    (this.#cells = new Float64Array(full.length * 2)).set(full);
    this.#table = new Int32Array(this.#table.length * 2);
    for (let at = 0; at < this.length; at++) this.#chain(at);
  }
}
