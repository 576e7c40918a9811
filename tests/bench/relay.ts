import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Cli, CLI_ARGS } from "../support/cli.ts";

const PASSTHROUGH = fileURLToPath(new URL("./passthrough.ts", import.meta.url));
const TICK_MS = 2;

const event = (data: { type: string; [field: string]: unknown }) =>
  `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const DELTA = event({ type: "content_block_delta", delta: { type: "text_delta", text: "Yes" } });
const REPLY = event({ type: "message_start", message: { usage: { input_tokens: 900 } } }) +
  DELTA.repeat(20) + event({ type: "message_delta", usage: { output_tokens: 20 } });

/** A mock provider, which says when a body had arrived and how long it was. */
async function provide(request: Request): Promise<Response> {
  let bytes = 0;
  if (request.headers.has("x-as-text")) bytes = Buffer.byteLength(await request.text());
  else for await (const chunk of request.body!) bytes += chunk.length;
  const headers = {
    "content-type": "text/event-stream",
    "x-arrival": JSON.stringify({ at: performance.now(), bytes }),
  };
  if (!request.headers.has("x-endless")) return new Response(REPLY, { headers });
  let timer: ReturnType<typeof setInterval>;
  const ticks = new ReadableStream({
    start: (stream) =>
      void (timer = setInterval(() => stream.enqueue(Buffer.from(DELTA)), TICK_MS)),
    cancel: () => clearInterval(timer),
  });
  return new Response(ticks, { headers });
}

export type Relay = Awaited<ReturnType<typeof startRelay>>;

/** `caveman start` or the bare pass-through, in a process of its own before a mock provider. */
export async function startRelay(kind: "caveman" | "bare") {
  const opened = new AsyncDisposableStack();
  const cli = opened.use(new Cli());
  const provider = opened.use(
    Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, provide),
  );
  const upstream = `http://127.0.0.1:${provider.addr.port}`;
  const child = new Deno.Command(Deno.execPath(), {
    args: kind === "bare"
      ? ["run", "--no-config", "-N", PASSTHROUGH, upstream]
      : [...CLI_ARGS, "start", "--port", "0", "--upstream", `anthropic=${upstream}`],
    cwd: cli.dir,
    clearEnv: true,
    env: cli.env({ NO_PROXY: "127.0.0.1" }),
    stdout: "piped",
    stderr: "null",
  }).spawn();
  opened.defer(async () => {
    child.kill("SIGKILL");
    await child.status;
  });
  const { value: address } = await child.stdout.getReader().read();
  const url = `${new TextDecoder().decode(address).trim()}/v1/messages`;
  const post = (body: BodyInit, headers = {}) =>
    fetch(url, { method: "POST", body, headers: { "x-api-key": "test", ...headers } });
  const proc = (file: string) => Deno.readTextFileSync(`/proc/${child.pid}/${file}`);

  return {
    /**
     * Sends a request. `delay` is the milliseconds until the provider had it all. With `asText` it
     * leaves as a string and is read as one, as in the replay of recorded sessions.
     */
    async send(pieces: Buffer<ArrayBuffer>[], { asText = false } = {}) {
      const body = pieces.length > 1 ? Buffer.concat(pieces) : pieces[0];
      const text = asText && body.toString(), start = performance.now();
      const response = await (text ? post(text, { "x-as-text": "1" }) : post(body));
      assert.equal(await response.text(), REPLY);
      const { at, bytes } = JSON.parse(response.headers.get("x-arrival")!);
      return { delay: at - start, share: bytes / body.length };
    },
    /** Sends requests. `stall` is another stream's longest silence meanwhile, in milliseconds. */
    async sendBeside(bodies: Buffer<ArrayBuffer>[]) {
      const sizes = bodies.map(({ length }) => length);
      const uploader = new Worker(new URL("./uploader.ts", import.meta.url), { type: "module" });
      const { body } = await post("{}", { "x-endless": "1" });
      let isDone = false, longest = 0, last = performance.now();
      const working = once(uploader, "message").finally(() => isDone = true);
      uploader.postMessage({ url, bodies }, bodies.map(({ buffer }) => buffer));
      for await (const _ of body!) {
        longest = Math.max(longest, -last + (last = performance.now()));
        if (isDone) break;
      }
      const [{ data: arrived }] = await working;
      uploader.terminate();
      return { stall: longest, shares: sizes.map((size, i) => arrived[i] / size) };
    },
    /** Resident memory. This and the next need Linux. */
    megabytes: () => Number(/VmRSS:\s*(\d+)/.exec(proc("status"))![1]) * 1024 / 1e6,
    /** User and system time, which the kernel counts in hundredths of a second. */
    cpuMs: () =>
      proc("stat").split(") ")[1].split(" ").slice(11, 13).reduce((ms, n) => ms + +n * 10, 0),
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
}
