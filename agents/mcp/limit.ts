/** The largest message or result. No model's context holds a tenth as much. */
export const MAX_PAYLOAD_BYTES = 16 * 1024 ** 2;

/** The code by which clients know a refusal for size. */
export const TOO_LARGE = "cave_payload_too_large";

/** The text of a refusal for size. */
export function tooLarge(what: "message" | "result"): string {
  const limit = `${MAX_PAYLOAD_BYTES / 1024 ** 2} MiB`;
  return `${TOO_LARGE}: the ${what} is over ${limit}. Send less, or run caveman tools compress FILE.`;
}
