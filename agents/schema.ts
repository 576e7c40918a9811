import { z } from "zod";

const TEMPLATE = /\{\{cave_(base_url|proxy_url|api_key|org_id)\}\}/g;
/** What may follow the gateway's address: path segments, then the end or a closing quote. */
const PLAIN_PATH = /^(\/[\w-][\w.-]*)*\/?($|["'])/;

const template = z.string().refine(
  (text) => !/\{\{/.test(text.replace(TEMPLATE, "")),
  "may use only {{cave_base_url}}, {{cave_api_key}}, {{cave_proxy_url}} and {{cave_org_id}}",
).refine(
  (text) => text.split("{{cave_base_url}}").slice(1).every((rest) => PLAIN_PATH.test(rest)),
  "{{cave_base_url}} may be followed only by a plain path, such as /openai/v1",
);

/** Any JSON object, with templates in its strings. */
const content = z.record(z.string(), z.unknown()).superRefine((root, context) => {
  const visit = (value: unknown, path: string[]): void => {
    if (typeof value === "string") {
      for (const { message } of template.safeParse(value).error?.issues ?? []) {
        context.addIssue({ code: "custom", message, path });
      }
    } else for (const [key, item] of Object.entries(value ?? {})) visit(item, [...path, key]);
  };
  visit(root, []);
});

const matching = (pattern: RegExp, expected: string) =>
  z.string().regex(pattern, `must be ${expected}`);
const words = z.array(z.string());
const fileName = matching(/^\w[\w.+-]*$/, "a file's name, with no folder");
const homePath = matching(/^~(\/\.?\w[\w.-]*)+$/, "a path under ~/, with no .. in it");
const flag = matching(/^--?[a-z][a-z-]*$/, "a flag, such as --config");
const configVariable = matching(
  /^[A-Z][A-Z0-9_]*_(CONFIG|SETTINGS)(_CONTENT|_FILE|_PATH)?$/,
  "a variable that ends in _CONFIG or _SETTINGS, perhaps with _CONTENT, _FILE or _PATH",
);
const env = z.record(
  matching(
    /^[A-Z][A-Z0-9_]*_(BASE_URL|API_BASE|API_KEY|AUTH_TOKEN|HOST)$/,
    "a variable that ends in _BASE_URL, _API_BASE, _API_KEY, _AUTH_TOKEN or _HOST",
  ),
  template,
).describe("Variables to set. One that renders empty is left out.");
const asset = z.enum(["opencode.js", "openclaw.js", "pi.js"]);

/** A method's local form. The keys in `managed` replace its own when the gateway is a team's. */
function method<Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) {
  const form = z.strictObject({ env: env.optional(), ...shape });
  return form.extend({ method: z.literal(name), managed: form.partial().optional() });
}

const injection = z.discriminatedUnion("method", [
  method("env", {}),
  method("config-env-content", { variable: configVariable, content }),
  method("config-file", {
    file: fileName,
    content,
    variable: configVariable.optional(),
    flag: flag.optional(),
  }),
  method("native-extension", {
    host: z.enum(["opencode", "openclaw", "pi"]),
    asset,
    flag: z.enum(["-e", "--extension"]),
  }),
], "must be env, config-env-content, config-file or native-extension");

/** The shape of a profile. Only `compile.ts` loads it, and other modules take its type. */
export const PROFILE = z.strictObject({
  $schema: z.string().optional(),
  name: matching(/^[a-z][a-z\d-]*$/, "lower-case letters, digits and hyphens")
    .describe("The word after caveman."),
  title: z.string().min(1).describe("The agent's name in messages."),
  executable: fileName.describe("The program to look for on PATH."),
  install: z.string().optional().describe("The command that installs it."),
  args: z.array(template).optional().describe("Arguments that go before the user's."),
  resume_args: words.optional().describe("What precedes a session's id to resume it."),
  plain: z.strictObject({ flags: words, commands: words }).optional()
    .describe("Flags, and first arguments, with which the agent calls no model."),
  protocol: z.enum(
    ["anthropic-messages", "openai-chat", "openai-responses", "gemini-generatecontent"],
  ).describe("What the agent speaks by default."),
  injection: injection.describe("How the gateway's address reaches the agent."),
  injection_completeness: z.enum(["declarative", "builder-assisted", "code-only"])
    .describe("Whether the profile says all, some or none of what a launch does."),
  retrieval: z.enum(["mcp", "plugin"]).optional()
    .describe("The model's way back to an original. Without one, nothing is left out."),
  hooks: z.strictObject({
    method: z.enum(["replace-output", "instruction-note"]),
    instruction_file: homePath.optional(),
  }).optional().describe("How a command's output is shortened without a gateway."),
  skills: z.strictObject({ folder: homePath }).optional().describe("Where skills are installed."),
  plugin: z.strictObject({ asset }).optional().describe("The plugin that a launch loads."),
  tested_agent_version: z.string().min(1).nullable().describe("Null if it was never run."),
  last_verified_at: z.iso.date("must be a date such as 2027-01-31").nullable(),
}).meta({ title: "Caveman agent profile" });
