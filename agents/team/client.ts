import { type Handle, handleOf } from "../../engine/ccr/handle.ts";
import { CavemanError, messageOf, NotFound } from "../../engine/errors.ts";
import { decode } from "../../engine/text.ts";
import type { Tallies, TallyFilter, Totals, TotalsFilter } from "../../gateway/evidence/ledger.ts";
import { networkVariables } from "../../gateway/network.ts";
import { API_PATH, KEY_HEADER } from "../../gateway/team/envelope.ts";
import type { Role } from "../../gateway/team/keys.ts";
import { type Env, networkOf } from "../launch/environment.ts";

/** A team's gateway, and a member's key to it. */
export interface Login {
  url: string;
  key: string;
}

/** Whose a key is. */
export interface Membership {
  organisation: string;
  member: string;
  role: Role;
  /** Absent at a gateway that is too old to follow a member's own settings. */
  takesThink?: boolean;
}

/** Options of a {@linkcode TeamClient}. */
export interface ClientOptions {
  /** The variables that name the proxy and certificates. Defaults to this process's. */
  env?: Env;
  timeoutMs?: number;
}

/** Enough for the largest original on a slow line, and less than agents wait for a tool. */
const TIMEOUT_MS = 45_000;
/** Several times the gateway's longest message. */
const MESSAGE_CHARACTERS = 500;

/** What a member can ask of their team's gateway. Each failure is a one-line `CavemanError`. */
export class TeamClient {
  constructor(readonly login: Login, private readonly options: ClientOptions = {}) {}

  me(): Promise<Membership> {
    return this.#json("me", {}, "organisation");
  }

  /** The organisation's for an admin, and otherwise the member's own. */
  tallies({ since }: TallyFilter = {}): Promise<Tallies> {
    return this.#json("tallies", { since }, "tallies");
  }

  /** The member's own. */
  totals({ launch, session }: TotalsFilter = {}): Promise<Totals> {
    return this.#json("totals", { launch, session }, "usage");
  }

  /** The exact bytes of the member's own original. Rejects with `NotFound` if there are none. */
  async original(handle: Handle): Promise<Uint8Array> {
    const bytes = await this.#get(`originals/${handle}`);
    if (handle.startsWith("ccr_obj_") || handleOf(bytes) === handle) return bytes;
    throw this.#stranger();
  }

  /** `field` tells the answer from a proxy's or a sign-in page's. */
  async #json<T>(path: string, query: Partial<Env>, field: keyof T): Promise<T> {
    const given = Object.entries(query).filter((pair): pair is [string, string] => !!pair[1]);
    const value = parse(await this.#get(`${path}?${new URLSearchParams(given)}`)) as T;
    if (value[field]) return value;
    throw this.#stranger();
  }

  async #get(path: string): Promise<Uint8Array> {
    const { url, key } = this.login;
    const { env = Deno.env.toObject(), timeoutMs = TIMEOUT_MS } = this.options;
    const [status, bytes] = await withVariables(
      { ...networkOf(env), ...networkVariables(env) },
      () =>
        fetch(`${url}${API_PATH}${path}`, {
          headers: { [KEY_HEADER]: key },
          redirect: "manual",
          signal: AbortSignal.timeout(timeoutMs),
        }),
    ).then(async (response) => [response.status, await response.bytes()] as const, (error) => {
      const cause = messageOf(error.cause ?? error).replace(/ for url \(\S+\)/, "");
      throw new CavemanError(`Cannot reach ${url} (${cause}). Check the address and the network.`);
    });
    if (status === 200) return bytes;
    if (status >= 300 && status < 400) {
      throw new CavemanError(`${url} redirects, and a key never follows. Use the final address.`);
    }
    const said = errorIn(bytes);
    if (said === undefined) throw this.#stranger(status);
    throw new (status === 404 ? NotFound : CavemanError)(`${url}: ${said}`);
  }

  #stranger(status = 200): CavemanError {
    return new CavemanError(
      `${this.login.url} did not answer as a team's gateway (status ${status}). Check the address.`,
    );
  }
}

/** The message of an error in JSON, as one short line. AWS's shape has it at the top. */
export function errorIn(bytes: Uint8Array): string | undefined {
  const body = parse(bytes) as { error?: { message?: unknown }; message?: unknown };
  const message = body.error?.message ?? body.message;
  if (typeof message !== "string") return undefined;
  return message.slice(0, MESSAGE_CHARACTERS).replace(/\p{Cc}/gu, " ");
}

function parse(bytes: Uint8Array): object {
  try {
    return Object(JSON.parse(decode(bytes)));
  } catch {
    return {};
  }
}

/** Sets variables only while `start` runs, so that an agent does not inherit them. */
function withVariables<T>(variables: Env, start: () => T): T {
  using restore = new DisposableStack();
  for (const [name, value] of Object.entries(variables)) {
    const before = Deno.env.get(name);
    restore.defer(() => before === undefined ? Deno.env.delete(name) : Deno.env.set(name, before));
    Deno.env.set(name, value);
  }
  return start();
}
