import type { Compressor } from "./compressor.ts";
import { windowsOf } from "./lines.ts";
import { without } from "./omissions.ts";
import { foldFrames } from "./stack/fold.ts";
import { readTraces } from "./stack/frames.ts";
import { terminal } from "./terminal.ts";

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
  compress: ({ lines }, options) => without(lines, foldFrames(lines, options), options),
  tighten: terminal.tighten,
};
