import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Cli } from "./cli.ts";

const info = await new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).output();
export const DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
const DEAD_END = "http://127.0.0.1:9";

/** A user's machine for launching agents: an empty environment, a new home and a dummy key. */
export class Desk extends Cli {
  readonly project = join(this.dir, "project");
  readonly #bin: string;

  /** The agent is looked for in `bin`, by default the desk's own folder of that name. */
  constructor(bin?: string) {
    super();
    this.#bin = bin ?? join(this.dir, "bin");
    for (const name of ["user", "project", "tmp"]) Deno.mkdirSync(join(this.dir, name));
  }

  override env(extra = {}) {
    return {
      PATH: `${this.#bin}:/usr/bin:/bin`,
      HOME: join(this.dir, "user"),
      TMPDIR: join(this.dir, "tmp"),
      CAVEMAN_HOME: this.home,
      DENO_DIR,
      DENO_NO_UPDATE_CHECK: "1",
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      HTTP_PROXY: DEAD_END,
      HTTPS_PROXY: DEAD_END,
      ...extra,
    };
  }

  /** Runs Caveman in the project. */
  caveman(args: string[], env = {}) {
    return this.run(args, { env, cwd: this.project });
  }

  /** The folders of the launches that have not been cleared away. */
  launches(): string[] {
    const parent = join(this.home, "launches");
    return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
  }
}

/** Waits until something holds, and fails if it never does. */
export async function until(holds: () => unknown): Promise<void> {
  for (let tries = 0; !await holds(); tries++) {
    if (tries === 600) throw new Error(`Gave up waiting for ${holds}`);
    await sleep(100);
  }
}

/** Whether the gateway at this address still takes connections. */
export function isListening(url: string): Promise<boolean> {
  return Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) })
    .then((connection) => (connection.close(), true), () => false);
}
