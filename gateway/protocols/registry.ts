import { anthropicBedrock } from "./anthropic_bedrock.ts";
import { anthropicMessages } from "./anthropic_messages.ts";
import { anthropicVertex } from "./anthropic_vertex.ts";
import { bedrockConverse } from "./bedrock_converse.ts";
import { geminiGenerateContent } from "./gemini_generatecontent.ts";
import { openaiChat } from "./openai_chat.ts";
import { openaiResponses } from "./openai_responses.ts";
import type { Protocol } from "./protocol.ts";

/** Every wire format that the gateway reads. Any other request is relayed as it comes. */
export const PROTOCOLS: readonly Protocol[] = [
  anthropicMessages,
  anthropicVertex,
  anthropicBedrock,
  openaiChat,
  openaiResponses,
  geminiGenerateContent,
  bedrockConverse,
];

/** The protocol of a request, if the gateway reads it. */
export function protocolOf(method: string, path: string): Protocol | undefined {
  return method === "POST" ? PROTOCOLS.find((each) => each.endpoint(path)) : undefined;
}
