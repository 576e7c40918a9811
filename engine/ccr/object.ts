import { type Handle, handleOf, loneHandleOf } from "./handle.ts";

/** Every type of object. The list is closed. */
export const OBJECT_TYPES = [
  "FileObservation",
  "SearchResult",
  "CommandResult",
  "TestResult",
  "BuildResult",
  "DiffSnapshot",
  "TaskContract",
  "TaskDecision",
  "ExecutionState",
  "DocumentationExcerpt",
  "BrowserSnapshot",
  "RepositoryMap",
  "EvidenceBundle",
] as const;

/** What an object is. */
export type ObjectType = typeof OBJECT_TYPES[number];

/** Whether an object still holds: `stale` once its file has been seen to differ. */
export type Currentness = "current" | "stale" | "archived";

/** How lately an object was used: within an hour, within a week, or before that. */
export type Lifecycle = "hot" | "warm" | "cold" | "archived";

/** Where an original is filed. */
export interface Filing {
  type: ObjectType;
  /** The project or conversation within which `subject` has its meaning. */
  scope: string;
  /** What it is about: a path, a tool or a title. */
  subject: string;
}

/** An original, filed under a type. */
export interface StoredObject extends Filing {
  /** `ccr_obj_` and 32 hex digits. */
  id: string;
  /** Its content. */
  handle: Handle;
  currentness: Currentness;
  /** When it was last filed, in epoch milliseconds. */
  filedAt: number;
  /** When its content was last stored or retrieved. */
  usedAt: number;
}

/** Which objects to list. The newest come first. */
export interface ObjectFilter {
  id?: string;
  types?: readonly ObjectType[];
  scope?: string;
  currentness?: Currentness;
  /** Defaults to 1,000. */
  limit?: number;
}

export const DEFAULT_LIMIT = 1000;

/** What someone chose to remember. Pruning leaves it until it is archived. */
export const DURABLE_TYPES: readonly ObjectType[] = ["TaskContract", "TaskDecision"];

/** The same content in the same place is the same object. */
export function objectId(filing: Filing, handle: Handle): string {
  return asObjectId(handleOf(identityOf(filing, handle)));
}

/** The same id, by way of {@linkcode loneHandleOf}. */
export async function loneObjectId(filing: Filing, handle: Handle): Promise<string> {
  return asObjectId(await loneHandleOf(identityOf(filing, handle)));
}

function identityOf({ type, scope, subject }: Filing, handle: Handle): string {
  return JSON.stringify([type, scope, subject, handle]);
}

function asObjectId(handle: Handle): string {
  return handle.replace("_", "_obj_");
}
