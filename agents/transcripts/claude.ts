import { join } from "node:path";
import { estimateTokens } from "../../engine/tokens.ts";
import type { Json } from "../../gateway/json.ts";
import { anthropicMessages } from "../../gateway/protocols/anthropic_messages.ts";
import { itemsAt, typeOf } from "../../gateway/protocols/fields.ts";
import { claudePaths } from "../builders/claude_settings.ts";
import { entriesIn, Exchange, type Format, type Memory, timeOf, usageOf } from "./transcript.ts";

/** The model of a message that Claude Code made up itself, such as an error. */
const NO_MODEL = "<synthetic>";

/**
 * Claude Code. Each line names its parent, so a rewind is a branch. A subagent has its own file,
 * and a fork starts with a copy. A response takes a line for each block, each with its usage.
 */
export const claude: Format = {
  agent: "claude",
  title: "Claude Code",
  folders: (place) => [join(claudePaths(place).folder, "projects")],
  open() {
    const tree = new Tree();
    return (row) => tree.take(row);
  },
};

class Tree {
  /** For each line since the last compaction, the exchange that it belongs to or follows. */
  readonly #byLine = new Map<string, Exchange | undefined>();
  readonly #byMessage = new Map<string, Exchange>();
  #latest?: Exchange;
  #memory: Memory[] = [];
  #isCompacted = false;

  take(row: Json): Exchange | undefined {
    const line = row.get("uuid")?.string, parent = row.get("parentUuid")?.string;
    if (!line || this.#byLine.has(line)) return undefined;
    if (row.get("subtype")?.string?.endsWith("compact_boundary")) {
      this.#byLine.clear();
      this.#byMessage.clear();
      [this.#latest, this.#isCompacted] = [undefined, true];
    }
    // A parent that is missing was most likely the line before, and malformed.
    const above = !parent
      ? undefined
      : this.#byLine.has(parent)
      ? this.#byLine.get(parent)
      : this.#latest;
    const message = row.get("message"), attachment = row.get("attachment");
    if (typeOf(attachment) === "instructions") this.#memory = memoryIn(attachment);

    const isResponse = typeOf(row) === "assistant" && message?.get("model")?.string !== NO_MODEL;
    const id = message?.get("id")?.string ?? line;
    const begun = isResponse && !this.#byMessage.has(id) ? this.#begin(row, id, above) : undefined;
    const exchange = isResponse ? this.#byMessage.get(id)! : above;
    this.#byLine.set(line, exchange);
    if (message) exchange?.add(entriesIn(anthropicMessages, "messages", message));
    // Only a response's last line has its whole output.
    if (isResponse) exchange!.usage = usageOf(anthropicMessages.usage(row)) ?? exchange!.usage;
    return begun;
  }

  #begin(row: Json, id: string, previous?: Exchange): Exchange {
    this.#latest = Object.assign(new Exchange(timeOf(row), previous), {
      id,
      // A fork's copy names the session that made the request.
      session: row.get("requestSessionId")?.string ?? row.get("sessionId")?.string ?? "",
      model: row.get("message")?.get("model")?.string ?? "",
      memory: this.#memory,
      followsCompaction: this.#isCompacted,
    });
    this.#isCompacted = false;
    this.#byMessage.set(id, this.#latest);
    return this.#latest;
  }
}

function memoryIn(attachment?: Json): Memory[] {
  return itemsAt(attachment, "files").map((file) => ({
    path: file.get("path")?.string ?? "",
    tokens: estimateTokens(file.get("content")?.string ?? ""),
  }));
}
