import { Buffer } from "node:buffer";
import { EventStreamCodec } from "@smithy/eventstream-codec";

const codec = new EventStreamCodec((bytes) => Buffer.from(bytes).toString(), Buffer.from);

/** One event of a Bedrock stream, framed by AWS's own codec. */
export const awsFrame = (event, payload) =>
  codec.encode({
    headers: {
      ":message-type": { type: "string", value: "event" },
      ":event-type": { type: "string", value: event },
    },
    body: Buffer.from(JSON.stringify(payload)),
  });
