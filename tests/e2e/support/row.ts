import { join } from "node:path";
import { noisyLog } from "../../support/cli.ts";
import { Desk } from "../../support/desk.ts";
import type { Turn } from "./protocols/protocol.ts";

/** How to drive one agent: the default export of `agents/NAME.ts`. */
export interface Row {
  /** One headless turn, in which the model may run `./serve`. */
  args: string[];
  /** A user with their own upstream and key. Files are named from `user/` or `project/`. */
  user(own: { upstream: string; key: string; desk: Desk }): {
    env?: Record<string, string>;
    files: Record<string, string | object>;
  };
  /** The model's call of the shell tool. */
  shell(command: string): Turn;
  /** The model's call of Caveman's tool. */
  retrieve(input: object): Turn;
}

/** What `./serve` prints. Every agent passes a result of this size on whole. */
export const LOG = noisyLog(450);

/** A desk whose project has `./serve`. */
export function deskWithLog(bin: string): Desk {
  const desk = new Desk(bin);
  desk.write("project/output", LOG);
  Deno.chmodSync(desk.write("project/serve", "#!/bin/sh\ncat output\n"), 0o755);
  return desk;
}

/** Writes the user's files, objects as JSON, and returns each one's path and text. */
export function writeFiles(desk: Desk, files: Record<string, string | object>) {
  return Object.entries(files).map(([name, content]) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return [desk.write(name, text), text];
  });
}

/** Runs an agent in the project, without Caveman. */
export function runPlainly(
  desk: Desk,
  program: string,
  args: string[],
  env = {},
  cwd = desk.project,
) {
  const options = { args, cwd, clearEnv: true, env: desk.env(env) };
  const bin = options.env.PATH.split(":")[0];
  return new Deno.Command(join(bin, program), { ...options, stdin: "null" }).output();
}

/** The first handle in a view. */
export function handleIn(view: string) {
  return /ccr_[0-9a-f]{32}/.exec(view)?.[0];
}
