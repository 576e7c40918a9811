import type { Paced } from "../pace.ts";

/** A tool call, as the model made it. */
export interface Call {
  /** The provider's id. It may be missing, or reused. */
  id?: string;
  name: string;
  /** Its arguments. Free-form input is `{ input: text }`. */
  input: Readonly<Record<string, unknown>>;
}

/** What a tool returned. */
export interface Result extends Paced {
  /** Absent when the provider holds the history that has it. */
  call?: Call;
  isError?: boolean;
}

const COMMAND_KEYS = ["command", "cmd", "commands", "script"];
const PATH_KEYS = ["file_path", "filePath", "path", "absolute_path", "target_file", "filename"];

/** The shell command that a call runs. A script that drives the agent's tools counts as one. */
export function commandOf({ name, input }: Call): string | undefined {
  const value = name === "exec" && typeof input.input === "string"
    ? input.input
    : COMMAND_KEYS.map((key) => input[key]).find(Boolean);
  if (Array.isArray(value)) {
    const words = value.map((word) => typeof word === "string" ? word : JSON.stringify(word));
    return words.join(value === input.commands ? "\n" : " ");
  }
  return typeof value === "string" ? value : undefined;
}

/** The file or folder that a call names. */
export function pathOf({ input }: Call): string | undefined {
  return PATH_KEYS.map((key) => input[key]).find((value) => typeof value === "string");
}

/** Whether a call is to a tool that reads one file, and names it. */
export function isFileRead(call: Call): boolean {
  return pathOf(call) !== undefined && /\b(read|view)\b/.test(wordsOf(call));
}

/** The words of a tool's name, in lower case. */
export function wordsOf({ name }: Call): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[\W_]+/g, " ").toLowerCase();
}
