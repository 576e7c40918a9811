/** Writes data to stdout. A reader that has gone, as `head` does, is no error. */
export async function print(data: string | Uint8Array): Promise<void> {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  try {
    await writeAll(Deno.stdout, bytes);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}

/** Stdout or stderr. */
export type Sink = Pick<typeof Deno.stdout, "write">;

/** Writes every byte, which one call of `write` may not. */
export async function writeAll(sink: Sink, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length;) at += await sink.write(bytes.subarray(at));
}

/** Writes text and a line end to stdout. */
export function printLine(text: string): Promise<void> {
  return print(`${text}\n`);
}

/** Writes a report to stdout as JSON. */
export function printJson(report: unknown): Promise<void> {
  return printLine(JSON.stringify(report, null, 2));
}

/** Writes a message to stderr, as one line under Caveman's name. */
export function warn(message: string): void {
  const colour = Deno.stderr.isTerminal() && !Deno.noColor;
  const name = colour ? "\x1b[33mcaveman:\x1b[0m" : "caveman:";
  console.error("%s %s", name, message.trim().replace(/[\r\n]+/g, " "));
}

/** Lays rows out in aligned columns. */
export function columns(rows: readonly string[][], indent = ""): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) => indent + row.map((cell, i) => cell.padEnd(width(i))).join("  ").trimEnd())
    .join("\n");
}

/** A stored line with its control characters made visible, so that it cannot drive the terminal. */
export function printable(line: string): string {
  return line.replace(
    /(?!\t)\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}
