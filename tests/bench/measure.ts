import process from "node:process";

/** One figure of a benchmark, and whether it meets its target. */
export interface Row {
  /** Its columns, by heading. */
  cells: Record<string, string | number>;
  /** Absent for a figure that has no target. */
  met?: boolean;
}

/** A benchmark yields its rows as it measures them. `only` narrows it to some of them. */
export type Benchmark = (only: string[]) => AsyncIterable<Row>;

/**
 * The CPU seconds that `work` takes, on all threads, in the best of `runs`. Other programs on the
 * machine change this far less than they change the clock.
 */
export async function cpuSeconds(work: () => unknown, runs: number): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    best = Math.min(best, (user + system) / 1e6);
  }
  return best;
}

/** Prints rows as a Markdown table, as they come, and says whether there were any and all were met. */
export async function report(rows: AsyncIterable<Row>): Promise<boolean> {
  const print = (cells: unknown[]) => console.log(`| ${cells.join(" | ")} |`);
  const verdicts: boolean[] = [];
  for await (const { cells, met } of rows) {
    if (verdicts.push(met ?? true) === 1) {
      const headings = [...Object.keys(cells), "target"];
      print(headings);
      print(headings.map(() => "---"));
    }
    print([...Object.values(cells), met === undefined ? "none" : met ? "met" : "MISSED"]);
  }
  return verdicts.length > 0 && verdicts.every(Boolean);
}

/** The value that `rank` percent of `values` do not exceed. */
export function percentile(values: readonly number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * rank / 100) - 1];
}

/** How many times as long ten times the input may take: ten, and a fifth for the noise. */
export const MAX_GROWTH = 12;
