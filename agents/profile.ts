import type { z } from "zod";
import type { PROFILE } from "./schema.ts";

/** What Caveman knows about an agent: one JSON file. `schema.ts` describes each field. */
export type Profile = z.infer<typeof PROFILE>;

/** The arguments before `--`, after which nothing is a flag. */
export function optionsOf(args: string[]): string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

/** Whether one of these flags is given, alone or as `FLAG=VALUE`. */
export function hasFlag(args: string[], ...flags: string[]): boolean {
  return optionsOf(args).some((arg) => flags.includes(arg.split("=", 1)[0]));
}

/** Takes a flag out of the arguments. Its last value is the one that counts. */
export function takeFlag(args: string[], flag: string): { value?: string; rest: string[] } {
  const end = optionsOf(args).length;
  const rest: string[] = [];
  let value: string | undefined;
  for (let i = 0; i < args.length; i++) {
    if (i < end && args[i].startsWith(`${flag}=`)) value = args[i].slice(flag.length + 1);
    else if (i + 1 < end && args[i] === flag) value = args[++i];
    else rest.push(args[i]);
  }
  return { value, rest };
}

/** Whether the agent calls no model with these arguments. */
export function isPlain({ plain }: Profile, args: string[]): boolean {
  return !!plain && (plain.commands.includes(args[0]) || hasFlag(args, ...plain.flags));
}
