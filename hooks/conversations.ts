import { SqliteFile } from "../engine/sqlite.ts";
import type { Level } from "./levels.ts";

// `was_on` tells a style that was stopped from one that never started.
const MIGRATIONS = [`
  create table styles (session text primary key, level text not null, was_on integer not null);
  create table recalled (session text not null, object text not null, primary key (session, object));
  create table savings (session text primary key, results integer not null, tokens integer not null);
`];

/** A conversation's style. */
export interface Style {
  level: Level;
  wasOn: boolean;
}

/** What the command hook did in a conversation. Tokens are estimates, net of retrievals. */
export interface HookSaving {
  results: number;
  tokens: number;
}

/** What hooks know of each conversation, by the agent's session id. It holds no prompt text. */
export class Conversations implements Disposable {
  readonly #file: SqliteFile;

  constructor(path: string) {
    this.#file = new SqliteFile(path, MIGRATIONS);
  }

  async style(session: string): Promise<Style | undefined> {
    const [row] = await this.#file.use((db) =>
      db.all<{ level: Level; was_on: number }>("select * from styles where session = ?", session)
    );
    return row && { level: row.level, wasOn: Boolean(row.was_on) };
  }

  async setLevel(session: string, level: Level): Promise<void> {
    await this.#file.use((db) =>
      db.run(
        `insert into styles values (?, ?, ?) on conflict do update
         set level = excluded.level, was_on = max(was_on, excluded.was_on)`,
        ...[session, level, Number(level !== "off")],
      )
    );
  }

  /** The ids of the memories that the model can already see. */
  async recalled(session: string): Promise<Set<string>> {
    const rows = await this.#file.use((db) =>
      db.all<{ object: string }>("select object from recalled where session = ?", session)
    );
    return new Set(rows.map(({ object }) => object));
  }

  async addRecalled(session: string, ids: readonly string[]): Promise<void> {
    const insert = "insert or ignore into recalled select ?, value from json_each(?)";
    await this.#file.use((db) => db.run(insert, session, JSON.stringify(ids)));
  }

  async clearRecalled(session: string): Promise<void> {
    await this.#file.use((db) => db.run("delete from recalled where session = ?", session));
  }

  async saving(session: string): Promise<HookSaving> {
    const [row] = await this.#file.use((db) =>
      db.all<HookSaving>("select results, tokens from savings where session = ?", session)
    );
    return row ?? { results: 0, tokens: 0 };
  }

  async addSaving(session: string, { results, tokens }: HookSaving): Promise<void> {
    await this.#file.use((db) =>
      db.run(
        `insert into savings values (?, ?, ?) on conflict do update
         set results = results + excluded.results, tokens = tokens + excluded.tokens`,
        ...[session, results, tokens],
      )
    );
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }
}
