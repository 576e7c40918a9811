import { anthropicMessages } from "./anthropic_messages.ts";
import type { Protocol } from "./protocol.ts";

/** Every wire format that the gateway reads. Any other request is relayed as it comes. */
export const PROTOCOLS: readonly Protocol[] = [
  anthropicMessages,
];
