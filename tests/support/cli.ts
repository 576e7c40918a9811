import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Deno's arguments for the CLI, with the permission flags of the `caveman` task. */
export const CLI_ARGS = manifest.tasks.caveman.split(" ").slice(1)
  .flatMap((word) =>
    word === "main.ts" ? ["--config", join(ROOT, "deno.json"), join(ROOT, word)] : word
  );

/** Runs the CLI as a child, in a temporary folder and with a temporary home. */
export class Cli {
  readonly dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "caveman-" }));
  readonly home = join(this.dir, "home");

  /** The child's whole environment: ours, less every Caveman setting. */
  env(extra = {}): Record<string, string> {
    const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !/^CAVE/.test(name));
    return { ...Object.fromEntries(inherited), CAVEMAN_HOME: this.home, ...extra };
  }

  /** Starts the CLI with all three streams piped. */
  spawn(
    args: string[],
    { env = {}, cwd = this.dir, command = [Deno.execPath(), ...CLI_ARGS] } = {},
  ) {
    return new Deno.Command(command[0], {
      args: [...command.slice(1), ...args],
      cwd,
      clearEnv: true,
      env: this.env(env),
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs the CLI to its end. `bytes` is stdout, undecoded. */
  async run(
    args: string[],
    options: { stdin?: string | Uint8Array; env?: object; cwd?: string } = {},
  ) {
    const child = this.spawn(args, options);
    // A command that fails early leaves its input unread.
    const fed = new Blob([(options.stdin ?? "") as BlobPart]).stream().pipeTo(child.stdin)
      .catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr), bytes: stdout };
  }

  /** Runs a report with `--json` and parses it. */
  async json(args: string[], options = {}) {
    const { code, stdout, stderr } = await this.run([...args, "--json"], options);
    if (code !== 0) throw new Error(`caveman ${args.join(" ")} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Writes a file under the temporary folder, and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const path = join(this.dir, name);
    Deno.mkdirSync(join(path, ".."), { recursive: true });
    Deno.writeFileSync(
      path,
      typeof content === "string" ? new TextEncoder().encode(content) : content,
    );
    return path;
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.dir, { recursive: true });
  }
}

/** Asserts that a run failed with this code, one line on stderr and nothing on stdout. */
export function assertOneLine(
  run: { code: number; stdout: string; stderr: string },
  code: number,
  says: RegExp,
) {
  assert.match(run.stderr, /^caveman: [^\n]+\n$/);
  assert.match(run.stderr, says);
  assert.deepEqual([run.code, run.stdout], [code, ""]);
}

/** A log of like lines, with one odd error in the middle. */
export function noisyLog(lines = 400): string {
  return Array.from({ length: lines }, (_, i) => {
    const time = new Date(Date.UTC(2026, 0, 1) + i * 1000).toISOString();
    return i === Math.floor(lines / 2)
      ? `${time} ERROR checksum mismatch in shard 7\n`
      : `${time} INFO served /items/${i} in ${10 + i % 30} ms\n`;
  }).join("");
}
