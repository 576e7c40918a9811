import { Buffer } from "node:buffer";
import { Json } from "../json.ts";
import { anthropicMessages } from "./anthropic_messages.ts";
import { modelIn } from "./fields.ts";
import type { Protocol } from "./protocol.ts";

const PATH = /\/model\/(.+)\/invoke(?:-with-response-stream)?$/;
/** Each maker has its own body on these paths. An ARN may hide the maker. */
const MAY_BE_CLAUDE = /anthropic|claude|^arn/;

/** Anthropic Messages through Bedrock's InvokeModel. A stream wraps each event in base64. */
export const anthropicBedrock: Protocol = {
  ...anthropicMessages,
  name: "anthropic-bedrock",
  endpoint: (path) => MAY_BE_CLAUDE.test(PATH.exec(path)?.[1] ?? "") ? "inference" : undefined,
  model: (_, path) => modelIn(path, PATH),
  usage(message) {
    const base64 = message.get("bytes")?.string;
    return anthropicMessages.usage(base64 ? Json.parse(Buffer.from(base64, "base64")) : message);
  },
  error: (_, message) => ({ message }),
};
