/** A record's values by name, in order. A `Map` will do where records are few. */
export interface Fields {
  readonly size: number;
  get(name: string): string | undefined;
  forEach(visit: (value: string, name: string) => void): void;
}

/** The place of each name among a record's values. */
export type Places = ReadonlyMap<string, number>;

/** Fields whose names are shared with other records, in a fraction of the memory of a map each. */
export class Cells implements Fields {
  constructor(readonly places: Places, readonly values: readonly string[]) {}

  get size(): number {
    return this.places.size;
  }

  get(name: string): string | undefined {
    const at = this.places.get(name);
    return at === undefined ? undefined : this.values[at];
  }

  forEach(visit: (value: string, name: string) => void): void {
    this.places.forEach((at, name) => visit(this.values[at], name));
  }
}

/** Where a name comes twice, its last value counts. */
export function placesOf(names: readonly string[]): Places {
  return new Map(names.map((name, at) => [name, at]));
}

/** Collects the fields of one record after another. Records with the same names share them. */
export class FieldCollector {
  readonly #names: string[] = [];
  readonly #values: string[] = [];
  readonly #known = new Map<string, Places>();
  #count = 0;
  #places: Places | undefined;

  /** Adds a field to the current record. */
  add(name: string, value: string): void {
    if (this.#names[this.#count] !== name) {
      this.#names[this.#count] = name;
      this.#places = undefined;
    }
    // Where a value repeats, so does its string, and the new one is not kept.
    if (this.#values[this.#count] !== value) this.#values[this.#count] = value;
    this.#count++;
  }

  /** Ends the current record. */
  take(): Cells {
    const count = this.#count;
    this.#count = 0;
    if (this.#names.length > count) {
      this.#names.length = count;
      this.#places = undefined;
    }
    const names = this.#names;
    // No name holds a NUL: such a text is binary.
    this.#places ??= this.#known.getOrInsertComputed(names.join("\0"), () => placesOf(names));
    return new Cells(this.#places, this.#values.slice(0, count));
  }
}

/** The fields of a record that has none. */
export const NO_FIELDS: Fields = new Cells(new Map(), []);

/** The names of some fields, in order. */
export function namesOf(fields: Fields): string[] {
  const names: string[] = [];
  fields.forEach((_, name) => names.push(name));
  return names;
}
