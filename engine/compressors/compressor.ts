import type { SafetyClass } from "../safety.ts";

/** A text as a terminal would show it: no byte-order mark, escape codes or carriage returns. */
export interface Input {
  /** `lines`, joined by newlines. */
  text: string;
  /** One entry for each line of the original. A final newline adds none. */
  lines: readonly string[];
  /** Whether text was drawn over, as by a progress bar, so that `lines` lacks some of it. */
  overwritten: boolean;
}

/** Whole lines that a view leaves out. */
export interface Gap {
  /** Index in `Input.lines` of the first line left out. */
  from: number;
  /** Index of the last line left out. */
  to: number;
  /** What they hold, as facts: `1,840 × "GET /api/* 200", ms 3-48`. */
  holds: string;
}

/** One line or more of a view: text to show, or a gap. */
export type Part = string | Gap;

/** What a compressor is told besides its input. */
export interface CompressorOptions {
  /** Words whose matches must stay visible. */
  query?: string;
  /**
   * An agent is about to act on the view, and nobody asked for a summary: keep every name, every
   * body of prose, and whatever else it may have run the command to read.
   */
  forAgent?: boolean;
}

/** A pure, deterministic way to shorten one shape of text. The engine stores, marks and falls back. */
export interface Compressor {
  name: string;
  safety: SafetyClass;
  /** `compress` only re-encodes: every fact stays visible. */
  losslessToModel?: boolean;
  /** Agents edit or quote this shape, so the gateway and hooks never call `compress` on it. */
  quotable?: boolean;
  /** Whether the input has this shape. Looks at a bounded sample where it can. */
  detects(input: Input): boolean;
  /**
   * The view, which may leave things out if it says so in place. `undefined` declines.
   * Only a compressor that must first load its code or a parser returns a promise.
   */
  compress(
    input: Input,
    options: CompressorOptions,
  ): Part[] | undefined | Promise<Part[] | undefined>;
  /** A denser layout in which every word and fact stays visible. `undefined` declines. */
  tighten?(input: Input): string[] | undefined | Promise<string[] | undefined>;
}
