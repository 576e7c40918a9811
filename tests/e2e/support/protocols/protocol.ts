/** What the model does in one turn: a text, or a tool call. A string is free-form input. */
export type Turn = string | { name: string; input: object | string; namespace?: string };

/** A stream of server-sent events. An event with a `type` is also named by it. */
export function events(...values): Response {
  const frames = values.map((value) => {
    const data = typeof value === "string" ? value : JSON.stringify(value);
    return `${value.type ? `event: ${value.type}\n` : ""}data: ${data}\n\n`;
  });
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}

export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}
