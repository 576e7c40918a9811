/** What Caveman knows about an agent: one JSON file in `profiles/`. */
export interface Profile {
  /** The word after `caveman`. */
  name: string;
  /** The agent's name in messages. */
  title: string;
  executable: string;
  /** The command that installs it. */
  install: string;
  /** Templates that go before the user's arguments. */
  args: string[];
  /** What precedes a session's id to resume it. */
  resume_args?: string[];
  /** Flags, and first arguments, with which the agent calls no model and so needs no gateway. */
  plain: { flags: string[]; commands: string[] };
  protocol: string;
  /** How the gateway's address reaches the agent, and the templates of the variables that hold it. */
  injection: { method: string; env: Record<string, string> };
  injection_completeness: string;
  tested_agent_version: string;
  last_verified_at: string;
}

/** Fills in a profile's templates. */
export function render(profile: Profile, baseUrl: string) {
  const fill = (template: string) => template.replaceAll("{{cave_base_url}}", () => baseUrl);
  const variables = Object.entries(profile.injection.env).map(([name, text]) => [name, fill(text)]);
  return {
    args: profile.args.map(fill),
    env: Object.fromEntries(variables) as Record<string, string>,
  };
}

/** The arguments before `--`, after which nothing is a flag. */
export function optionsOf(args: string[]): string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

/** Whether one of these flags is given, alone or as `FLAG=VALUE`. */
export function hasFlag(args: string[], ...flags: string[]): boolean {
  return optionsOf(args).some((arg) => flags.includes(arg.split("=", 1)[0]));
}

/** Whether the agent calls no model with these arguments. */
export function isPlain({ plain }: Profile, args: string[]): boolean {
  return plain.commands.includes(args[0]) || hasFlag(args, ...plain.flags);
}
