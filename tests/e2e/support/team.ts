import assert from "node:assert/strict";
import { PROVIDERS } from "../../../gateway/providers/registry.ts";
import { Cli } from "../../support/cli.ts";
import { DIALECTS } from "../../support/dialects.ts";
import { TOOLS } from "../../support/gateway.ts";
import { quietPort } from "../../support/ports.ts";
import { mockProvider } from "../../support/provider.ts";
import { startPostgres } from "./postgres.ts";

const [anthropic] = DIALECTS;
const UPSTREAMS = PROVIDERS.map(({ name }) => name);

/** `caveman start --database URL` in a process of its own. */
export async function startReplica(cli, database, { args = [], env = {} } = {}) {
  const child = cli.spawn(["start", "--port", `${quietPort()}`, ...args], {
    env: { CAVEMAN_DATABASE_URL: database, ...env },
  });
  await child.stdin.close();
  const log = new Response(child.stderr).text();
  const stdout = child.stdout.getReader();
  const { value } = await stdout.read();
  await stdout.cancel();
  if (!value) throw new Error(`The replica did not start: ${await log}`);
  let ended;
  /** Sends a signal, and resolves to the exit code and all that was logged. */
  const stop = (signal = "SIGTERM") => {
    if (!ended) child.kill(signal);
    return ended ??= child.status.then(async ({ code }) => ({ code, log: await log }));
  };
  const url = new TextDecoder().decode(value).trim();
  return { url, pid: child.pid, stop, [Symbol.asyncDispose]: () => stop("SIGKILL") };
}

/** PostgreSQL, a mock provider, and the means to add members and replicas as an operator would. */
export async function startTeam({ answer = () => Response.json(anthropic.reply), durable } = {}) {
  await using stack = new AsyncDisposableStack();
  const cli = stack.use(new Cli());
  const provider = stack.use(mockProvider(answer));
  const postgres = stack.use(await startPostgres({ durable }));
  const organisations = new Set();
  const opened = stack.move();
  const team = {
    cli,
    provider,
    postgres,
    /** Runs `caveman team …`, and returns its report. */
    admin: (...args) => cli.json(["team", ...args, "--database", postgres.url]),
    /** Adds a member, and their organisation if it is new, and returns their key. */
    async member(organisation, name, ...options) {
      if (!organisations.has(organisation)) await team.admin("create", organisation);
      organisations.add(organisation);
      await team.admin("member", organisation, name, ...options);
      return (await team.admin("key", organisation, name)).key;
    },
    /** Starts a replica. Unless `upstreams` names some, every provider is the mock. */
    async replica({ database = postgres.url, upstreams = UPSTREAMS, args = [], env } = {}) {
      const named = upstreams.flatMap((name) => ["--upstream", `${name}=${provider.url}`]);
      return opened.use(await startReplica(cli, database, { args: [...named, ...args], env }));
    },
    /** Sends a conversation, and returns its results as the provider received them. */
    async send(replica, key, turns, headers) {
      const response = await post(replica, key, turns, headers);
      assert.equal(response.status, 200, await response.text());
      return anthropic.results(JSON.parse(provider.received.at(-1).text));
    },
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
  return team;
}

/** Posts a conversation in Anthropic's format. */
export function post({ url }, key, turns, headers = {}) {
  return fetch(url + anthropic.path, {
    method: "POST",
    headers: { "x-caveman-key": key, ...headers },
    body: JSON.stringify(anthropic.request(turns, TOOLS)),
  });
}

/** Asks one of the gateway's own endpoints. */
export function ask({ url }, key, endpoint) {
  return fetch(`${url}/caveman/v1/${endpoint}`, { headers: { "x-caveman-key": key } });
}
