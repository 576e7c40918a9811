import { messageOf, NotFound } from "../../../engine/errors.ts";
import { Refusal } from "../../providers/refusal.ts";
import { scoreOf } from "../score.ts";
import { dayOf } from "../tally.ts";
import { ASSETS } from "./assets.ts";
import { sheetOf } from "./sheets.ts";
import type { Content, Source } from "./source.ts";

/** Options of {@linkcode createDashboard}. */
export interface DashboardOptions {
  /** What the bearer of a token may see, or `undefined` for a token that opens nothing. */
  sourceFor(token: string): Source | undefined | Promise<Source | undefined>;
  /** Whether to refuse a request for where it comes from, whatever its token. */
  isForeign?(request: Request, url: URL): boolean;
  /** The path under which the page is served, as `/dashboard`. Its address ends in a slash. */
  prefix?: string;
  /** The clock, in epoch milliseconds. */
  now?: () => number;
}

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
 * The page, and the data that it asks for with a bearer token. The token is no cookie, because a
 * browser sends a host's cookies to all its ports.
 */
export function createDashboard(
  { sourceFor, isForeign, prefix = "", now = Date.now }: DashboardOptions,
): (request: Request) => Promise<Response> {
  async function answer(request: Request): Promise<Response> {
    const url = URL.parse(request.url);
    if (!url || isForeign?.(request, url)) {
      throw new Refusal(403, "The dashboard answers only its own page, at its own address.");
    }
    if (request.method !== "GET") throw new Refusal(405, "The dashboard answers only GET.");
    const path = url.pathname.startsWith(prefix) ? url.pathname.slice(prefix.length) : "";
    const [type, text] = ASSETS.get(path) ?? [];
    if (type) {
      const headers = { ...HEADERS, "content-type": `${type}; charset=utf-8` };
      return new Response(text, { headers });
    }
    const token = /^Bearer (.+)$/.exec(request.headers.get("authorization") ?? "")?.[1];
    const source = token && await sourceFor(token);
    if (!source) {
      throw new Refusal(401, "This page is locked. Open the whole link, with its token, again.");
    }
    return Response.json(await dataAt(path, url.searchParams, source, now()), { headers: HEADERS });
  }

  return (request) =>
    answer(request).catch((error) => {
      const status = error instanceof NotFound
        ? 404
        : error instanceof Refusal
        ? error.status
        : 500;
      return Response.json({ error: messageOf(error) }, { status, headers: HEADERS });
    });
}

function dataAt(
  path: string,
  query: URLSearchParams,
  source: Source,
  now: number,
): Promise<object> {
  const { content } = source;
  if (path === "/api/report") return report(source, now, countIn(query, "days"));
  if (content && path === "/api/views") return content.views();
  if (content && path === "/api/comparison") return comparison(content, query);
  throw new NotFound("The dashboard has nothing at this address.");
}

/** The figures of the last `days`, today among them, or of all days. */
async function report(source: Source, now: number, days?: number): Promise<object> {
  const first = new Date(now);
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
