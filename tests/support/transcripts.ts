import { join } from "node:path";
import { Desk } from "./desk.ts";

const USAGE = { input: 10, cacheRead: 90_000, cacheWrite: 5000, output: 100 };

/** A user's machine on which no agent is run, and transcripts are written instead. */
export class PlanDesk extends Desk {
  /** Writes lines, objects as JSON, under the user's home. */
  lines(name: string, rows): string {
    const texts = rows.map((row) => typeof row === "string" ? row : JSON.stringify(row));
    return this.write(join("user", name), `${texts.join("\n")}\n`);
  }

  claude(...sessions: ClaudeSession[]) {
    for (const { id, rows } of sessions) this.lines(`.claude/projects/-work/${id}.jsonl`, rows);
    return this;
  }

  codex(...sessions: CodexSession[]) {
    for (const { id, rows } of sessions) this.lines(`.codex/sessions/1/rollout-${id}.jsonl`, rows);
    return this;
  }

  /** The plan, with each agent's part also under its name. */
  async plan(args: string[] = [], env = {}) {
    const plan = await this.json(["plan", ...args], { env });
    return { ...plan, ...Object.fromEntries(plan.agents.map((each) => [each.agent, each])) };
  }
}

/** Lines as Claude Code writes them. `parent` is the line that the next one follows. */
export class ClaudeSession {
  readonly id = crypto.randomUUID();
  rows = [];
  parent = null;
  model = "claude-sonnet-4-5";
  usage = USAGE;
  timestamp = new Date().toISOString();

  row(fields) {
    const { parent: parentUuid, id: sessionId, timestamp } = this;
    this.parent = crypto.randomUUID();
    this.rows.push({ parentUuid, uuid: this.parent, sessionId, timestamp, ...fields });
    return this;
  }

  /** One response, with a line for each block. */
  say(blocks = [{ type: "text", text: "done" }], after = (_block) => {}) {
    const { model, usage: { input, cacheRead, cacheWrite, output } } = this;
    const id = crypto.randomUUID();
    for (const block of blocks) {
      const usage = {
        input_tokens: input,
        cache_read_input_tokens: cacheRead,
        cache_creation_input_tokens: cacheWrite,
        output_tokens: block === blocks.at(-1) ? output : 1,
      };
      const message = { id, role: "assistant", model, content: [block], usage };
      this.row({ type: "assistant", message });
      after(block);
    }
    return this;
  }

  /** One response with calls, each `{ name, input, text }`. A result is its own call's child. */
  run(...calls) {
    const blocks = calls.map(({ name, input }) => {
      return { type: "tool_use", id: crypto.randomUUID(), name, input };
    });
    const lines = [];
    this.say(blocks, () => lines.push(this.parent));
    for (const [i, { text }] of calls.entries()) {
      this.parent = lines[i];
      const content = [{ type: "tool_result", tool_use_id: blocks[i].id, content: text }];
      this.row({ type: "user", message: { role: "user", content } });
    }
    return this;
  }
}

/** Lines as those versions of Codex write them that only keep a running total of usage. */
export class CodexSession {
  readonly id = crypto.randomUUID();
  rows = [];
  total = 0;

  constructor(meta = {}) {
    this.row("session_meta", { id: this.id, ...meta }).row("turn_context", { model: "gpt-5" });
  }

  row(type, payload) {
    this.rows.push({ timestamp: new Date().toISOString(), type, payload });
    return this;
  }

  item(payload) {
    return this.row("response_item", payload);
  }

  prompt(text = "go on") {
    return this.item({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  }

  say() {
    return this.item({ type: "message", role: "assistant", content: [] }).#count();
  }

  run(cmd, output) {
    const call = { call_id: crypto.randomUUID(), name: "exec_command" };
    this.item({ type: "function_call", ...call, arguments: JSON.stringify({ cmd }) });
    return this.item({ type: "function_call_output", call_id: call.call_id, output }).#count();
  }

  /** Codex repeats a count whenever its rate limits change. */
  #count() {
    const info = {
      total_token_usage: { total_tokens: this.total += 100_100 },
      last_token_usage: { input_tokens: 100_000, cached_input_tokens: 90_000, output_tokens: 100 },
    };
    const count = { type: "token_count", info };
    return this.row("event_msg", count).row("event_msg", count);
  }
}
