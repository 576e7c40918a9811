import type { CDPSession } from "puppeteer-core";
import { CavemanError } from "../../engine/errors.ts";

/** The document in a page or frame. */
export interface Document {
  session: CDPSession;
  frameId: string;
  /** Changes when the frame loads another document. */
  loaderId: string;
  /** The nearest frame element in another process. Positions in `session` count from its corner. */
  host?: Target;
}

/** An element in a document. */
export interface Target {
  document: Document;
  backendNodeId: number;
}

/** Short names for elements. An element keeps its name, and no other ever gets it. */
export class References {
  readonly #names = new Map<string, string>();
  #current = new Map<string, Target>();
  #count = 0;

  /** Begins a reading of the page. Only what it names can be acted on. */
  renew(): void {
    this.#current = new Map();
  }

  /** The reference of an element. */
  name(target: Target): string {
    const key = keyOf(target);
    if (!this.#names.has(key)) this.#names.set(key, `e${++this.#count}`);
    const ref = this.#names.get(key)!;
    this.#current.set(ref, target);
    return ref;
  }

  /** The element that a reference names. */
  find(ref: string): Target {
    const number = Number(/^\W*(?:ref=)?e?(\d+)\W*$/i.exec(ref)?.[1]);
    const target = this.#current.get(`e${number}`);
    if (target) return target;
    if (number >= 1 && number <= this.#count) throw stale(ref);
    throw new CavemanError(`There is no ${ref}. Use a reference from the snapshot, such as e12.`);
  }
}

/** Tells an element from all others that the browser has had. */
export function keyOf({ document, backendNodeId }: Target): string {
  return `${document.loaderId} ${backendNodeId}`;
}

/** The error for a reference whose element has gone. */
export function stale(ref: string): CavemanError {
  return new CavemanError(`${ref} is stale: it is no longer on the page. Take a new snapshot.`);
}

/** The document that each frame of a session now holds, by frame id. The top one is first. */
export async function documentsOf(
  session: CDPSession,
  host?: Target,
): Promise<Map<string, Document>> {
  const trees = [(await session.send("Page.getFrameTree")).frameTree];
  for (const tree of trees) for (const child of tree.childFrames ?? []) trees.push(child);
  return new Map(
    trees.map(({ frame: { id, loaderId } }) => [id, { session, frameId: id, loaderId, host }]),
  );
}
