import { Buffer } from "node:buffer";
import { type Mode, MODES, type Origin } from "../evidence/ledger.ts";
import { OWN_HEADERS } from "../headers.ts";
import { Refusal } from "../providers/refusal.ts";

/** What a request's address and headers say to us, and not to the provider. */
export interface Envelope {
  key?: string;
  /** The start of the path that is ours. */
  base: string;
  /** Base64url JSON. */
  labels?: string;
}

/** Paths under this are answered by the gateway itself. */
export const API_PATH = "/caveman/v1/";
/** The header for a member's key. */
export const KEY_HEADER = "x-caveman-key";

const OURS = /^(?:\/k\/([^/]*))?(?:\/o\/([^/]*))?/;
/** Three of these stand in one index entry of the ledger, which holds about 2,700 bytes. */
const MAX_LABEL_CHARACTERS = 256;

/** A path without the key and labels in front of it. */
export function withoutEnvelope(path: string): string {
  return path.replace(OURS, "");
}

/** Finds the key: in its header, or as `/k/KEY`. */
export function envelopeOf(url: URL, headers: Headers): Envelope {
  const [base, key, labels] = OURS.exec(url.pathname)!;
  return { key: headers.get(KEY_HEADER) || key, base, labels };
}

/** The agent, project, launch and mode that a request names. A header beats the path. */
export function labelsOf({ labels }: Envelope, headers: Headers): Origin & { mode?: Mode } {
  const inPath = labels === undefined ? {} : parsePacked(labels, "what follows /o/");
  const [agent, project, launch, asked] = ["agent", "project", "launch", "mode"].map((name) => {
    const value = headers.get(`x-caveman-${name}`) ?? inPath[name] ?? "";
    if (typeof value !== "string") throw new Refusal(400, `the ${name} under /o/ must be text.`);
    return asLabel(value) || undefined;
  });
  const mode = MODES.find((each) => each === asked?.toLowerCase());
  if (asked && !mode) throw new Refusal(400, `the mode must be ${MODES.join(" or ")}.`);
  return { agent, project, launch, mode };
}

/** Text as the ledger keeps it. Of a long path, the end says most. */
export function asLabel(text: string): string {
  return text.slice(-MAX_LABEL_CHARACTERS).toWellFormed().replace(/\p{Cc}/gu, "\ufffd");
}

/** Throws if the key also stands where it would be forwarded, as when it is taken for an API key. */
export function checkKeyStays({ key, base }: Envelope, url: URL, headers: Headers): void {
  const forwarded = [...headers].filter(([name]) => !name.startsWith(OWN_HEADERS));
  const places = [["the address", url.pathname.slice(base.length) + url.search], ...forwarded];
  const [place] = places.find(([, text]) => text.includes(key!)) ?? [];
  if (!place) return;
  throw new Refusal(
    400,
    `your Caveman key is also in ${place}, which would go upstream. ` +
      "Give the agent your provider's own credentials.",
  );
}

/** A JSON object in base64url. `what` names it in a `Refusal`. */
export function parsePacked(text: string, what: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(Buffer.from(text, "base64url").toString()) };
  } catch {
    throw new Refusal(400, `write ${what} as a JSON object in base64url.`);
  }
}
