import { pictureOf } from "../../engine/pixel/picture.ts";
import { serviceLog } from "../support/samples.ts";
import { type Benchmark, cpuSeconds } from "./measure.ts";

const MAX_MS = 20;

/** Layout, drawing and encoding of full pages, warm. */
export const pixel: Benchmark = async function* () {
  const text = serviceLog(3, 1200);
  for (const format of ["claude", "gpt", "gemini"] as const) {
    const pages = pictureOf(text, format)!.pages.length;
    const ms = 1000 * await cpuSeconds(() => pictureOf(text, format), 10) / pages;
    yield { cells: { format, "ms a page": ms.toFixed(1) }, met: ms < MAX_MS };
  }
};
