import { CavemanError, NotFound } from "../errors.ts";
import { encode } from "../text.ts";
import { parseHandle } from "./handle.ts";
import {
  type Lifecycle,
  OBJECT_TYPES,
  type ObjectFilter,
  objectId,
  type ObjectType,
  type StoredObject,
} from "./object.ts";
import { ACTIVE_MS, type Store } from "./store.ts";

/** An object, as the library shows it. */
export interface CcrObject extends StoredObject {
  /** `ccr://` and its id. */
  pointer: string;
  lifecycle: Lifecycle;
}

const WARM_MS = 7 * 24 * 60 * 60 * 1000;

/** The typed objects in a store. */
export class Objects {
  readonly #store: Store;
  readonly #scope: string;

  /** What it keeps is filed in `scope`. */
  constructor(store: Store, scope: string) {
    this.#store = store;
    this.#scope = scope;
  }

  /** Stores a text under a type. A `FileObservation` makes others of its subject stale. */
  async keep(type: ObjectType, subject: string, text: string): Promise<CcrObject> {
    if (!OBJECT_TYPES.includes(type)) {
      throw new CavemanError(
        `There is no object type "${type}". Use one of: ${OBJECT_TYPES.join(", ")}.`,
      );
    }
    const filing = { type, scope: this.#scope, subject };
    return this.get(objectId(filing, await this.#store.put(encode(text), filing)));
  }

  /** The objects that match, the newest first. */
  async list(filter: ObjectFilter = {}): Promise<CcrObject[]> {
    return (await this.#store.objects(filter)).map((object) => ({
      ...object,
      pointer: `ccr://${object.id}`,
      lifecycle: lifecycleOf(object, Date.now()),
    }));
  }

  /** The object with this id or pointer. Rejects with `NotFound` if there is none. */
  async get(pointer: string): Promise<CcrObject> {
    const id = parseHandle(pointer) ?? pointer;
    const [object] = await this.list({ id });
    if (object) return object;
    throw new NotFound(`There is no object ${id}. Check the id; it may have been pruned.`);
  }

  /** Marks an object as no longer wanted. It stays retrievable until it is pruned. */
  async archive(pointer: string): Promise<void> {
    await this.#store.archive((await this.get(pointer)).id);
  }
}

function lifecycleOf({ currentness, usedAt }: StoredObject, now: number): Lifecycle {
  if (currentness === "archived") return currentness;
  return now - usedAt < ACTIVE_MS ? "hot" : now - usedAt < WARM_MS ? "warm" : "cold";
}
