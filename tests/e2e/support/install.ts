import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/cli.ts";

/** The folder with a pinned agent's programs. npm installs them on first use. */
export async function installed(name: string): Promise<string> {
  const cwd = join(ROOT, "tests/e2e/installs", name);
  const pins = Deno.readTextFileSync(join(cwd, "package.json"));
  // Test files run side by side, and only one may install.
  using lock = Deno.openSync(join(cwd, "package.json"));
  await lock.lock(true);
  const stamp = join(cwd, "node_modules/.pins");
  if (!existsSync(stamp) || Deno.readTextFileSync(stamp) !== pins) {
    const install = ["install", "--no-package-lock", "--no-audit", "--no-fund"];
    // An agent's install scripts may need the pinned Node, so that is set up first.
    const steps = "node" in JSON.parse(pins).dependencies
      ? [[...install, "--ignore-scripts"], ["rebuild", "node"], ["rebuild"]]
      : [install];
    for (const args of steps) {
      const { success, stderr } = await new Deno.Command("npm", { args, cwd }).output();
      if (!success) {
        throw new Error(`Could not install ${name}: ${new TextDecoder().decode(stderr)}`);
      }
    }
    Deno.writeTextFileSync(stamp, pins);
  }
  return join(cwd, "node_modules/.bin");
}
