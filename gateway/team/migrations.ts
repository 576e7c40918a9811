import { LEDGER_SCHEMA } from "../evidence/sql.ts";

/** The SQLSTATE with which `keep` refuses a write past the budget. */
export const OVER_BUDGET = "CV001";

// A member's id is ORGANISATION/NAME. `rates` is unlogged, so that counting a request waits for no
// disk: a crash only starts the minute afresh.
const ACCOUNTS = `
  create table organisations (
    name text primary key, policy jsonb not null default '{}', swept_at bigint not null default 0
  );
  create table members (
    id text primary key, organisation text not null references organisations, name text not null,
    role text not null, rate integer, budget bigint, bytes bigint not null default 0
  );
  create table keys (
    hash text primary key, member text not null references members on delete cascade,
    issued_at timestamptz not null default now(), revoked_at timestamptz
  );
  create index keys_by_member on keys (member);
  create unlogged table rates (member text primary key, minute bigint not null, count integer not null);
`;

// Texts are zstd blobs, and a row of `views` without one is a result that was sent whole. `place`
// is a hash of an object's type, scope and subject, which can be too long for an index.
const STORE = `
  create table originals (
    member text references members on delete cascade, handle text,
    used_at bigint not null, bytes bytea not null, primary key (member, handle)
  );
  alter table originals alter bytes set storage external;
  create table conversations (
    member text references members on delete cascade, id text,
    used_at bigint not null, primary key (member, id)
  );
  create table views (
    member text, conversation text, key text, position bigserial,
    handle text, type text, lossy boolean, saved integer, text bytea, pages text,
    primary key (member, conversation, key),
    foreign key (member, conversation) references conversations on delete cascade
  );
  create index views_by_handle on views (member, handle) where handle is not null;
  create table objects (
    member text, id text, position bigserial, place text not null,
    type text not null, scope text not null, subject text not null,
    handle text not null, currentness text not null, filed_at bigint not null,
    primary key (member, id), foreign key (member, handle) references originals on delete cascade
  );
  create index objects_by_place on objects (member, place) where currentness = 'current';
  create index objects_by_handle on objects (member, handle);
`;

// Every write of the store, in one round trip. It returns the earlier decisions that beat the
// offered ones. A member's writes take turns, so racing batches cannot each win a part.
const KEEP = `
  create function keep(who text, talk text, clock bigint, allowed bigint, writes json)
  returns setof views language plpgsql as $$
  declare w record; held bigint; added bigint := 0;
  begin
    select bytes into strict held from members where id = who for no key update;
    if talk is not null then
      insert into conversations values (who, talk, clock)
      on conflict (member, id) do update set used_at = clock;
    end if;
    for w in select * from json_to_recordset(writes) as (
      key text, handle text, type text, lossy boolean, saved integer, text text, pages text,
      original text, filing json
    ) loop
      if w.key is not null then
        insert into views (member, conversation, key, handle, type, lossy, saved, text, pages)
        values (who, talk, w.key, w.handle, w.type, w.lossy, w.saved, decode(w.text, 'base64'), w.pages)
        on conflict do nothing;
        if not found then
          return query select * from views where (member, conversation, key) = (who, talk, w.key);
          continue;
        end if;
        added := added + coalesce(length(decode(w.text, 'base64')), 0) + coalesce(length(w.pages), 0);
      end if;
      if w.original is not null then
        update originals set used_at = clock where (member, handle) = (who, w.handle);
        if not found then
          insert into originals values (who, w.handle, clock, decode(w.original, 'base64'));
          added := added + length(decode(w.original, 'base64'));
        end if;
      end if;
      if w.filing->>'type' = 'FileObservation' then
        update objects set currentness = 'stale'
        where (member, place, currentness) = (who, w.filing->>'place', 'current')
        and handle != w.filing->>'handle';
      end if;
      if w.filing is not null and w.original is not null then
        insert into objects (member, id, place, type, scope, subject, handle, currentness, filed_at)
        values (who, w.filing->>'id', w.filing->>'place', w.filing->>'type', w.filing->>'scope',
          w.filing->>'subject', w.handle, 'current', clock)
        on conflict (member, id) do update
        set currentness = 'current', filed_at = clock, position = excluded.position;
      end if;
    end loop;
    if added = 0 then return; end if;
    if held + added > allowed then raise sqlstate '${OVER_BUDGET}'; end if;
    update members set bytes = bytes + added where id = who;
  end $$;
`;

const LEDGER = `${LEDGER_SCHEMA}
  create index requests_by_time on requests using brin (at);
  create index requests_by_member on requests (member);
`;

/** Each runs once, in order. Add to the end, and never edit one that has been released. */
export const MIGRATIONS: readonly string[] = [ACCOUNTS + STORE + KEEP + LEDGER];
