import { type Env, networkOf, seeThrough } from "../launch/environment.ts";
import { callsHooks, hookGroups, trustEntry } from "../native/hook_config.ts";
import { inlineToml } from "../native/inline_toml.ts";
import type { Kit } from "../native/kit.ts";
import { hasFlag } from "../profile.ts";
import { isShowable } from "./base_urls.ts";
import type { Builder, Offer, Request } from "./builder.ts";
import {
  type CodexConfig,
  codexHome,
  type CodexSetUp,
  CONFIG_FLAGS,
  readSetUp,
} from "./codex_config.ts";
import { flagValues, readText } from "./reading.ts";
import { exemptsGateway, isProxied } from "./variables.ts";

/** Codex sends its first request without a server that is slower. Ours takes a fraction of it. */
export const MCP_START_MS = 5000;
/** Codex cuts the middle out of a longer result, by default at about 12,000. */
const RETRIEVED_TOKENS = 50_000;
/** What makes the retrieve tool visible, pre-approved and uncut. */
export const MCP_OPTIONS = {
  default_tools_approval_mode: "approve",
  // Otherwise the model would have to search for the tool, and call it from a script.
  omit_tools_from: ["deferred", "code_mode"],
  tools: { caveman_retrieve: { output_token_limit: RETRIEVED_TOKENS } },
};
/** The file under which Codex lists the hooks that come by `-c`. */
const FLAG_SOURCE = Deno.build.os === "windows"
  ? "C:\\<session-flags>\\config.toml"
  : "/<session-flags>/config.toml";
/** With these, the model is on this machine already, or another process calls it. */
const UNROUTABLE_FLAGS = ["--oss", "--cloud", "--remote"];

/** Routes Codex with `-c`, under the user's own provider id, by which it files their history. */
export const build: Builder = (request) => {
  const setUp = readSetUp(request);
  if (!setUp) return { unrouted: "one of its config files is not valid TOML" };
  const { config, dotenv } = setUp;
  const env = { ...request.env, ...dotenv };
  const unrouted = obstacle(request.args, env, setUp);
  if (unrouted) return { unrouted };

  const certificates = env.CODEX_CA_CERTIFICATE || env.SSL_CERT_FILE;
  return {
    upstreams: config.openai_base_url && !isCustom(config)
      ? { openai: config.openai_base_url }
      : {} as Env,
    env: certificates ? { ...env, NODE_EXTRA_CA_CERTS: certificates } : env,
    wire(offer) {
      const ours = Object.entries({
        ...routing(config, env, offer),
        ...offer.kit && hooks(request, offer.kit),
        ...offer.retrieves && retrieveTool(config, env, offer),
      })
        .flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]);
      // The later of two values wins.
      const after = flagValues(request.args, ...CONFIG_FLAGS).at(-1)?.end ?? 0;
      return {
        args: request.args.toSpliced(after, 0, ...ours),
        env: { ...offer.exemptions, ...offer.env, CAVEMAN_WRAPPED: "codex" },
      };
    },
  };
};

/** The key that holds the base URL of the user's provider, and its value. */
export function baseUrlOf(config: CodexConfig): { place: string[]; url?: string } {
  const id = config.model_provider ?? "";
  return isCustom(config)
    ? { place: ["model_providers", id, "base_url"], url: config.model_providers?.[id].base_url }
    : { place: ["openai_base_url"], url: config.openai_base_url };
}

function routing(config: CodexConfig, env: Env, offer: Offer): Env {
  const { place, url } = baseUrlOf(config);
  const own = isCustom(config) && url && seeThrough(url, "openai", env);
  // Codex knows Azure by the host in this URL. Without one, the gateway goes by the login.
  const named = offer.presented.openai ?? `${offer.url}/openai`;
  return { [place.join(".")]: own ? offer.present(own) : named };
}

/** None if a native setup has them, or ours would replace those in the user's own `-c`. */
function hooks(request: Request, { launcher }: Kit): Record<string, unknown> {
  const flags = flagValues(request.args, ...CONFIG_FLAGS);
  if (flags.some(({ value }) => /^\s*hooks\b/.test(value))) return {};
  if (callsHooks(readText(codexHome(request), "hooks.json"))) return {};
  const groups = Object.entries(hookGroups("codex", launcher, "launch"));
  const trust = groups.map(([event, [group]]) => trustEntry(FLAG_SOURCE, event, 0, group));
  return { hooks: { ...Object.fromEntries(groups), state: Object.fromEntries(trust) } };
}

function retrieveTool(config: CodexConfig, env: Env, { mcp }: Offer): Record<string, unknown> {
  // A proxy's address may hold a password, so it is passed by name.
  const network = networkOf(mcp.env);
  const isSecret = (name: string) => name in network && /_PROXY$/i.test(name);
  return {
    "mcp_servers.caveman": {
      ...mcp,
      env: Object.fromEntries(Object.entries(mcp.env).filter(([name]) => !isSecret(name))),
      // A server inherits only the variables that it names.
      env_vars: Object.keys(env).filter((name) =>
        /^(CAVE|DENO_|XDG_CACHE_HOME$)/.test(name) || isSecret(name)
      ),
      ...MCP_OPTIONS,
    },
    mcp_optional_startup_grace_ms: config.mcp_optional_startup_grace_ms ?? MCP_START_MS,
  };
}

function isCustom({ model_provider = "openai" }: CodexConfig): boolean {
  return model_provider !== "openai";
}

/** Why Codex cannot be routed with this set-up. */
export function obstacle(args: string[], env: Env, setUp: CodexSetUp): string | undefined {
  const { config, managed, dotenv } = setUp;
  const flag = UNROUTABLE_FLAGS.find((each) => hasFlag(args, each));
  if (flag) return `Caveman cannot route ${flag}`;
  if (args[0] === "app-server" && /^(daemon|proxy)$/.test(args[1])) {
    return "its background server outlasts a launch";
  }

  const id = config.model_provider ?? "openai";
  const fixed = isCustom(config)
    ? managed.model_providers?.[id]?.base_url
    : managed.openai_base_url;
  if (fixed) return "your organisation's config fixes the base URL";
  if (isCustom(config) && !isRoutable(id, config)) {
    return `Caveman cannot route the provider "${id}"`;
  }

  if (isProxied(env) && "NO_PROXY" in dotenv && !exemptsGateway(dotenv.NO_PROXY)) {
    return "NO_PROXY in its .env file lacks 127.0.0.1";
  }
}

/** Built-in providers have no entry, AWS signs the address, and `-c` splits an id at its dots. */
function isRoutable(id: string, { model_providers }: CodexConfig): boolean {
  const provider = model_providers?.[id];
  if (!provider || provider.aws || /^amazon-bedrock|[.=]/.test(id)) return false;
  return !provider.base_url || isShowable(provider.base_url);
}
