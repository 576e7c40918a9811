// What the plugins have in common. They run inside the agent, on Node or Bun.
import { execFile } from "node:child_process";
import process from "node:process";
import launch from "./launch.js";

/** The retrieve tool's name, description and parameters. There is none with `--off`. */
export const tool = launch.tool;
/** The folder with the skills. */
export const skills = launch.caveman?.skills;

/** The hosts that a gateway on another machine cannot reach. There are none for one on this. */
const unreachable = launch.unreachable && new RegExp(launch.unreachable);

/** Longer than a hook waits for a locked store. Past it, the prompt goes on as it is. */
const HOOK_MS = 15_000;
const MODEL_PATH =
  /(\/chat\/completions|\/responses(\/compact)?|:(streamG|g)enerateContent|:(streamR|r)awPredict|\/converse(-stream)?)$/;
/** Options with which a caller makes its own connection, perhaps with a client certificate. */
const CONNECTION_OPTIONS = ["dispatcher", "proxy", "tls", "unix"];

/** Answers a call of the retrieve tool. A failure's message is meant for the model. */
export function retrieve({ handle, query, lines, page }, signal) {
  // Models fill the options that they do not need with "" and 0.
  const options = Object.entries({ query, lines, page: page || 1 })
    .filter(([, value]) => value).map(([name, value]) => `--${name}=${value}`);
  return caveman(["tools", "retrieve", ...options, "--", `${handle}`], signal);
}

/** What a hook adds to the conversation, or "". It never fails. */
export function hook(event, input) {
  return caveman(["hook", event], AbortSignal.timeout(HOOK_MS), JSON.stringify(input))
    .then((reply) => JSON.parse(reply).hookSpecificOutput.additionalContext).catch(() => "");
}

/**
 * Calls the hooks for an agent that has no event for a session's start. `forPrompt` resolves to
 * what they add to a prompt, mostly "".
 */
export function promptHooks() {
  /** Why each session starts over at its next prompt, or "" if it does not. */
  const sources = new Map();
  return {
    compacted: (session) => void sources.set(session, "compact"),
    async forPrompt(session, cwd, prompt) {
      // The hook tells a session that it has never seen from one that is resumed.
      const source = sources.get(session) ?? "resume";
      sources.set(session, "");
      const input = { session_id: session, cwd, source, prompt };
      const start = source && await hook("session-start", input);
      return [start, await hook("prompt", input)].filter(Boolean).join("\n\n");
    },
  };
}

function caveman(words, signal, input = "") {
  const { command, args, env } = launch.caveman;
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(
      command,
      [...args, ...words],
      { env: { ...process.env, ...env }, signal, windowsHide: true },
      (error, stdout, stderr) =>
        error ? reject(new Error(stderr || error.message)) : resolve(stdout),
    );
    stdin.on("error", () => {}).end(input);
  });
}

/** The retrieve tool as Pi takes it, and OpenClaw too. */
export function piTool() {
  return {
    ...tool,
    label: "Retrieve",
    async execute(_id, input, signal) {
      return { content: [{ type: "text", text: await retrieve(input, signal) }], details: {} };
    },
  };
}

/**
 * Makes `owner.fetch` send model requests through the gateway, which is told where each was going.
 * The agent still sees its provider's own address, so it builds the request that it always does.
 * `connection` holds the options for reaching the gateway, in place of the caller's.
 */
export function routeFetch(owner, connection = {}) {
  const { fetch } = owner;
  const ownOptions = CONNECTION_OPTIONS.filter((name) => !(name in connection));
  owner.fetch = new Proxy(fetch, {
    apply(_, self, [input, init]) {
      const url = webUrl(input?.url ?? input);
      if (!url || !isForModel(url, input, init) || ownOptions.some((name) => init?.[name])) {
        return fetch.call(self, input, init);
      }
      const routed = input.url ? new input.constructor(atGateway(url), input) : atGateway(url);
      return fetch.call(self, routed, { ...init, ...connection });
    },
  });
}

/** The same for WebSockets. The gateway declines them, and the agent falls back to HTTP. */
export function routeWebSockets() {
  globalThis.WebSocket = new Proxy(globalThis.WebSocket, {
    construct(WebSocket, [address, ...rest], target) {
      const url = webUrl(`${address}`.replace(/^ws/, "http"));
      const isModel = url && MODEL_PATH.test(url.pathname);
      const to = isModel ? atGateway(url).replace(/^http/, "ws") : address;
      return Reflect.construct(WebSocket, [to, ...rest], target);
    },
  });
}

/** An address that the gateway could stand in for. Plugins load again, so it may already do so. */
function webUrl(address) {
  const text = `${address}`;
  if (!/^https?:/i.test(text) || !URL.canParse(text) || text.startsWith(launch.gateway)) return;
  const url = new URL(text);
  return url.username || unreachable?.test(url.host) ? undefined : url;
}

function isForModel({ pathname }, input, init) {
  if ((init?.method ?? input.method)?.toUpperCase() !== "POST") return false;
  const headers = new Headers(init?.headers ?? input.headers);
  // An AWS signature covers the host and the body, and the gateway turns web pages away.
  if (headers.get("authorization")?.startsWith("AWS4-") || headers.has("origin")) return false;
  // MCP servers and chat services have a /messages too.
  return MODEL_PATH.test(pathname) ||
    pathname.endsWith("/messages") && headers.has("anthropic-version");
}

function atGateway({ protocol, host, pathname, search }) {
  return `${launch.gateway}/via/${protocol.slice(0, -1)}/${host}${pathname}${search}`;
}
