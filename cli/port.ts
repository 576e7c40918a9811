import { MAX_PORT } from "./setting_table.ts";
import { UsageError } from "./usage_error.ts";

/** The value of `--port`, where 0 takes a free one. */
export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new UsageError(`--port must be a number from 0 to ${MAX_PORT}, not "${text}".`);
}
