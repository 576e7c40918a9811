import { createHash } from "node:crypto";
import { AGENT_EVENTS, type HookAgent } from "../../hooks/events.ts";
import { shellLine } from "./shell.ts";

/** An entry in the list for one event, in the shape that all three agents take. */
export interface HookGroup {
  matcher?: string;
  hooks: { type: "command"; command: string }[];
}

/** What shortens results: the command hook, a launch's gateway, or the standing one. */
export type Shortener = "hook" | "launch" | "standing";

/** Codex's default, which is part of what it hashes. */
const CODEX_TIMEOUT_S = 600;

/** An agent's `hooks` setting: one group for each event. */
export function hookGroups(
  agent: HookAgent,
  launcher: string,
  shortener: Shortener,
): Record<string, [HookGroup]> {
  const flags = ["--agent", agent, ...shortener === "standing" ? ["--start-gateway"] : []];
  const bindings = AGENT_EVENTS[agent]
    .filter(({ hook }) => hook !== "post-tool" || shortener === "hook");
  return Object.fromEntries(bindings.map(({ event, hook, matcher }) => {
    const command = shellLine(agent, launcher, ["hook", hook, ...flags]);
    return [event, [{ ...matcher && { matcher }, hooks: [{ type: "command", command }] }]];
  }));
}

/** Whether a config's text, or a part of it as JSON, already calls Caveman's hooks. */
export function callsHooks(text = ""): boolean {
  return /caveman(\.cmd)?[\\"']* hook (session-start|prompt|statusline)\b/.test(text);
}

/** Claude Code's statusline command, which shows the user's own first. */
export function statuslineCommand(launcher: string, own?: string): string {
  if (own && callsHooks(own)) return own;
  return shellLine("claude", launcher, ["hook", "statusline", ...own ? ["--then", own] : []]);
}

/** How the keys of Codex's `hooks.state` begin for one file and event. Positions follow. */
export function trustPrefix(source: string, event: string): string {
  return `${source}:${snakeCase(event)}:`;
}

/** The entry of `hooks.state` with which Codex trusts one group of ours, and no other hook. */
export function trustEntry(
  source: string,
  event: string,
  position: number,
  { hooks: [{ command, type }] }: HookGroup,
): [key: string, value: { trusted_hash: string }] {
  const hooks = [{ async: false, command, timeout: CODEX_TIMEOUT_S, type }];
  const hash = createHash("sha256").update(JSON.stringify({ event_name: snakeCase(event), hooks }));
  const key = `${trustPrefix(source, event)}${position}:0`;
  return [key, { trusted_hash: `sha256:${hash.digest("hex")}` }];
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}
