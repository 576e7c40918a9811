import assert from "node:assert/strict";
import { Desk } from "../../support/desk.ts";

/** Runs a build step with this machine's own environment, and resolves to all that it printed. */
export async function build(program: string, args: string[], options = {}) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, ...options })
    .output();
  const printed = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  assert.ok(success, printed);
  return printed;
}

/** A desk on which `caveman` is whatever a road gave the user. */
export class Customer extends Desk {
  command: string[] = [];
  variables = {};

  override env(extra = {}) {
    return super.env({ NO_PROXY: "127.0.0.1", NO_COLOR: "1", ...this.variables, ...extra });
  }

  override spawn(args: string[], options = {}) {
    return super.spawn(args, { cwd: this.project, command: this.command, ...options });
  }

  /** Runs a command that must succeed, and resolves to its stdout. */
  async ok(args: string[], options = {}) {
    const { code, stdout, stderr } = await this.run(args, options);
    assert.equal(code, 0, stderr);
    return stdout;
  }
}
