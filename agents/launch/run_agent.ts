import { CavemanError } from "../../engine/errors.ts";
import type { Wiring } from "../builders/builder.ts";
import type { Profile } from "../profile.ts";
import { startProgram } from "./program.ts";
import { passSignals } from "./signals.ts";

/** Runs the agent on this terminal, passes signals on, and resolves to its exit code. */
export async function runAgent(
  profile: Profile,
  { args, env }: Wiring,
  started?: (pid: number) => Promise<void>,
): Promise<number> {
  const child = spawn(profile, { args, env });
  using _signals = passSignals(child);
  await started?.(child.pid);
  return (await child.status).code;
}

function spawn({ executable, title, install }: Profile, options: Deno.CommandOptions) {
  const child = startProgram(executable, options);
  if (child) return child;
  const advice = install ? `Install ${title}: ${install}` : "Check its name, or install it.";
  throw new CavemanError(`${executable} is not on your PATH. ${advice}`);
}
