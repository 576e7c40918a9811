import { passSignals } from "../agents/launch/signals.ts";
import { Buffer } from "node:buffer";
import { fstatSync } from "node:fs";
import { startProgram } from "../agents/launch/program.ts";
import { encode } from "../engine/text.ts";
import { commandView } from "../hooks/command_view.ts";
import { loadSettings } from "./settings.ts";
import { openEngine } from "./state.ts";
import { printLine, type Sink, warn, writeAll } from "./terminal.ts";
import { textOf } from "./tools/input.ts";
import { UsageError } from "./usage_error.ts";

const HELP = `Usage: caveman shrink -- CMD [args]

Run a command, print the view of its output, and exit with its code. The original is stored.

Options:
  -h, --help  show this help`;

/** Output is held until the command ends. Past this size it streams through whole instead. */
const MAX_HELD_BYTES = 64 * 1024 ** 2;
/** As a shell reports a missing program. */
const NOT_FOUND = 127;
/** What a stopped command has left in its pipe is read within this time. */
const DRAIN_MS = 200;
const WINDOWS = Deno.build.os === "windows";

/** `caveman shrink`. */
export async function run(words: string[]): Promise<number> {
  if (words[0] === "--help" || words[0] === "-h") return printLine(HELP).then(() => 0);
  const argv = words.slice(words[0] === "--" ? 1 : 0);
  if (!argv[0] || argv[0].startsWith("-")) {
    throw new UsageError("Name a command to run: caveman shrink -- CMD.");
  }
  const settings = await loadSettings();
  const child = start(argv);
  if (!child) {
    warn(`${argv[0]} is not on your PATH. Check its name, or install it.`);
    return NOT_FOUND;
  }

  await using state = openEngine(settings, warn, { project: Deno.cwd() });
  const call = { name: "Bash", input: { command: argv.join(" ") } };
  const shorten = async (bytes: Uint8Array): Promise<Uint8Array> => {
    const text = textOf(bytes);
    const view = text && await commandView(state.engine, { call, text });
    return view ? encode(view.text.endsWith("\n") ? view.text : `${view.text}\n`) : bytes;
  };
  // After a signal, the command's own children may hold its pipes open.
  const { promise: stopped, resolve } = Promise.withResolvers<void>();
  using _signals = passSignals(child, () => child.status.then(() => setTimeout(resolve, DRAIN_MS)));
  const limit = settings.mode === "record" ? 0 : MAX_HELD_BYTES;
  await Promise.all([
    relay(child.stdout, Deno.stdout, { limit, shorten, stopped }),
    relay(child.stderr, Deno.stderr, { limit, shorten, stopped }),
  ]);
  return (await child.status).code;
}

/** If our two streams end in one place, the command gets one pipe for both, which keeps their order. */
function start([program, ...args]: string[]): Deno.ChildProcess | undefined {
  const io = { stdin: "inherit", stdout: "piped", stderr: "piped" } as const;
  const [out, error] = WINDOWS ? [] : [fstatSync(1), fstatSync(2)];
  return out && out.dev === error?.dev && out.ino === error.ino
    ? startProgram("/bin/sh", {
      ...io,
      args: ["-c", 'exec "$@" 2>&1', "caveman", program, ...args],
    })
    : startProgram(program, { ...io, args });
}

async function relay(
  source: ReadableStream<Uint8Array>,
  sink: Sink,
  { limit, shorten, stopped }: {
    limit: number;
    shorten: (bytes: Uint8Array) => Promise<Uint8Array>;
    stopped: Promise<void>;
  },
): Promise<void> {
  const reader = source.getReader();
  stopped.then(() => reader.cancel());
  const held: Uint8Array[] = [];
  let size = 0;
  try {
    for (let chunk; (chunk = (await reader.read()).value);) {
      held.push(chunk);
      size += chunk.length;
      if (size > limit) await writeAll(sink, Buffer.concat(held.splice(0)));
    }
    if (held.length) await writeAll(sink, await shorten(Buffer.concat(held)));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    // Our reader has gone, so the command is to find its own pipe closed.
    await reader.cancel();
  }
}
