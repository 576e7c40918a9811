import { Buffer } from "node:buffer";
import { RETRIEVE_TOOL } from "../../engine/ccr/marker.ts";
import { fixture, FIXTURES } from "../engine/compressors/views.ts";
import { serviceLog, shell, sourceLines } from "../support/samples.ts";

type Result = { name: string; input: object; text: string };

const OUTPUTS = FIXTURES.map((name) => fixture(name));

function read(file: string, functions: number): Result {
  const text = sourceLines(file, functions).map((line, i) => `${i + 1}\t${line}`).join("\n");
  return { name: "Read", input: { file_path: `/project/src/${file}.ts` }, text };
}

/**
 * A session's nth result. Of every ten, three read a new file, one reads a file again, one is a
 * log, one is a real program's output and four are short. They average 3 KB.
 */
export function resultOf(seed: number, n: number): Result {
  const file = (at: number) => read(`part${seed}x${at}y`, 4 + at * 7 % 23);
  if (n % 10 < 3) return file(n);
  if (n % 10 === 4) return file(n - 3);
  if (n % 10 === 6) return shell(`./serve ${n}`, serviceLog(1 + seed + n, 60));
  if (n % 10 === 8) return shell(`./task ${n}`, OUTPUTS[(seed + (n - 8) / 10) % OUTPUTS.length]);
  return shell(`git commit -m "Step ${n}"`, `[main ${seed}a${n}] Step ${n}\n 2 files changed`);
}

/** A generated conversation with Claude, which grows by turns. */
export class Session {
  readonly #pieces: Buffer<ArrayBuffer>[] = [];
  #calls = 0;
  bytes = 0;

  constructor(private readonly seed: number) {
    const tools = [{ name: `mcp__caveman__${RETRIEVE_TOOL}`, input_schema: { type: "object" } }];
    const messages = [{ role: "user", content: `Do task ${seed}.` }];
    const request = { model: "claude-sonnet-5", max_tokens: 4096, stream: true, tools, messages };
    this.#add(JSON.stringify(request).slice(0, -"]}".length));
  }

  /** Adds a turn of `calls` calls, and returns the pieces of the request that follows it. */
  turn(calls = 1, resultAt = resultOf): Buffer<ArrayBuffer>[] {
    const uses = [], results = [];
    for (const end = this.#calls + calls; this.#calls < end; this.#calls++) {
      const { name, input, text } = resultAt(this.seed, this.#calls);
      const id = `toolu_${this.seed}_${this.#calls}`;
      uses.push({ type: "tool_use", id, name, input });
      results.push({ type: "tool_result", tool_use_id: id, content: text });
    }
    const said = { type: "text", text: "That is as I expected — so on to the next step." };
    const turn = [
      { role: "assistant", content: [said, ...uses] },
      { role: "user", content: results },
    ];
    this.#add(`,${JSON.stringify(turn).slice(1, -1)}`);
    return [...this.#pieces, Buffer.from("]}")];
  }

  /** The requests that take it to `bytes` quickly, with many calls a turn. */
  growTo(bytes: number): Buffer<ArrayBuffer>[][] {
    const requests = [];
    while (this.bytes < bytes) requests.push(this.turn(10));
    return requests;
  }

  #add(json: string) {
    this.bytes += this.#pieces[this.#pieces.push(Buffer.from(json)) - 1].length;
  }
}
