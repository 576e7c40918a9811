import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { quietPort } from "../../support/ports.ts";

export const PASSWORD = "s3cret-of-the-database";
/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
const NOBODY = 65534;
const DEBIAN = "/usr/lib/postgresql";

function program(name) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  const found = [
    ...versions.map((version) => join(DEBIAN, version, "bin")),
    ...Deno.env.get("PATH").split(delimiter),
  ].find((folder) => existsSync(join(folder, "initdb")));
  if (found) return join(found, name);
  throw new Error("These tests need PostgreSQL's initdb. Install it, or run .ci/run.");
}

/** A real PostgreSQL on loopback, in a temporary folder. `url` is its empty database. */
export async function startPostgres({ durable = false } = {}) {
  const dir = Deno.makeTempDirSync({ prefix: "caveman-postgres-" });
  const data = join(dir, "data");
  const user = Deno.uid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) Deno.chownSync(dir, NOBODY, NOBODY);
  Deno.writeTextFileSync(join(dir, "password"), PASSWORD, { mode: 0o644 });

  async function run(name, ...args) {
    const env = { LC_ALL: "C", PGPASSWORD: PASSWORD };
    const options = { args, cwd: dir, clearEnv: true, env, ...user };
    const { success, stdout, stderr } = await new Deno.Command(program(name), options).output();
    if (!success) throw new Error(`${name} failed: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout);
  }

  const port = quietPort();
  const settings = `-h 127.0.0.1 -p ${port} -k '' -c fsync=${durable ? "on" : "off"}`;
  const pidFile = join(data, "postmaster.pid");
  const server = {
    port,
    url: `postgres://caveman:${PASSWORD}@127.0.0.1:${port}/postgres`,
    start: () => run("pg_ctl", "start", "-w", "-D", data, "-l", join(dir, "log"), "-o", settings),
    /** Stops it as a crash would. */
    stop: () => run("pg_ctl", "stop", "-w", "-D", data, "-m", "immediate"),
    /** Runs SQL, and returns what psql prints. */
    query: async (sql) => (await run("psql", "-XAt", "-c", sql, server.url)).trim(),
    dump: () => run("pg_dump", server.url),
    pid: () => parseInt(Deno.readTextFileSync(pidFile)),
    async [Symbol.asyncDispose]() {
      if (existsSync(pidFile)) await server.stop();
      Deno.removeSync(dir, { recursive: true });
    },
  };
  const auth = ["-U", "caveman", "-A", "scram-sha-256", "--pwfile", join(dir, "password")];
  await run("initdb", "-D", data, "-E", "UTF8", "--no-sync", ...auth);
  await server.start();
  return server;
}

/**
 * A relay in front of a test's PostgreSQL. It counts round trips: the times that a client speaks on
 * a connection after the server has. After `loseAnswerTo(text)`, the next message that holds the
 * text reaches the server, and its connection is cut in place of the answer.
 */
export function watchedLine(postgres) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const open = new Set();
  const cut = (...sockets) =>
    sockets.forEach((socket) => open.delete(socket) && socket[Symbol.dispose]());
  let doomed;
  const line = {
    url: postgres.url.replace(`:${postgres.port}/`, `:${listener.addr.port}/`),
    roundTrips: 0,
    loseAnswerTo: (text) => void (doomed = text),
    [Symbol.dispose]() {
      listener.close();
      cut(...open);
    },
  };
  async function relay(client) {
    open.add(client);
    let server, isAnswered = true, isDoomed = false;
    const pump = async (from, to, inspect) => {
      from.setNoDelay(true);
      const writer = to.writable.getWriter();
      for await (const chunk of from.readable.values({ preventCancel: true })) {
        if (inspect(chunk) === "cut") return;
        await writer.write(chunk);
      }
    };
    try {
      open.add(server = await Deno.connect({ hostname: "127.0.0.1", port: postgres.port }));
      await Promise.race([
        pump(client, server, (chunk) => {
          if (isAnswered) line.roundTrips++;
          isAnswered = false;
          if (!doomed || !new TextDecoder().decode(chunk).includes(doomed)) return;
          [isDoomed, doomed] = [true, undefined];
        }),
        pump(server, client, () => isDoomed ? "cut" : isAnswered = true),
      ]);
    } catch {
      // Either end has gone.
    }
    cut(client, server);
  }
  (async () => {
    for await (const client of listener) relay(client);
  })().catch(() => {});
  return line;
}
