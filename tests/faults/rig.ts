import assert from "node:assert/strict";
import { join } from "node:path";
import { Engine, SqliteStore } from "../../mod.ts";
import { Cli, CLI_ARGS } from "../support/cli.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { mockProvider } from "../support/provider.ts";
import { serviceLog, shell } from "../support/samples.ts";

/** Every process is killed at this age, so that a hang fails its test. */
const MAX_MS = 60_000;
/** Caps on the JavaScript heap, and on all memory that a process can write to (on Linux). */
const MAX_HEAP_MIB = 400, MAX_DATA_KIB = 1536 * 1024;

export const HANDLE = /ccr_[0-9a-f]{32}/;
export const logTurn = (seed) => shell(`./serve ${seed}`, serviceLog(seed));

/** Real Caveman processes on one home, under the caps, in front of a mock provider. */
export class Rig {
  cli = new Cli();
  store = join(this.cli.home, "store.db");
  ledger = join(this.cli.home, "ledger.db");
  #children = [];

  /** The provider echoes each request, unless `answer` is given. */
  constructor(answer = (_, { bytes }) => new Response(bytes)) {
    this.provider = mockProvider(answer);
    Deno.mkdirSync(this.cli.home, { mode: 0o700 });
  }

  /** `before` is shell code that sets further limits. */
  spawn(args, { before = ":" } = {}) {
    const heap = `--v8-flags=--max-old-space-size=${MAX_HEAP_MIB}`;
    const script = `ulimit -d ${MAX_DATA_KIB}; ${before}; exec "$@"`;
    const child = new Deno.Command("/bin/sh", {
      args: ["-c", script, "sh", Deno.execPath(), ...CLI_ARGS.toSpliced(1, 0, heap), ...args],
      cwd: this.cli.dir,
      clearEnv: true,
      env: this.cli.env(),
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    let hasEnded = false;
    const timer = setTimeout(() => child.kill("SIGKILL"), MAX_MS);
    const status = child.status.finally(() => (hasEnded = true, clearTimeout(timer)));
    const stderr = child.stderr.text();
    /** Ends the process, and returns what it wrote to stderr. */
    const stop = async (signal = "SIGTERM") => {
      if (!hasEnded) child.kill(signal);
      await Promise.all([status, child.stdin.close().catch(() => {})]);
      return stderr;
    };
    this.#children.push(stop);
    return { stdin: child.stdin, stdout: child.stdout, status, stderr, stop };
  }

  /** Runs a command to its end. */
  async run(args, input = "", options = {}) {
    const child = this.spawn(args, options);
    const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [stdout, stderr, { code }] = await Promise.all(
      [child.stdout.text(), child.stderr, child.status, fed],
    );
    return { code, stdout, stderr };
  }

  /** Calls MCP tools, each a name and the JSON of its arguments. Returns the answers in order. */
  async mcp(calls, options = {}) {
    const hello = '{"protocolVersion":"2025-06-18","capabilities":{},' +
      '"clientInfo":{"name":"test","version":"0"}}';
    const lines = [
      ["initialize", hello],
      ...calls.map(([name, json]) => [
        "tools/call",
        `{"name":"caveman_${name}","arguments":${json}}`,
      ]),
    ].map(([method, params], id) =>
      `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}\n`
    );
    const { code, stdout, stderr } = await this.run(["mcp"], lines.join(""), options);
    assert.equal(code, 0, stderr);
    const answers = stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
    return calls.map((_, i) => {
      const { result, error } = answers.find(({ id }) => id === i + 1);
      const text = result?.content[0].text ?? error.message;
      return { isError: Boolean(error ?? result.isError), text };
    });
  }

  /** Starts `caveman start`, with every provider at `upstream`. */
  async gateway({ upstream = this.provider.url, ...options } = {}) {
    const upstreams = DIALECTS.flatMap((each) => ["--upstream", `${each.upstream}=${upstream}`]);
    const { stdout, stderr, stop } = this.spawn(["start", "--port", "0", ...upstreams], options);
    const reader = stdout.getReader();
    const url = new TextDecoder().decode((await reader.read()).value).trim();
    await reader.cancel();
    if (!url) throw new Error(await stderr);
    const post = (body, { dialect = DIALECTS[0], ...init } = {}) =>
      fetch(url + dialect.path, { method: "POST", body, ...init });
    return {
      stop,
      post,
      /** Sends a conversation, and returns its results as the provider echoed them. */
      async send(turns) {
        const response = await post(JSON.stringify(DIALECTS[0].request(turns, TOOLS)));
        return DIALECTS[0].results(await response.json());
      },
    };
  }

  /** Asserts that each text is its turn's original, or a view whose handle gives that back. */
  async assertNothingLost(turns, texts) {
    await using engine = new Engine({ store: new SqliteStore(this.store) });
    assert.equal(texts.length, turns.length);
    for (const [i, text] of texts.entries()) {
      const handle = HANDLE.exec(text)?.[0];
      assert((handle ? await engine.retrieve(handle) : text) === turns[i].text);
    }
  }

  /** The files that were set aside as damaged, without their sidecars. */
  setAside() {
    return [...Deno.readDirSync(this.cli.home)].map(({ name }) => name)
      .filter((name) => /\.damaged-\d+$/.test(name));
  }

  async stopAll() {
    await Promise.all(this.#children.splice(0).map((stop) => stop("SIGKILL")));
  }

  async [Symbol.asyncDispose]() {
    await this.stopAll();
    await this.provider[Symbol.asyncDispose]();
    this.cli[Symbol.dispose]();
  }
}
