import { isDeepStrictEqual } from "node:util";
import { CavemanError } from "../../engine/errors.ts";
import { type Format, type Place, SyntaxFault, valueAt } from "./format.ts";
import { json } from "./json_format.ts";
import type { Entry } from "./record.ts";
import { toml } from "./toml_format.ts";
import type { Workspace } from "./workspace.ts";

/** One of an agent's JSON or TOML files, in a workspace. */
export class Config {
  readonly path: string;
  readonly #files: Workspace;
  readonly #format: Format;

  constructor(files: Workspace, path: string) {
    this.path = path;
    this.#files = files;
    this.#format = path.endsWith(".toml") ? toml : json;
  }

  /** Throws, naming the line, if the file cannot be parsed. */
  get<Value = unknown>(...place: Place): Value | undefined {
    try {
      return valueAt(this.#format.parse(this.#text), place) as Value;
    } catch (error) {
      if (!(error instanceof SyntaxFault)) throw error;
      this.#refuse(`:${error.line}: ${error.message}`);
    }
  }

  /** Sets a value, or deletes it, and leaves no record. */
  put(place: Place, value: unknown, spelling?: string): void {
    this.#files.write(this.path, this.#format.put(this.#text, place, value, spelling));
  }

  /** Sets a key or, if `listed`, adds to its list. Returns how to undo that, if anything changed. */
  add(place: string[], value: unknown, listed = false): Entry | undefined {
    const depth = this.#existingDepth(place);
    const was = this.get(...place);
    if (listed && was !== undefined && !Array.isArray(was)) {
      this.#refuse(`: ${place.join(".")} is not a list`);
    }
    const entry = { kind: "config" as const, path: this.path, place, value, listed, depth };
    if (this.placeOf(entry)) return undefined;

    const spelling = listed ? undefined : this.#format.spelling(this.#text, place);
    if (listed && was) this.put([...place, (was as unknown[]).length], value);
    else {
      const nest = (inner: unknown, key: string) => ({ [key]: inner });
      const nested = place.slice(depth + 1).reduceRight(nest, listed ? [value] : value);
      this.put(place.slice(0, depth + 1), nested);
    }
    if (!this.placeOf(entry)) this.#refuse(`: a key on the way to ${place.join(".")} stands twice`);
    return listed ? entry : { ...entry, was, spelling };
  }

  /** Undoes `add`, unless the user has changed the value since. */
  undo(entry: Entry & { kind: "config" }): void {
    const at = this.placeOf(entry);
    if (!at) return;
    // The parents that came with the value go with it, if they hold nothing else.
    const isAlone = () => Object.keys(this.get<object>(...at.slice(0, -1))!).length === 1;
    while (at.length > entry.depth + 1 && isAlone()) at.pop();
    this.put(at, entry.was, entry.spelling);
  }

  /** Where an entry's value is now. */
  placeOf({ place, value, listed }: Entry & { kind: "config" }): Place | undefined {
    const found = this.get(...place);
    if (!listed) return isSame(found, value) ? [...place] : undefined;
    const at = Array.isArray(found) ? found.findIndex((item) => isSame(item, value)) : -1;
    return at < 0 ? undefined : [...place, at];
  }

  get #text(): string {
    const text = this.#files.read(this.path);
    return text?.trim() ? text : this.#format.empty;
  }

  /** How many of a place's keys exist. */
  #existingDepth(place: string[]): number {
    for (let depth = 0; depth < place.length; depth++) {
      const parent = this.get(...place.slice(0, depth));
      if (typeof parent !== "object" || !parent || Array.isArray(parent)) {
        this.#refuse(`: ${place.slice(0, depth).join(".") || "the file"} does not hold keys`);
      }
      if (!Object.hasOwn(parent, place[depth])) return depth;
    }
    return place.length;
  }

  #refuse(fault: string): never {
    throw new CavemanError(`${this.path}${fault}. Fix it, and try again. No file was changed.`);
  }
}

/** The parsers make objects with no prototype, which a strict comparison would tell apart. */
function isSame(found: unknown, value: unknown): boolean {
  return isDeepStrictEqual(structuredClone(found), structuredClone(value));
}
