import { join } from "node:path";
import { type Env, exemptLoopback, NETWORK_VARIABLES } from "../launch/environment.ts";
import { hasFlag } from "../profile.ts";
import type { Builder } from "./builder.ts";
import { type Layers, readLayers, takeFlag } from "./claude_settings.ts";

const BASE_URL = "ANTHROPIC_BASE_URL";
const RETRIEVE_TOOL = "mcp__caveman__caveman_retrieve";
const BACKGROUND_FLAGS = ["--bg", "--background"];
/** Switches that select a provider with an address and a signature of its own. */
const OTHER_PROVIDERS = [
  "BEDROCK",
  "VERTEX",
  "FOUNDRY",
  "MANTLE",
  "ANTHROPIC_AWS",
  "ANTHROPIC_GOOGLE_CLOUD",
  "GATEWAY",
].map((name) => `CLAUDE_CODE_USE_${name}`);
/** Ways to connect that the gateway cannot take over. */
const OTHER_TRANSPORTS = ["CLAUDE_CODE_CLIENT_CERT", "ANTHROPIC_UNIX_SOCKET"];

/**
 * Routes Claude Code with `--settings`, which beats the user's files. The process environment
 * stays as it is, because Claude Code's background service would keep it for later launches.
 */
export const build: Builder = (request) => {
  const layers = readLayers(request);
  const { user, project, flag, managed } = layers;
  const env = { ...request.env, ...user, ...project, ...flag.env, ...managed };
  const unrouted = obstacle(request.args, env, layers);
  if (unrouted) return { unrouted };

  return {
    upstreams: env[BASE_URL] ? { anthropic: env[BASE_URL] } : {} as Env,
    env,
    background: hasFlag(request.args, ...BACKGROUND_FLAGS),
    afterwards: { "settings.json": flag },
    wire: (offer) => ({
      // Without the `=`, a flag that takes a list would swallow the prompt.
      args: [
        `--settings=${join(offer.folder, "settings.json")}`,
        `--mcp-config=${join(offer.folder, "mcp.json")}`,
        ...takeFlag(request.args, "--settings").rest,
      ],
      files: {
        // Only the last --settings counts, so ours carries the user's.
        "settings.json": {
          ...flag,
          env: { ...flag.env, ...exemptLoopback(env), ...offer.env },
          permissions: {
            ...flag.permissions,
            allow: [flag.permissions?.allow ?? [], RETRIEVE_TOOL].flat(),
          },
        },
        "mcp.json": { mcpServers: { caveman: { ...offer.mcp, alwaysLoad: true } } },
      },
    }),
  };
};

function obstacle(args: string[], env: Env, layers: Layers): string | undefined {
  const other = OTHER_PROVIDERS.find((name) => /^(1|true|yes|on)$/i.test(`${env[name]}`.trim())) ??
    OTHER_TRANSPORTS.find((name) => env[name]);
  if (other) return `${other} is set, and Caveman cannot route such a set-up`;
  if (BASE_URL in layers.managed) return `your organisation's settings fix ${BASE_URL}`;
  if (!layers.trusted && [BASE_URL, ...NETWORK_VARIABLES].some((name) => name in layers.project)) {
    return "this folder's settings redirect traffic, and you have not trusted it yet";
  }
  if (hasFlag(args, "--remote-control")) return "Remote Control does not work through a gateway";
  if (hasFlag(args, "--safe-mode") && hasFlag(args, ...BACKGROUND_FLAGS)) {
    return "a background session in safe mode cannot keep a gateway running";
  }
}
