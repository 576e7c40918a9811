import type { Call } from "../engine/results/call.ts";

/** What an agent tells a hook. */
export interface HookInput {
  /** The agent's id for the conversation. */
  session?: string;
  cwd?: string;
  /** Why a session starts: `startup`, `resume`, `clear` or `compact`. */
  source?: string;
  prompt?: string;
  call?: Call;
  response?: Record<string, unknown>;
}

/** Agents cut output at some 30 KB and no model takes a prompt this large. */
const MAX_BYTES = 16 * 1024 ** 2;
/** An agent writes its input at once, so after this much silence no more is coming. */
const SILENCE_MS = 2000;
const CHUNK_BYTES = 64 * 1024;

/** Reads until the text is whole JSON, since an agent may keep the pipe open. */
export async function readHookText(
  stdin: { read(buffer: Uint8Array): Promise<number | null> },
): Promise<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(CHUNK_BYTES);
  let text = "";
  for (let size = 0; size < MAX_BYTES;) {
    const silence = Promise.withResolvers<null>();
    const timer = setTimeout(silence.resolve, SILENCE_MS, null);
    const count = await Promise.race([stdin.read(buffer), silence.promise]);
    clearTimeout(timer);
    if (count === null) break;
    size += count;
    const chunk = decoder.decode(buffer.subarray(0, count), { stream: true });
    text += chunk;
    if (chunk.trimEnd().endsWith("}") && parseObject(text)) break;
  }
  return text;
}

/** The fields that hooks use, or nothing if the text is not a JSON object. */
export function parseHookInput(text: string): HookInput | undefined {
  const json = parseObject(text);
  if (!json) return undefined;
  const name = asText(json.tool_name), input = asObject(json.tool_input);
  return {
    session: asText(json.session_id),
    cwd: asText(json.cwd),
    source: asText(json.source),
    prompt: asText(json.prompt),
    call: name && input ? { name, input } : undefined,
    response: asObject(json.tool_response),
  };
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return asObject(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function asText(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

function asObject(value: unknown): Record<string, unknown> | undefined {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? value as Record<string, unknown> : undefined;
}
