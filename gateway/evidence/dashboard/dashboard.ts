import { randomBytes } from "node:crypto";
import { handleOf } from "../../../engine/ccr/handle.ts";
import { messageOf, NotFound } from "../../../engine/errors.ts";
import { isForeign } from "../../headers.ts";
import { Refusal } from "../../providers/refusal.ts";
import { listen } from "../../serve.ts";
import { scoreOf } from "../score.ts";
import { dayOf } from "../tally.ts";
import { ASSETS } from "./assets.ts";
import { sheetOf } from "./sheets.ts";
import type { Content, Source } from "./source.ts";

const HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    // With no policy to make trusted HTML, the page cannot turn any string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; "),
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

/**
 * Serves the page on loopback, and returns its link. Port 0 takes a free one. The link's fragment,
 * which a browser sends to no server, is the token with which the page asks for data. It is no
 * cookie, because a browser sends a host's cookies to all its ports.
 */
export function serveDashboard(source: Source, port: number): string {
  const token = randomBytes(24).toString("base64url");
  const { url } = listen((request) => answer(request, source, token).catch(failure), { port });
  return `${url}/#${token}`;
}

async function answer(request: Request, source: Source, token: string): Promise<Response> {
  const url = URL.parse(request.url), origin = request.headers.get("origin");
  // Another port of this machine is another site.
  if (!url || isForeign(request, url) || (origin ?? url.origin) !== url.origin) {
    throw new Refusal(403, "The dashboard answers only its own page, at its own address.");
  }
  if (request.method !== "GET") throw new Refusal(405, "The dashboard answers only GET.");
  const [type, text] = ASSETS.get(url.pathname) ?? [];
  if (type) {
    return new Response(text, {
      headers: { ...HEADERS, "content-type": `${type}; charset=utf-8` },
    });
  }
  // Comparing hashes takes a time that says nothing of the token.
  if (handleOf(request.headers.get("authorization") ?? "") !== handleOf(`Bearer ${token}`)) {
    throw new Refusal(401, "This page is locked. Open the whole link, with its token, again.");
  }
  return Response.json(await dataAt(url.pathname, url.searchParams, source), { headers: HEADERS });
}

function failure(error: unknown): Response {
  const status = error instanceof NotFound ? 404 : error instanceof Refusal ? error.status : 500;
  return Response.json({ error: messageOf(error) }, { status, headers: HEADERS });
}

function dataAt(path: string, query: URLSearchParams, source: Source): Promise<object> {
  const { content } = source;
  if (path === "/api/report") return report(source, countIn(query, "days"));
  if (content && path === "/api/views") return content.views();
  if (content && path === "/api/comparison") return comparison(content, query);
  throw new NotFound("The dashboard has nothing at this address.");
}

/** The figures of the last `days`, today among them, or of all days. */
async function report(source: Source, days?: number): Promise<object> {
  const now = Date.now(), first = new Date(now);
  const since = days && dayOf(first.setDate(first.getDate() - days + 1)) || undefined;
  const stats = await source.stats(since);
  const hasContent = Boolean(source.content);
  return { since, today: dayOf(now), stats, score: scoreOf(stats.total), hasContent };
}

/** A comparison, with one sheet of each text. */
async function comparison(content: Content, query: URLSearchParams): Promise<object> {
  const [view, original] = ["view", "original"].map((side) => countIn(query, side) ?? 1);
  const found = await content.comparison(query.get("handle") ?? "", query.get("id") ?? undefined);
  return { ...found, view: sheetOf(found.view, view), original: sheetOf(found.original, original) };
}

function countIn(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name);
  if (text === null) return undefined;
  if (/^[1-9]\d{0,4}$/.test(text)) return Number(text);
  throw new Refusal(400, `${name} must be a number from 1 to 99999.`);
}
