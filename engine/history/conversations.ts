/** What a conversation weighs in memory, and when it was last used. */
interface Entry<T> {
  value: T;
  weight: number;
  timer: ReturnType<typeof setTimeout>;
}

/** Longer than a provider's usual cache life, and shorter than the age at which pruning may act. */
const IDLE_MS = 20 * 60 * 1000;
/** Characters of history held in all: some twenty of the longest. Each takes one to two bytes. */
const MAX_WEIGHT = 40 * 1024 ** 2;
/** Small conversations still cost their bookkeeping. */
const MIN_WEIGHT = 16 * 1024;

/** The conversations in recent use. The idle and the oldest are let go. */
export class RecentConversations<T> {
  readonly #entries = new Map<string, Entry<T>>();
  #weight = 0;

  constructor(private readonly maxWeight: number = MAX_WEIGHT) {}

  /** Removes and returns a conversation, so that no two requests work on one copy. */
  take(id: string): T | undefined {
    const entry = this.#entries.get(id);
    if (!entry) return undefined;
    clearTimeout(entry.timer);
    this.#entries.delete(id);
    this.#weight -= entry.weight;
    return entry.value;
  }

  /** Holds a conversation of about `characters` until its next turn. */
  put(id: string, value: T, characters: number): void {
    this.take(id);
    const weight = Math.max(characters, MIN_WEIGHT);
    const timer = setTimeout(() => this.take(id), IDLE_MS);
    Deno.unrefTimer(timer);
    this.#entries.set(id, { value, weight, timer });
    this.#weight += weight;
    for (const oldest of this.#entries.keys()) {
      if (this.#weight <= this.maxWeight) break;
      this.take(oldest);
    }
  }

  /** Lets go of everything. */
  clear(): void {
    for (const id of this.#entries.keys()) this.take(id);
  }
}
