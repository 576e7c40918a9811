import type { Sql } from "postgres";
import { CavemanError, messageOf } from "../../engine/errors.ts";
import { MIGRATIONS } from "./migrations.ts";

/** A pool of connections to PostgreSQL. */
export type Database = Sql & AsyncDisposable;

/** A turn's statements take milliseconds. Past this, the agent is better off trying again. */
const TURN_TIMEOUT_S = 5;
/** Migrations and pruning may rewrite a large table. */
const CHORE_TIMEOUT_S = 600;
/** The longest wait between attempts to connect, and so until service resumes. */
const RECONNECT_S = 0.5;
/** Twenty replicas then fit in half of a small server's 200 connections. */
const CONNECTIONS = 5;
/** Any number would do, if every version of Caveman uses the same. */
const MIGRATION_LOCK = 0x63617665;
/** A later `@` means that the password was cut short, and an error could quote the rest as a host. */
const URL_SHAPE = /^postgres(ql)?:\/\/([^@/?#]*@)?[^@]*$/;
const BIGINT = 20, NUMERIC = 1700;

/** A pool for turns, or one patient connection for chores. It connects on first use. */
export async function connect(url: string, use: "turns" | "chores"): Promise<Database> {
  const { default: postgres } = await import("postgres");
  let sql: Sql;
  try {
    if (!URL_SHAPE.test(url)) throw new Error();
    sql = postgres(url, {
      max: use === "turns" ? CONNECTIONS : 1,
      query_timeout: use === "turns" ? TURN_TIMEOUT_S : CHORE_TIMEOUT_S,
      connect_timeout: TURN_TIMEOUT_S,
      cancel_timeout: 1,
      backoff: () => RECONNECT_S,
      onnotice() {},
      connection: { application_name: "caveman" },
      types: { count: { to: BIGINT, from: [BIGINT, NUMERIC], serialize: String, parse: Number } },
    });
  } catch {
    // The library's own message may quote the URL.
    throw new CavemanError(
      "Cannot use the database URL. Write it as postgres://USER:PASSWORD@HOST/NAME, with " +
        "punctuation in the password percent-encoded, and check any files that it names.",
    );
  }
  return Object.assign(sql, { [Symbol.asyncDispose]: () => sql.end({ timeout: TURN_TIMEOUT_S }) });
}

/** Connects for chores, and brings the tables up to date. */
export async function openMigrated(url: string): Promise<Database> {
  const sql = await connect(url, "chores");
  try {
    await migrate(sql);
    return sql;
  } catch (error) {
    await sql[Symbol.asyncDispose]();
    if (error instanceof CavemanError) throw error;
    throw new CavemanError(`Cannot open the database (${causeOf(error)}). Check it and its URL.`);
  }
}

/** Why the database failed, in a few words. */
export function causeOf(error: unknown): string {
  return messageOf(error) || String((error as { code?: string }).code);
}

/** Replicas that start together take turns, and the later ones find nothing to do. */
async function migrate(sql: Sql): Promise<void> {
  await sql.begin(async (tx) => {
    await tx`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
    await tx`create table if not exists caveman_migrations (version integer primary key)`;
    const [{ done }] = await tx`select count(*) as done from caveman_migrations`;
    if (done > MIGRATIONS.length) {
      throw new CavemanError("A newer Caveman has migrated this database. Upgrade this one.");
    }
    for (let version = done; version < MIGRATIONS.length; version++) {
      await tx.unsafe(MIGRATIONS[version]);
      await tx`insert into caveman_migrations values (${version + 1})`;
    }
  });
}
