import type { Compressor } from "./compressor.ts";
import { onFirstUse } from "./first_use.ts";
import { windowsOf } from "./lines.ts";
import { readTraces } from "./stack/frames.ts";

/** Fewer frames leave nothing to fold. */
const MIN_FRAMES = 5;
/** With a smaller share of frames, the text is a log or a report that happens to hold a trace. */
const MIN_FRAME_SHARE = 0.4;

/** Stack traces of any language: messages, throwing frames and the user's frames stay. */
export const stack: Compressor = {
  name: "stack",
  safety: "S4",
  detects({ lines }) {
    const sample = windowsOf(lines).filter((line) => line !== "");
    const frames = readTraces(sample).flatMap(({ frames }) => frames);
    const covered = frames.reduce((sum, { from, to }) => sum + to - from + 1, 0);
    return frames.length >= MIN_FRAMES && covered >= sample.length * MIN_FRAME_SHARE;
  },
  ...onFirstUse(() => import("./stack/compress.ts")),
};
