/** A request's body: whole, a stream if it is past the limit, or none. */
export type Body = Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array> | null;

/** A request on its way upstream. */
export interface Outgoing {
  method: string;
  headers: Headers;
  body: Body;
  signal: AbortSignal;
  redirect: "manual";
}

/** Sends one request, once. `fetch` is one. */
export type Send = (url: URL, request: Outgoing) => Promise<Response>;
