import { hasMarker, RETRIEVE_TOOL } from "../ccr/marker.ts";
import { isBinary } from "../text.ts";
import { type Call, commandOf, isFileRead, pathOf, type Result, wordsOf } from "./call.ts";
import { isLogPath, type Printed, printedBy, withoutIdleCap } from "./shell.ts";
import { unwrap, type Wrapped } from "./wrapper.ts";

/**
 * What a result is, going by its call:
 * - `read`: a file, from a tool that reads one
 * - `file`: may hold lines that the agent will edit or quote
 * - `search`: the same, but there may be search hits, diffs or listings among them
 * - `log`: a file read, but of a log
 * - `filtered`: output that the agent has narrowed itself
 * - `message`: a person's or a model's words
 * - `output`: anything else
 */
export type Kind = Printed | "read" | "message";

/** Why a result is left alone. */
export type LeaveReason = "retrieved" | "already-a-view" | "excluded" | "binary";

/** A result, with what may be done to it. To tighten is to keep every fact visible. */
export type Classified =
  | { allowance: "leave"; reason: LeaveReason }
  | Wrapped & { allowance: "tighten" | "elide"; kind: Kind; isFramed: boolean };

/** Words in a tool's name which say that it returns the text of files. */
const FILE_TOOL =
  /\b(read|view|open|cat|files?|contents?|grep|glob|ls|list dir\w*|edit|replace|write|patch|diff|symbols?|code|source|notebook|blob|resource)\b/;
const SEARCH_TOOL = /\b(grep|glob|search|find|ls|list)\b/;
const EDIT_TOOL = /\b(edit|replace|write|patch|create file|insert)\b/;
/** Tools and commands that wait for something, and so are repeated to see what is new. */
const POLL = /\b(stdin|output|wait|sleep|watch|poll|status|process|read bash|checks|run view)\b/;
/** Tools that return a running command's output, whatever their names suggest. */
const STREAM_TOOL = /\b(stdin|bash|shell|terminal|process|output)\b/;
/** Tools that return what a person or another model wrote for this one. */
const MESSAGE_TOOL = /\b(agents?|task|skill|ask|question|plan|todo\w*|memory)\b/;
/** Tools whose results have no envelope or boilerplate, so that what looks like one is a file's. */
const BARE_TOOL = /^(bash|run_shell_command|read|read_file|view)$/i;
const CHUNK_ID = /^Chunk ID: |\{"chunk_id":"/;
/** How a range or the matches of an original start. */
const RETRIEVED_PART = /^\d+: /;
/** Arguments with which a read asks for exact lines. */
const RANGE_KEYS = ["offset", "limit", "view_range", "start_line", "end_line"];

/** Decides, once, how far a result may be changed. `exclude` is tried on names and commands. */
export function classify({ call, text }: Result, exclude: readonly RegExp[]): Classified {
  const command = call && commandOf(call);
  const names = [call?.name ?? "", command ?? ""].filter(Boolean);
  const leave = (reason: LeaveReason): Classified => ({ allowance: "leave", reason });
  if (isRetrieval(call)) return leave("retrieved");
  if (exclude.some((pattern) => names.some((name) => pattern.test(name)))) return leave("excluded");
  if (isBinary(text)) return leave("binary");
  if (hasMarker(text)) return leave("already-a-view");
  const isFramed = !call || !BARE_TOOL.test(call.name) || "filePath" in call.input ||
    CHUNK_ID.test(text.slice(0, 200));
  const wrapped = unwrap(text, isFramed);
  if (!call && RETRIEVED_PART.test(wrapped.body)) return leave("retrieved");
  // Without its call a result might be a file, which may be elided only if it is a log.
  const kind = call ? kindOf(call, command && withoutIdleCap(command, wrapped.body)) : "log";
  const allowance = kind === "output" || kind === "log" ? "elide" : "tighten";
  return { allowance, kind, isFramed, ...wrapped };
}

/** A pattern in which `*` stands for anything, matched against a whole name or command. */
export function excludePattern(glob: string): RegExp {
  const [first, ...rest] = glob.split("*").map((part) => RegExp.escape(part));
  // Each inner part keeps its first place. Trying others would let many stars stall a gateway.
  const inner = rest.slice(0, -1).map((part, i) => `(?=(.*?${part}))\\${i + 1}`).join("");
  return new RegExp(`^${first}${inner}${rest.length ? `.*${rest.at(-1)}` : ""}$`, "is");
}

/** Whether a call asks for an original. */
export function isRetrieval(call?: Call): boolean {
  if (!call) return false;
  const { name, input } = call;
  const command = commandOf(call) ?? "";
  // Some agents reach hidden tools through one generic tool, with the real name as an argument.
  const named = [name, input.name, input.tool, input.id];
  return named.some((value) => typeof value === "string" && value.endsWith(RETRIEVE_TOOL)) ||
    command.includes(RETRIEVE_TOOL) || /\btools retrieve\b/.test(command);
}

/** Whether a call changes a file through one of the agent's own tools. */
export function isEdit(call: Call): boolean {
  const words = wordsOf(call);
  const command = commandOf(call);
  if (command?.includes("*** Begin Patch")) return true;
  const hasTarget = pathOf(call) !== undefined || words.includes("patch") ||
    "notebook_path" in call.input;
  return hasTarget && (EDIT_TOOL.test(words) && command !== "view");
}

/** Whether a call looks in on something that is running. */
export function isPoll(call: Call): boolean {
  return POLL.test(commandOf(call)?.replace(/git status|\.output|_/g, " ") ?? wordsOf(call));
}

/** What a call's result is. */
export function kindOf(call: Call, command = commandOf(call)): Kind {
  const words = wordsOf(call);
  const path = pathOf(call);
  if (path !== undefined && (command === undefined || FILE_TOOL.test(words))) {
    const readsAll = isFileRead(call) && !RANGE_KEYS.some((key) => key in call.input);
    if (readsAll && isLogPath(path)) return "log";
    return isFileRead(call) ? "read" : SEARCH_TOOL.test(words) ? "search" : "file";
  }
  if (command !== undefined) return printedBy(command);
  if (STREAM_TOOL.test(words)) return printedBy(String(call.input.chars ?? call.input.input ?? ""));
  if ("pattern" in call.input || /\b(grep|glob|ls|diff)\b/.test(words)) return "search";
  if (FILE_TOOL.test(words)) return "file";
  return MESSAGE_TOOL.test(words) ? "message" : "output";
}
