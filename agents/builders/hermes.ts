import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Env, outerLaunch } from "../launch/environment.ts";
import { hasFlag } from "../profile.ts";
import { isPresentable } from "./base_urls.ts";
import type { Builder } from "./builder.ts";
import { flagValues, readText } from "./reading.ts";
import { readDotenv } from "./user_files.ts";
import { readYaml } from "./yaml_file.ts";

/** The `model` section of Hermes's config. */
interface Model {
  provider?: string;
  base_url?: string;
  api_key?: string;
  api_mode?: string;
}

/** How a provider is routed. One that is not listed has only `model.base_url`. */
interface Provider {
  variable?: string;
  base?: string;
  /** The key that must be set, because Hermes keeps its stored logins from other hosts. */
  key?: string;
}

const PROVIDERS: Readonly<Record<string, Provider>> = {
  "openrouter": {
    variable: "OPENROUTER_BASE_URL",
    base: "https://openrouter.ai/api/v1",
    key: "OPENROUTER_API_KEY",
  },
  "anthropic": { base: "https://api.anthropic.com", key: "ANTHROPIC_API_KEY" },
  "openai-codex": {
    variable: "HERMES_CODEX_BASE_URL",
    base: "https://chatgpt.com/backend-api/codex",
  },
  "nous": { variable: "NOUS_INFERENCE_BASE_URL" },
};
/** Hermes infers the protocol from these hosts, which the gateway's address hides. */
const MODES: Readonly<Record<string, string>> = {
  "api.openai.com": "codex_responses",
  "api.x.ai": "codex_responses",
  "api.anthropic.com": "anthropic_messages",
};

/** Routes Hermes with a managed folder, whose config and `.env` it lays over the user's. */
export const build: Builder = ({ args, env: inherited, userHome }) => {
  if (inherited.HERMES_MANAGED_DIR || existsSync("/etc/hermes")) {
    return { unrouted: "it already has a managed folder, which ours would displace" };
  }
  const home = inherited.HERMES_HOME || join(userHome, ".hermes");
  const active = readText(join(home, "active_profile")).trim() || "default";
  if (active !== "default" || hasFlag(args, "-p", "--profile")) {
    return { unrouted: "it uses one of its own profiles; name that folder in HERMES_HOME instead" };
  }
  const config = readYaml(join(home, "config.yaml"));
  if (!config) return { unrouted: `${join(home, "config.yaml")} cannot be read as YAML` };
  const model = Object(config.model) as Model;
  const env = { ...inherited, ...readDotenv(join(home, ".env")) };
  const name = `${model.provider ?? "auto"}`.trim().toLowerCase();
  if (name === "auto" || (flagValues(args, "--provider").at(-1)?.value ?? name) !== name) {
    return { unrouted: "model.provider in its config does not name the provider in use" };
  }

  const { variable, base, key } = PROVIDERS[name] ?? {};
  // A launch around this one may have left its own gateway in the variable.
  const set = variable && env[variable] && !outerLaunch(env[variable], env) && env[variable];
  const upstream = `${set || model.base_url || base}`;
  if (!isPresentable(upstream)) return { unrouted: `model.base_url names no address for ${name}` };
  if (key && !env[key]) return { unrouted: `its ${name} login needs ${key} behind a gateway` };
  const unrouted = obstacle(name, new URL(upstream), model);
  if (unrouted) return { unrouted };

  return {
    upstreams: name === "anthropic" ? { anthropic: upstream } : {} as Env,
    env,
    wire(offer) {
      // For Anthropic, Hermes ignores a loopback address with any other ending.
      const base_url = name === "anthropic"
        ? new URL(upstream).origin !== base && offer.presented.anthropic || `${offer.url}/anthropic`
        : offer.present(upstream);
      const api_mode = model.api_mode || MODES[new URL(upstream).hostname];
      const variables = { ...offer.exemptions, ...variable && { [variable]: base_url } };
      const lines = Object.entries(variables).map(([name, value]) => `${name}='${value}'\n`);
      return {
        args,
        env: { ...offer.env, HERMES_MANAGED_DIR: offer.folder },
        files: {
          "config.yaml": { model: { base_url, api_mode }, mcp_servers: { caveman: offer.mcp } },
          ".env": lines.join(""),
        },
      };
    },
  };
};

/** What Hermes would do differently if the upstream's host were loopback. */
function obstacle(name: string, { hostname, pathname }: URL, model: Model): string | undefined {
  if (
    name === "anthropic" && !MODES[hostname]?.startsWith(name) && !/\/anthropic\/?$/.test(pathname)
  ) {
    return "it may be ignoring model.base_url, which does not end in /anthropic";
  }
  if (name !== "custom") return;
  if (!model.api_key && !/^(localhost|127\.0\.0\.1|\[::1\])$/.test(hostname)) {
    return "its custom provider needs model.api_key behind a gateway";
  }
  if (MODES[hostname] === "codex_responses") {
    return "its custom provider cannot use the Responses API behind a gateway";
  }
}
