import { homedir } from "node:os";
import { NATIVE_AGENTS, pastStandingGateway, readRecord } from "../agents/native/record.ts";
import { planSetup } from "../agents/native/setup.ts";
import { listenerAt, portTaken } from "../agents/native/standing_gateway.ts";
import type { Draft } from "../agents/native/workspace.ts";
import { CavemanError } from "../engine/errors.ts";
import { loadSettings } from "./settings.ts";
import { printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

/** A string in JSON or TOML, with the sign that follows it if it is a key. */
const STRING = /(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')(?: *[:=])?/g;

/** The options of `caveman setup` that concern a native setup. */
export interface NativeOptions {
  agentNative?: string;
  route?: boolean;
  remove?: boolean;
  dryRun?: boolean;
}

/** `caveman setup --agent-native`. */
export async function setUpNatively(options: NativeOptions): Promise<void> {
  const agent = NATIVE_AGENTS.find((name) => name === options.agentNative);
  if (!agent) throw new UsageError(`Name the agent: --agent-native ${NATIVE_AGENTS.join(" or ")}.`);
  if (options.route && options.remove) {
    throw new UsageError("--remove takes out everything. To stop routing, set up without --route.");
  }
  const { home, port, upstreams, routesOrganisations } = await loadSettings();
  const earlier = readRecord(home, agent)?.route;
  const plan = await planSetup(
    agent,
    home,
    options.remove ? undefined : {
      env: pastStandingGateway(Deno.env.toObject(), home, upstreams),
      cwd: Deno.cwd(),
      userHome: homedir(),
      routesOrganisations,
      gateway: options.route ? `http://127.0.0.1:${port}` : undefined,
    },
  );
  const gateway = (plan.route ?? earlier)?.gateway;
  const listener = gateway && await listenerAt(gateway, home);
  if (plan.route && listener === "other") throw new CavemanError(portTaken(gateway!));

  if (!options.dryRun) plan.apply();
  for (const draft of plan.drafts) {
    await printLine(options.dryRun ? await diffOf(draft) : `${verbFor(draft)} ${draft.path}`);
  }
  if (plan.drafts.length === 0) warn(`Nothing to ${options.remove ? "remove" : "change"}.`);
  plan.remarks.forEach(warn);
  if (options.dryRun) return warn("This was a dry run: nothing was written.");
  if (plan.route) warn(`New sessions go through ${gateway}, which starts when they do.`);
  else if (typeof listener === "object") {
    warn(`The gateway still runs for open sessions, as process ${listener.pid}.`);
  }
}

function verbFor({ before, after }: Draft): string {
  return before === undefined ? "Created" : after === undefined ? "Removed" : "Changed";
}

/**
 * A config may hold secrets. So there are no lines of context, and a line that changes only by a
 * comma or a neighbour does not show the values that stay.
 */
async function diffOf({ path, before = "", after = "" }: Draft): Promise<string> {
  const { createPatch, FILE_HEADERS_ONLY } = await import("diff");
  const options = { context: 0, headerOptions: FILE_HEADERS_ONLY };
  const patch = createPatch(path, before, after, undefined, undefined, options).trimEnd();
  const [removed, added] = [/^-.*/gm, /^\+.*/gm]
    .map((lines) => new Set(patch.match(lines)?.flatMap((line) => line.match(STRING) ?? [])));
  const stays = (text: string) => removed.has(text) && added.has(text) && !/[:=]$/.test(text);
  return patch.replace(STRING, (text) => stays(text) ? '"…"' : text);
}
