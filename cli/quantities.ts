const SIZE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const HOUR_MS = 60 * 60 * 1000;
const DURATION_UNITS: Readonly<Record<string, number>> = {
  h: HOUR_MS,
  d: 24 * HOUR_MS,
  w: 7 * 24 * HOUR_MS,
};

/** The bytes in a size such as `4096`, `500MB` (powers of 1,000) or `2 GiB` (of 1,024). */
export function parseSize(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(i?)b?|b)?$/.exec(text.trim().toLowerCase());
  if (!match) return undefined;
  const [, amount, prefix = " ", binary] = match;
  const bytes = Math.round(Number(amount) * (binary ? 1024 : 1000) ** " kmgt".indexOf(prefix));
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}

/** The milliseconds in a duration such as `12h`, `30d` or `2 weeks`. */
export function parseDuration(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) ?(h|d|w|(?:hour|day|week)s?)$/.exec(text.trim().toLowerCase());
  return match ? Number(match[1]) * DURATION_UNITS[match[2][0]] : undefined;
}

/** A size for people: `1.5 MiB`. */
export function formatSize(bytes: number): string {
  const power = Math.max(0, SIZE_UNITS.findLastIndex((_, i) => bytes >= 1024 ** i));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${SIZE_UNITS[power]}`;
}

/** A count and its noun: `1 request`, `1,200 requests`. */
export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
