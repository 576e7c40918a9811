import type { Sql } from "postgres";
import { CavemanError } from "../../engine/errors.ts";
import { hashOf, newKey, type Role } from "./keys.ts";
import type { Policy, PolicyChanges } from "./policy.ts";

/** What can be set for a member. `null` returns a limit to the organisation's. */
export interface MemberChanges {
  role?: Role;
  rate?: number | null;
  budget?: number | null;
}

/** A member as the operator sees them: figures, and no content. */
export interface MemberListing extends Required<MemberChanges> {
  name: string;
  bytes: number;
  /** The ids of their keys that have not been revoked. */
  keys: string[];
}

/** A name stands in a member's id and in `like` patterns, so it has no `/`, `%` or `_`. */
const ORGANISATION = /^[a-z\d][a-z\d.-]{0,62}$/;
const MEMBER = /^[\p{L}\d][\p{L}\p{M}\d._@+'-]{0,127}$/u;
/** A key's id is the start of its hash. */
const ID_LENGTH = 16;

/** Organisations, members and keys, for whoever holds the database's URL. Names ignore case. */
export class Accounts {
  constructor(private readonly sql: Sql) {}

  async create(organisation: string): Promise<void> {
    const name = folded(organisation);
    if (!ORGANISATION.test(name)) {
      throw new CavemanError(
        "Name an organisation with up to 63 letters, digits, dots and hyphens.",
      );
    }
    const { count } = await this
      .sql`insert into organisations values (${name}) on conflict do nothing`;
    if (!count) throw new CavemanError(`${name} already exists. See caveman team list ${name}.`);
  }

  async organisations(): Promise<{ name: string; members: number; bytes: number }[]> {
    return await this.sql`
      select o.name, count(id) as members, coalesce(sum(bytes), 0) as bytes
      from organisations o left join members on organisation = o.name group by 1 order by 1`;
  }

  /** Changes the given rules, of which `null` lifts one, and returns them all. */
  async policy(
    organisation: string,
    changes: PolicyChanges = {},
  ): Promise<Policy> {
    const [row] = await this.sql`
      update organisations
      set policy = jsonb_strip_nulls(policy || ${JSON.stringify(changes)}::text::jsonb)
      where name = ${folded(organisation)} returning policy`;
    if (row) return row.policy;
    throw new CavemanError(
      `There is no organisation ${JSON.stringify(organisation)}. See caveman team list.`,
    );
  }

  /** Adds a member, or changes one. */
  async setMember(organisation: string, name: string, changes: MemberChanges = {}): Promise<void> {
    if (!MEMBER.test(folded(name))) {
      throw new CavemanError("Name a member with one word or an email address, with no spaces.");
    }
    await this.policy(organisation);
    const given = Object.fromEntries(Object.entries(changes).filter(([, to]) => to !== undefined));
    const id = idOf(organisation, name);
    const row = { id, organisation: folded(organisation), name: folded(name), role: "member" };
    await this.sql`
      insert into members ${this.sql({ ...row, ...given })}
      on conflict (id) do update set ${this.sql({ name: row.name, ...given })}`;
  }

  async members(organisation: string): Promise<MemberListing[]> {
    await this.policy(organisation);
    return await this.sql<MemberListing[]>`
      select name, role, rate, budget, bytes, array(
        select left(hash, ${ID_LENGTH}) from keys
        where member = id and revoked_at is null order by issued_at) as keys
      from members where organisation = ${folded(organisation)} order by name`;
  }

  /** Removes a member with their keys and content. Their figures stay. */
  async remove(organisation: string, name: string): Promise<void> {
    const { count } = await this.sql`delete from members where id = ${idOf(organisation, name)}`;
    if (!count) throw noMember(organisation, name);
  }

  /** A new key, which cannot be read again. */
  async issue(organisation: string, name: string): Promise<{ id: string; key: string }> {
    const key = newKey(), hash = hashOf(key);
    const { count } = await this.sql`
      insert into keys select ${hash}, id from members where id = ${idOf(organisation, name)}`;
    if (!count) throw noMember(organisation, name);
    return { id: hash.slice(0, ID_LENGTH), key };
  }

  /** Revokes a key, given by its id or whole, and returns its member's id. */
  async revoke(idOrKey: string): Promise<string> {
    const text = folded(idOrKey);
    const [row] = await this.sql`
      update keys set revoked_at = coalesce(revoked_at, now())
      where left(hash, ${ID_LENGTH}) = ${text} or hash = ${hashOf(text)} returning member`;
    if (row) return row.member;
    throw new CavemanError("There is no such key. caveman team list ORGANISATION shows the ids.");
  }
}

function folded(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function idOf(organisation: string, name: string): string {
  return `${folded(organisation)}/${folded(name)}`;
}

function noMember(organisation: string, name: string): CavemanError {
  const id = JSON.stringify(idOf(organisation, name));
  return new CavemanError(`There is no member ${id}. See caveman team list ORGANISATION.`);
}
