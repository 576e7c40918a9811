import { viaUrl } from "../../gateway/providers/via.ts";
import { type Env, exemptLoopback } from "../launch/environment.ts";
import { hasFlag } from "../profile.ts";
import { isPresentable } from "./base_urls.ts";
import type { Builder, Offer } from "./builder.ts";
import { type CodexConfig, type CodexSetUp, CONFIG_FLAGS, readSetUp } from "./codex_config.ts";
import { flagValues } from "./reading.ts";

/** Codex sends its first request without a server that is slower. Ours takes a fraction of it. */
const MCP_START_MS = 5000;
/** Codex cuts the middle out of a longer result, by default at about 12,000. */
const RETRIEVED_TOKENS = 50_000;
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
        ...routing(config, offer),
        ...offer.retrieves && retrieveTool(config, env, offer),
      })
        .flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]);
      // The later of two values wins.
      const after = flagValues(request.args, ...CONFIG_FLAGS).at(-1)?.end ?? 0;
      return {
        args: request.args.toSpliced(after, 0, ...ours),
        env: { ...exemptLoopback(env), ...offer.env },
      };
    },
  };
};

function routing(config: CodexConfig, { url }: Offer): Env {
  const id = config.model_provider ?? "";
  const key = isCustom(config) ? `model_providers.${id}.base_url` : "openai_base_url";
  const own = isCustom(config) && config.model_providers?.[id].base_url;
  // Codex knows Azure by the host in this URL. Without one, the gateway goes by the login.
  return { [key]: own ? viaUrl(url, own) : `${url}/openai` };
}

function retrieveTool(config: CodexConfig, env: Env, { mcp }: Offer): Record<string, unknown> {
  return {
    "mcp_servers.caveman": {
      ...mcp,
      // A server inherits only the variables that it names.
      env_vars: Object.keys(env).filter((name) => /^(CAVE|DENO_|XDG_CACHE_HOME$)/.test(name)),
      default_tools_approval_mode: "approve",
      // Otherwise the model would have to search for the tool, and call it from a script.
      omit_tools_from: ["deferred", "code_mode"],
      tools: { caveman_retrieve: { output_token_limit: RETRIEVED_TOKENS } },
    },
    mcp_optional_startup_grace_ms: config.mcp_optional_startup_grace_ms ?? MCP_START_MS,
  };
}

function isCustom({ model_provider = "openai" }: CodexConfig): boolean {
  return model_provider !== "openai";
}

function obstacle(args: string[], env: Env, setUp: CodexSetUp): string | undefined {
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

  const exempt = dotenv.NO_PROXY;
  const isProxied = ["HTTP_PROXY", "ALL_PROXY"].some((key) => env[key] || env[key.toLowerCase()]);
  if (isProxied && exempt !== undefined && !/^\*$|127\.0\.0\.[01]/.test(exempt)) {
    return "NO_PROXY in its .env file lacks 127.0.0.1";
  }
}

/** Built-in providers have no entry, AWS signs the address, and `-c` splits an id at its dots. */
function isRoutable(id: string, { model_providers }: CodexConfig): boolean {
  const provider = model_providers?.[id];
  if (!provider || provider.aws || /^amazon-bedrock|[.=]/.test(id)) return false;
  const url = provider.base_url;
  // Other users can read a process's arguments, so no URL with a secret goes there.
  return !url || (isPresentable(url) && !url.includes("?"));
}

/** An inline TOML value. JSON's strings, numbers and lists of them are TOML already. */
function toml(value: unknown): string {
  if (value?.constructor !== Object) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key}=${toml(item)}`).join(",")}}`;
}
