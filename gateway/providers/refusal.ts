/** Why the gateway itself answers a request. The message names the cause and the fix. */
export class Refusal extends Error {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}
