import assert from "node:assert/strict";
import { Desk } from "./desk.ts";
import { mockProvider } from "./provider.ts";

export const KEY = "cave_0123456789abcdef";
export const TOTALS = { requests: 2, shortened: 1, retrievals: 0, savedTokens: 12_345, usage: {} };

/** Answers as a team's gateway does to `KEY`. `answers` holds bytes or JSON, by endpoint. */
export function mockTeam(answers = {}) {
  const known = {
    me: { organisation: "acme", member: "ann", role: "member" },
    totals: TOTALS,
    ...answers,
  };
  const refuse = (status, message) => Response.json({ error: { message } }, { status });
  return mockProvider((request) => {
    if (request.headers.get("x-caveman-key") !== KEY) return refuse(401, "this key is unknown.");
    const [, endpoint] = new URL(request.url).pathname.split("/caveman/v1/");
    const answer = endpoint ? known[endpoint] : "relayed";
    if (!answer) return refuse(404, "Nothing is stored.");
    return typeof answer === "string" ? new Response(answer) : Response.json(answer);
  });
}

/** The desk of a member who has logged in to a gateway and chosen it. */
export async function memberDesk({ url }) {
  const desk = new Desk();
  assert.equal((await desk.run(["login", url], { stdin: KEY })).code, 0);
  desk.write("home/config.json", JSON.stringify({ gateway: { url } }));
  return desk;
}
