import { CavemanError } from "../../engine/errors.ts";
import type { Wiring } from "../builders/builder.ts";
import type { Profile } from "../profile.ts";
import { startProgram } from "./program.ts";

const WINDOWS = Deno.build.os === "windows";
/** A terminal sends these to the agent as well, and a second Ctrl-C would mean "quit". */
const KEYBOARD_SIGNALS: Deno.Signal[] = ["SIGINT", WINDOWS ? "SIGBREAK" : "SIGQUIT"];
const OTHER_SIGNALS: Deno.Signal[] = WINDOWS ? [] : ["SIGTERM", "SIGHUP"];

/** Runs the agent on this terminal, passes signals on, and resolves to its exit code. */
export async function runAgent(
  profile: Profile,
  { args, env }: Wiring,
  started?: (pid: number) => Promise<void>,
): Promise<number> {
  const child = spawn(profile, { args, env });
  const terminal = [Deno.stdin, Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal());
  using listeners = new DisposableStack();
  for (const signal of [...KEYBOARD_SIGNALS, ...OTHER_SIGNALS]) {
    const forward = () => {
      if (terminal && KEYBOARD_SIGNALS.includes(signal)) return;
      try {
        child.kill(signal);
      } catch {
        // It has just ended.
      }
    };
    Deno.addSignalListener(signal, forward);
    listeners.defer(() => Deno.removeSignalListener(signal, forward));
  }
  await started?.(child.pid);
  return (await child.status).code;
}

function spawn({ executable, title, install }: Profile, options: Deno.CommandOptions) {
  const child = startProgram(executable, options);
  if (child) return child;
  const advice = install ? `Install ${title}: ${install}` : "Check its name, or install it.";
  throw new CavemanError(`${executable} is not on your PATH. ${advice}`);
}
