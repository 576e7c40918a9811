import { z } from "zod";
import { CavemanError } from "../engine/errors.ts";
import type { Profile } from "./profile.ts";
import { PROFILE } from "./schema.ts";

/** What a profile is checked against, besides the schema. */
export interface Context {
  /** The profile's file, for messages. */
  source: string;
  /** The words after `caveman` that already mean something. */
  taken: readonly string[];
  /** Whether the agent has a builder of its own. */
  hasBuilder: boolean;
}

type Fault = [field: string, message: string];

/** Checks a parsed profile. Throws one line that names each field at fault. */
export function compile(raw: unknown, context: Context): Profile {
  const { data, error } = PROFILE.safeParse(raw);
  const faults = data ? [...conflicts(data, context)] : error!.issues.flatMap(faultsOf);
  if (data && faults.length === 0) return data;
  const list = faults.map(([field, message]) => `${field || "the profile"}: ${message}`);
  throw new CavemanError(`${context.source}: ${list.join("; ")}.`);
}

/** The schema as JSON Schema, for editors. It cannot express the rules on templates and names. */
export function jsonSchema(): object {
  return z.toJSONSchema(PROFILE, { reused: "ref" });
}

function faultsOf(issue: z.core.$ZodIssue): Fault[] {
  const field = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => [[...issue.path, key].join("."), "unknown key"]);
  }
  return [[field, issue.code === "invalid_key" ? issue.issues[0].message : issue.message]];
}

/** The rules that span fields, or need the context. */
function* conflicts(profile: Profile, { taken, hasBuilder }: Context): Generator<Fault> {
  const { name, injection, hooks } = profile;
  if (taken.includes(name)) yield ["name", `caveman ${name} already means something else`];
  if (hasBuilder === (profile.injection_completeness === "declarative")) {
    yield ["injection_completeness", "must be declarative if, and only if, there is no builder"];
  }
  if ((profile.tested_agent_version === null) !== (profile.last_verified_at === null)) {
    yield ["last_verified_at", "must be null if, and only if, tested_agent_version is"];
  }
  if (hooks?.method === "instruction-note" && !hooks.instruction_file) {
    yield ["hooks.instruction_file", "is needed for instruction-note"];
  }
  if (injection.method === "native-extension" && injection.asset !== `${injection.host}.js`) {
    yield ["injection.asset", `must be ${injection.host}.js for this host`];
  }
  if (hasBuilder) return;
  if (injection.method === "config-file" && !injection.flag && !injection.variable) {
    yield ["injection.flag", "either it or injection.variable must tell the agent of the file"];
  }
  const local = JSON.stringify([profile.args, { ...injection, managed: undefined }]);
  if (injection.method !== "native-extension" && !/\{\{cave_(base|proxy)_url/.test(local)) {
    yield ["injection", "must give the agent {{cave_base_url}}"];
  }
}
