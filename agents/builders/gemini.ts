import { join } from "node:path";
import { type Env, NETWORK_VARIABLES } from "../launch/environment.ts";
import type { Mirror } from "../launch/mirror.ts";
import { hookGroups } from "../native/hook_config.ts";
import { skillFiles } from "../native/kit.ts";
import { hasFlag } from "../profile.ts";
import type { Builder, Offer, Request, Wiring } from "./builder.ts";
import { type GeminiSetUp, readSetUp, realPath } from "./gemini_settings.ts";
import { isProxied } from "./variables.ts";

/** The variable that holds each login's upstream. */
const BASE_URLS = {
  gemini: "GOOGLE_GEMINI_BASE_URL",
  vertex: "GOOGLE_VERTEX_BASE_URL",
  "code-assist": "CODE_ASSIST_ENDPOINT",
};
/** What a `.env` file can say that decides where requests go. */
const ROUTING = [...Object.values(BASE_URLS), ...NETWORK_VARIABLES, "GOOGLE_GENAI_USE_VERTEXAI"];

const HOME = "home";
const EXTENSION = join(".gemini", "extensions", "caveman-launch");
/** The lowest priority, so that each of the user's own rules beats it. */
const POLICY = `[[rule]]
mcpName = "caveman"
toolName = "caveman_retrieve"
decision = "allow"
priority = 0
`;

/** Routes Gemini CLI by variables, and adds an extension in a mirror of the user's home. */
export const build: Builder = (request) => {
  const setUp = readSetUp(request);
  const env = { ...setUp.dotenv, ...request.env };
  const saved = env.GEMINI_CLI_AUTH_OVERRIDE || setUp.settings.security?.auth?.selectedType;
  const login = saved || loginFrom(env);
  const unrouted = obstacle(request, env, setUp, login);
  if (unrouted) return { unrouted };

  const mirror = mirrorOf(request, setUp);
  return {
    upstreams: upstreamsOf(env),
    env,
    mirror,
    wire(offer) {
      const routing: Env = { ...offer.env, CODE_ASSIST_ENDPOINT: `${offer.url}/code-assist` };
      for (const [name, variable] of Object.entries(BASE_URLS)) {
        routing[variable] = offer.presented[name] ?? routing[variable];
      }
      // With no saved login, Gemini CLI takes this variable itself for a choice of one.
      if (!saved && login === "gemini-api-key") routing.GEMINI_CLI_AUTH_OVERRIDE = login;
      else if (!login) delete routing[BASE_URLS.gemini];
      const tool = mirror && offer.retrieves ? extension(request, setUp, offer) : undefined;
      return {
        args: [...tool?.args ?? [], ...request.args],
        env: { ...offer.exemptions, ...routing },
        files: tool?.files,
      };
    },
  };
};

function loginFrom(env: Env): string | undefined {
  if (env.GOOGLE_GENAI_USE_GCA === "true") return "oauth-personal";
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  if (env.GEMINI_API_KEY) return "gemini-api-key";
}

function upstreamsOf(env: Env): Env {
  const own = Object.entries(BASE_URLS).map(([name, variable]) => [name, env[variable]]);
  // With a key, the path names no location from which the gateway could tell these two hosts.
  const location = env.GOOGLE_CLOUD_LOCATION;
  const regional = /^(us|eu)$/.test(location) &&
    { vertex: `https://aiplatform.${location}.rep.googleapis.com` };
  return { ...regional, ...Object.fromEntries(own.filter(([, url]) => url)) };
}

function obstacle(request: Request, env: Env, setUp: GeminiSetUp, login?: string) {
  const { trusted, settings, project, dotenv } = setUp;
  const sandboxes = [settings, project].map(({ tools }) => tools?.sandbox)
    .map((value) => typeof value === "object" ? value?.enabled : value);
  const sandboxed = env.GEMINI_SANDBOX
    ? !/^(0|false)$/i.test(env.GEMINI_SANDBOX.trim())
    : hasFlag(request.args, "-s", "--sandbox") || sandboxes.some(Boolean);
  if (sandboxed && !env.SANDBOX) return "its sandbox cannot reach the gateway";

  const redirects = ROUTING.some((name) => name in dotenv && !(name in request.env));
  if (!trusted && (redirects || project.policyPaths || project.security?.auth)) {
    return "this folder is not trusted, and trusting it would change the route, login or policies";
  }
  // Given an http:// base URL, Gemini CLI would pass its token requests to the proxy unencrypted.
  if (login === "vertex-ai" && isProxied(env, "HTTPS_PROXY") && !env.GOOGLE_API_KEY) {
    return "Vertex's sign-in does not work through both a proxy and a gateway";
  }
}

/**
 * Links need a privilege on Windows. In the home folder itself, Gemini CLI would take the user's
 * settings, hooks and commands for a project's as well.
 */
function mirrorOf({ cwd }: Request, { home }: GeminiSetUp): Mirror | undefined {
  if (Deno.build.os === "windows" || realPath(home) === cwd) return undefined;
  return {
    of: home,
    at: HOME,
    variable: "GEMINI_CLI_HOME",
    opened: [".gemini", join(".gemini", "extensions")],
    added: [EXTENSION],
    deletable: ["oauth_creds.json", "gemini-credentials.json"].map((name) => join(".gemini", name)),
  };
}

function extension({ args }: Request, { settings }: GeminiSetUp, offer: Offer): Wiring {
  // Any --policy replaces the user's default policies, so they are named again.
  const defaults = settings.policyPaths?.length ? settings.policyPaths : ["~/.gemini/policies"];
  const policies = [
    ...hasFlag(args, "--policy") ? [] : defaults,
    join(offer.folder, "policy.toml"),
  ];
  return {
    args: policies.map((path) => `--policy=${path}`),
    files: {
      "policy.toml": POLICY,
      ...skillFiles(join(HOME, EXTENSION, "skills")),
      [join(HOME, EXTENSION, "hooks", "hooks.json")]: {
        hooks: offer.kit && hookGroups("gemini", offer.kit.launcher, "launch"),
      },
      [join(HOME, EXTENSION, "gemini-extension.json")]: {
        name: "caveman-launch",
        version: "1.0.0",
        mcpServers: { caveman: offer.mcp },
      },
    },
  };
}
