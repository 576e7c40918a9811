import { dirname, join } from "node:path";
import { estimateTokens } from "../../engine/tokens.ts";
import type { Json } from "../../gateway/json.ts";
import { countAt, itemsAt, typeOf, withoutCache } from "../../gateway/protocols/fields.ts";
import { openaiResponses } from "../../gateway/protocols/openai_responses.ts";
import { codexHome } from "../builders/codex_config.ts";
import { memoryText } from "./files.ts";
import { entriesIn, Exchange, type Format, type Memory, timeOf, usageOf } from "./transcript.ts";

/** How Codex opens the one message that holds all its memory files. */
const INSTRUCTIONS = /^# AGENTS\.md instructions(?: for (.+))?/;
/** Enough of a file's start to tell that it is in that message, though its end has changed since. */
const OPENING_CHARACTERS = 80;

/**
 * Codex. Its lines are in order, and a rewind or compaction is an event among them. A subagent's
 * file starts with a copy of its parent's history, and a fork's with a copy or a reference.
 */
export const codex: Format = {
  agent: "codex",
  title: "Codex",
  folders: (place) => ["sessions", "archived_sessions"].map((name) => join(codexHome(place), name)),
  open(place) {
    const thread = new Thread(codexHome(place));
    return (row) => thread.take(row);
  },
  baseOf(first) {
    const base = first.get("payload")?.get("history_base"), id = base?.get("thread_id")?.string;
    return id ? { id, bytes: countAt(base, "end_byte_offset") } : undefined;
  },
};

class Thread {
  #latest?: Exchange;
  /** Whether the model's next item still belongs to the latest exchange. */
  #isOpen = false;
  /** What `#latest` was at each of the user's prompts. */
  #prompts: (Exchange | undefined)[] = [];
  #session = "";
  /** The thread that the lines come from, which in a copy is the parent. */
  #origin = "";
  #model = "";
  #memory: Memory[] = [];
  #isCompacted = false;
  /** Newer versions record each response's usage. Older ones only repeat a running total. */
  #hasRecords = false;
  #total?: number;

  constructor(private readonly home: string) {}

  take(row: Json): Exchange | undefined {
    const payload = row.get("payload");
    if (!payload) return undefined;
    const text = (key: string): string | undefined => payload.get(key)?.string;
    switch (typeOf(row) === "event_msg" ? typeOf(payload) : typeOf(row)) {
      case "session_meta":
        this.#origin = text("id") ?? "";
        this.#session ||= text("session_id") ?? this.#origin;
        return undefined;
      case "turn_context":
        this.#model = text("model") ?? this.#model;
        return undefined;
      case "response_item":
        return this.#takeItem(row, payload);
      case "token_usage_record":
        this.#hasRecords = true;
        this.#session = text("session_id") ?? this.#session;
        this.#model = text("model") ?? this.#model;
        return this.#takeUsage(row, text("response_id"), payload.get("usage"));
      case "token_count": {
        const info = payload.get("info"), before = this.#total;
        this.#total = countAt(info, "total_token_usage", "total_tokens") ?? before;
        if (this.#hasRecords || this.#total === before) return undefined;
        return this.#takeUsage(
          row,
          `${this.#origin} ${this.#total}`,
          info?.get("last_token_usage"),
        );
      }
      case "thread_rolled_back": {
        const turns = countAt(payload, "num_turns");
        if (turns) [this.#latest, this.#isOpen] = [this.#prompts.splice(-turns)[0], false];
        return undefined;
      }
      case "compacted":
        [this.#latest, this.#prompts] = [undefined, []];
        [this.#isOpen, this.#isCompacted] = [false, true];
        return undefined;
      default:
        return undefined;
    }
  }

  #takeItem(row: Json, item: Json): Exchange | undefined {
    if (item.get("role")?.string === "user") {
      const text = itemsAt(item, "content")[0]?.get("text")?.string ?? "";
      if (INSTRUCTIONS.test(text)) this.#memory = memoryIn(text, this.home);
      // Codex adds context of its own as the user, in tags.
      else if (!/^<[a-z_]+>/.test(text)) this.#prompts.push(this.#latest);
      this.#isOpen = false;
      return undefined;
    }
    const entries = entriesIn(openaiResponses, "input", item);
    if (!entries.length) return undefined;
    const isFromModel = entries[0].kind !== "result";
    const begun = isFromModel && !this.#isOpen ? this.#begin(row) : undefined;
    this.#isOpen = isFromModel;
    this.#latest?.add(entries);
    return begun;
  }

  #takeUsage(row: Json, id = "", counts?: Json): Exchange | undefined {
    const input = countAt(counts, "input_tokens");
    if (!input) return undefined;
    const begun = this.#latest && !this.#latest.usage ? undefined : this.#begin(row);
    const usage = usageOf(withoutCache({
      input,
      cacheRead: countAt(counts, "cached_input_tokens"),
      cacheWrite: countAt(counts, "cache_write_input_tokens"),
      output: countAt(counts, "output_tokens"),
    }));
    Object.assign(this.#latest!, { id, usage, session: this.#session, model: this.#model });
    return begun;
  }

  #begin(row: Json): Exchange {
    this.#latest = Object.assign(new Exchange(timeOf(row), this.#latest), {
      memory: this.#memory,
      followsCompaction: this.#isCompacted,
    });
    [this.#isOpen, this.#isCompacted] = [true, false];
    return this.#latest;
  }
}

/** The message does not name its files, so they are looked for where Codex looks. */
function memoryIn(message: string, home: string): Memory[] {
  const folders = new Set([home]);
  for (let at = INSTRUCTIONS.exec(message)![1]; at && !folders.has(at); at = dirname(at)) {
    folders.add(at);
  }
  const tokens = estimateTokens(message);
  return [...folders].flatMap((folder) => {
    const path = ["AGENTS.override.md", "AGENTS.md"].map((name) => join(folder, name))
      .find((each) => memoryText(each));
    const isLoaded = path && message.includes(memoryText(path).slice(0, OPENING_CHARACTERS));
    return isLoaded ? [{ path, tokens }] : [];
  });
}
