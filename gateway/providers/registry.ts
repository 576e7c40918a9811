import { Buffer } from "node:buffer";

/** What a request shows of where it was going. */
export interface Clues {
  path: string;
  headers: Headers;
  /** The bearer token or API key, or "". */
  key: string;
}

/** A provider that the gateway knows by name. */
export interface Provider {
  name: string;
  /** Absent where the host depends on the user's region or account. */
  base?: string;
  /** What a missing upstream should look like. */
  example?: string;
  /** The protocol whose shape its errors have. */
  errors: string;
  /** How its keys look, if other companies serve the same paths. */
  keys?: RegExp;
  /** Whether a request with no name is this provider's. */
  claims(clues: Clues): boolean;
  /** Whether a request under `/openai` is really this provider's. */
  claimsOpenai?(clues: Clues): boolean;
}

const GOOGLE_VERSION = /^\/v1(alpha|beta)?\//;
const OPENAI_PATH = new RegExp(
  "^(/v1)?/(chat|completions|responses|conversations|embeddings|models|moderations|images|audio|" +
    "videos|files|uploads|batches|vector_stores|containers|fine_tuning|evals|realtime)(/|$)",
);

/** The first to claim a request gets it, so providers with headers of their own come first. */
export const PROVIDERS: readonly Provider[] = [{
  name: "chatgpt",
  base: "https://chatgpt.com/backend-api/codex",
  errors: "openai-responses",
  claims: (clues) => isChatgptLogin(clues) || clues.path.startsWith("/backend-api/codex/"),
  claimsOpenai: isChatgptLogin,
}, {
  name: "azure",
  example: "https://RESOURCE.openai.azure.com",
  errors: "openai-chat",
  claims: isAzure,
  claimsOpenai: isAzure,
}, {
  name: "bedrock",
  example: "https://bedrock-runtime.REGION.amazonaws.com",
  errors: "bedrock-converse",
  claims: (clues) => isAws(clues) || /^\/(model|guardrail|inference-profiles)\b/.test(clues.path),
  claimsOpenai: isAws,
}, {
  name: "code-assist",
  base: "https://cloudcode-pa.googleapis.com",
  errors: "gemini-generatecontent",
  claims: ({ path }) => /^\/v1internal[:/]/.test(path),
}, {
  name: "vertex",
  base: "https://aiplatform.googleapis.com",
  errors: "gemini-generatecontent",
  claims: ({ path }) => /^(\/v1(beta1)?)?\/(projects\/[^/]+\/locations|publishers)\//.test(path),
}, {
  name: "gemini",
  base: "https://generativelanguage.googleapis.com",
  errors: "gemini-generatecontent",
  claims: ({ path, headers }) =>
    headers.has("x-goog-api-key") || /^(\/upload)?\/v1(alpha|beta)\//.test(path) ||
    (GOOGLE_VERSION.test(path) && /:(\w*[gG]enerateContent|countTokens)$/.test(path)),
}, {
  name: "anthropic",
  base: "https://api.anthropic.com",
  errors: "anthropic-messages",
  keys: /^sk-ant-/,
  claims: ({ path, headers, key }) =>
    /^\/(v1\/messages(\/|$)|api\/hello$)/.test(path) || key.startsWith("sk-ant-") ||
    headers.has("anthropic-version") || headers.has("anthropic-beta") ||
    (headers.has("x-api-key") && /^\/v1\/(models|files)\b/.test(path)),
}, {
  name: "openai",
  base: "https://api.openai.com/v1",
  errors: "openai-chat",
  keys: /^sk-(proj|svcacct|admin)-|T3BlbkFJ/,
  // Everyone serves /v1/models, so without a key it says nothing.
  claims: ({ path, key }) => OPENAI_PATH.test(path) && (key !== "" || !path.includes("/models")),
}];

/** The provider of this name, if it is built in. */
export function providerNamed(name: string): Provider | undefined {
  return PROVIDERS.find((provider) => provider.name === name);
}

function isChatgptLogin({ headers }: Clues): boolean {
  return headers.has("chatgpt-account-id");
}

function isAws({ key }: Clues): boolean {
  return /^(AWS4-|ABSK|bedrock-api-key-)/.test(key);
}

function isAzure({ path, headers, key }: Clues): boolean {
  return headers.has("api-key") || path.startsWith("/openai/deployments/") || isEntraToken(key);
}

/** An Entra token is a JWT that Microsoft issued. */
function isEntraToken(key: string): boolean {
  if (!key.startsWith("eyJ")) return false;
  const claims = Buffer.from(key.split(".")[1] ?? "", "base64url").toString();
  return /sts\.windows\.net|login\.microsoftonline\./.test(claims);
}
