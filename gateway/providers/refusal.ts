/** Why the gateway itself answers a request. The message names the cause and the fix. */
export class Refusal extends Error {
  /** `retryAfter` is in seconds. */
  constructor(readonly status: number, message: string, readonly retryAfter?: number) {
    super(message);
  }
}
