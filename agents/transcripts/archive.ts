import type { Buffer } from "node:buffer";
import { basename } from "node:path";
import { Json } from "../../gateway/json.ts";
import { linesOf, type TranscriptFile, transcriptsIn } from "./files.ts";
import type { Exchange, Format, Place } from "./transcript.ts";

const BOM_BYTES = 3, BOM_START = 0xef;

/** One agent's transcripts. They are only ever read. */
export class Archive {
  /** Oldest first, so that a request is met in its own session before any fork's copy. */
  readonly files: TranscriptFile[];
  malformedLines = 0;
  unreadableFiles = 0;

  constructor(readonly format: Format, private readonly place: Place) {
    this.files = format.folders(place)
      .flatMap((folder) => [...transcriptsIn(folder, () => this.unreadableFiles++)])
      .sort((a, b) => a.created - b.created || a.path.localeCompare(b.path));
  }

  /** A transcript's exchanges, each once its usage is known. `onRead` hears its bytes so far. */
  async *exchanges(path: string, onRead: (bytes: number) => void): AsyncIterable<Exchange> {
    const read = this.format.open(this.place);
    let latest: Exchange | undefined, bytes = 0;
    for await (const { row, isOwn } of this.#rows([path])) {
      if (isOwn) onRead(bytes += row.end);
      try {
        const begun = read(row);
        if (begun && latest) yield latest;
        latest = begun ?? latest;
      } catch {
        if (isOwn) this.malformedLines++;
      }
    }
    if (latest) yield latest;
  }

  /** The lines of the first of `paths`, after those that it continues. The others continue it. */
  async *#rows(paths: string[], bytes?: number): AsyncIterable<{ row: Json; isOwn: boolean }> {
    const isOwn = paths.length === 1;
    let isFirst = true;
    try {
      for await (const line of linesOf(paths[0], bytes)) {
        const row = line && parsed(line);
        if (!row) {
          if (isOwn && (!line || line.toString().trim())) this.malformedLines++;
          continue;
        }
        const base = isFirst ? this.format.baseOf?.(row) : undefined;
        isFirst = false;
        const file = base &&
          this.files.find(({ path }) => basename(path).includes(base.id) && !paths.includes(path));
        if (file) yield* this.#rows([file.path, ...paths], base.bytes);
        yield { row, isOwn };
      }
    } catch {
      if (isOwn) this.unreadableFiles++;
    }
  }
}

/** The object on a line, if that is what it holds. */
function parsed(line: Buffer): Json | undefined {
  try {
    const row = Json.parse(line[0] === BOM_START ? line.subarray(BOM_BYTES) : line);
    return row.raw.startsWith("{") ? row : undefined;
  } catch {
    return undefined;
  }
}
