import { win32 } from "node:path";
import { CavemanError } from "../../engine/errors.ts";
import type { Invocation } from "../self.ts";
import type { Env } from "./environment.ts";

/** What finding a program needs from the machine. */
export interface Machine {
  env: Env;
  isFile(path: string): boolean;
  readText(path: string): string;
}

/** The kinds of file that start without a file association, in Windows's own order. */
const RUNNABLE = [".com", ".exe", ".bat", ".cmd"];
/** The last line of a shim from npm or pnpm: its target, relative to the shim, then `%*`. */
const SHIM_TARGET = /(^|"%_prog%"|\bnode(?:\.exe")?) *"%(?:dp0%|~dp0)\\([^"%]+)" +%\*\s*$/m;

/**
 * How Windows starts a program so that its arguments arrive intact, or `undefined` if it is not
 * installed. As in PowerShell, the working folder is not searched.
 */
export function windowsInvocation(
  { command, args }: Invocation,
  machine: Machine,
): Invocation & { windowsRawArguments?: boolean } | undefined {
  const path = locate(command, machine);
  if (!path || !/\.(bat|cmd)$/i.test(path)) return path ? { command: path, args } : undefined;

  // A shim's target is started directly, which keeps cmd.exe away from the arguments.
  const script = machine.readText(path);
  const [, runner, relative] = SHIM_TARGET.exec(script) ?? [];
  const beside = (name: string) => win32.join(path, "..", name);
  if (relative?.endsWith(".exe")) return { command: beside(relative), args };
  const node = runner && /node\.exe/.test(script) && !/NODE_PATH/.test(script) &&
    (locate(beside("node.exe"), machine) ?? locate("node.exe", machine));
  if (node) return { command: node, args: [beside(relative), ...args] };

  if (args.some((arg) => /[\r\n]/.test(arg))) {
    throw new CavemanError(`${path} cannot take an argument with a line break. Use stdin for it.`);
  }
  return {
    command: variable("COMSPEC", machine) ?? "cmd.exe",
    args: ["/d", "/e:on", "/v:off", "/s", "/c", `"${[path, ...args].map(quote).join(" ")}"`],
    windowsRawArguments: true,
  };
}

function locate(name: string, machine: Machine): string | undefined {
  const listed = variable("PATHEXT", machine)?.toLowerCase().split(";") ?? RUNNABLE;
  const endings = RUNNABLE.includes(win32.extname(name).toLowerCase())
    ? [""]
    : listed.filter((ending) => RUNNABLE.includes(ending));
  const folders = variable("PATH", machine)?.replaceAll('"', "").split(";").filter(Boolean) ?? [];
  const stems = /[\\/]/.test(name) ? [name] : folders.map((folder) => win32.join(folder, name));
  return stems.flatMap((stem) => endings.map((ending) => stem + ending)).find(machine.isFile);
}

function variable(name: string, { env }: Machine): string | undefined {
  return Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

/** Quotes keep `&` and its like plain. An empty slice of `%cd%` after each `%` stops expansion. */
function quote(arg: string): string {
  // Backslashes are special only before a quote, the closing one included.
  const escaped = `${arg}"`.replace(/(?<!\\)(\\*)"/g, '$1$1""').slice(0, -2);
  return `"${escaped.replaceAll("%", "%%cd:~,%")}"`;
}
