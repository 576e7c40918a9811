import { isRouted } from "../hooks/routing.ts";
import { runHook } from "./hook.ts";
import { loadSettings } from "./settings.ts";
import { warn } from "./terminal.ts";

/** `caveman hook post-tool`, the one hook that needs the engine. */
export function run(args: string[]): Promise<number> {
  return runHook(["post-tool", ...args], async (input, { conversations }) => {
    if (isRouted(Deno.env.toObject())) return undefined;
    const settings = await loadSettings();
    if (settings.mode === "record") return undefined;
    const { openEngine } = await import("./state.ts");
    const { onPostTool } = await import("../hooks/post_tool.ts");
    await using state = openEngine(settings, warn, { project: input.cwd, brief: true });
    const updatedToolOutput = await onPostTool(input, state.engine, conversations);
    return updatedToolOutput && { updatedToolOutput };
  });
}
