import { Accounts } from "../gateway/team/accounts.ts";
import { type Database, openMigrated } from "../gateway/team/database.ts";
import { sweep } from "../gateway/team/retention.ts";
import { type Syntax, withArgs } from "./args.ts";
import { DATABASE_OPTION, DATABASE_VARIABLE, databaseUrl } from "./database_url.ts";
import { formatCount, formatSize } from "./quantities.ts";
import { memberChanges, policyChanges, policyRows, type Typed } from "./team_rules.ts";
import { columns, printJson, printLine, warn } from "./terminal.ts";
import { UsageError } from "./usage_error.ts";

interface Context {
  sql: Database;
  accounts: Accounts;
  options: Typed;
}

/** What an action reports, as JSON and for people. */
type Report = [json: unknown, text: string];

interface Action extends Omit<Syntax, "name"> {
  run(context: Context, ...operands: string[]): Promise<Report>;
}

const ORGANISATION = { "<organisation>": "the organisation's name" };
const MEMBER = { ...ORGANISATION, "<member>": "a name or an email address" };
const LIMITS = {
  "--rate <number>": "a member's requests a minute, or default",
  "--budget <size>": "a member's stored bytes, such as 2GiB, or default",
};

const ACTIONS: Readonly<Record<string, Action>> = {
  create: {
    description: "Create an organisation",
    operands: ORGANISATION,
    async run({ accounts }, organisation) {
      await accounts.create(organisation);
      return [{ organisation }, `Created ${organisation}.`];
    },
  },
  member: {
    description: "Add a member, or change their role or limits",
    operands: MEMBER,
    options: { "--role <role>": "member, or admin to read everyone's figures", ...LIMITS },
    async run({ accounts, options }, organisation, member) {
      await accounts.setMember(organisation, member, memberChanges(options));
      return [{ organisation, member }, `Saved ${member} in ${organisation}.`];
    },
  },
  remove: {
    description: "Remove a member, with their keys and originals",
    operands: MEMBER,
    async run({ accounts }, organisation, member) {
      await accounts.remove(organisation, member);
      return [{ organisation, member }, `Removed ${member} from ${organisation}.`];
    },
  },
  key: {
    description: "Issue a key for a member, and print it",
    operands: MEMBER,
    async run({ accounts }, organisation, member) {
      const issued = await accounts.issue(organisation, member);
      warn(`This key's id is ${issued.id}. The key cannot be shown again.`);
      return [issued, issued.key];
    },
  },
  revoke: {
    description: "Revoke a key",
    operands: { "<id>": "the key's id, or the key" },
    async run({ accounts }, id) {
      const member = await accounts.revoke(id);
      return [{ member }, `Revoked a key of ${member}.`];
    },
  },
  policy: {
    description: "Show an organisation's rules, or change them",
    operands: ORGANISATION,
    options: {
      "--upstreams <list>": "the allowed upstreams, by name or host, or any",
      "--models <list>": "the allowed models, as in claude-*,gpt-5, or any",
      "--modes <list>": "the allowed modes, or any",
      "--retention <age>": "how long unused content is kept, such as 30d, or forever",
      ...LIMITS,
    },
    async run({ accounts, options }, organisation) {
      const policy = await accounts.policy(organisation, policyChanges(options));
      return [policy, columns(policyRows(policy))];
    },
  },
  list: {
    description: "List the organisations, or one's members and keys",
    operands: { "[organisation]": "the organisation's name" },
    run: ({ accounts }, organisation?: string) =>
      organisation === undefined
        ? listOrganisations(accounts)
        : listMembers(accounts, organisation),
  },
  prune: {
    description: "Apply every organisation's retention now",
    async run({ sql }) {
      const pruned = await sweep(sql, 0);
      const originals = formatCount(pruned.originals, "original");
      return [pruned, `Removed ${originals} (${formatSize(pruned.bytes)}).`];
    },
  },
};

export const syntax = { choices: Object.keys(ACTIONS).map(syntaxOf) };

function syntaxOf(name: string): Syntax {
  const action = ACTIONS[name];
  const options = { ...action.options, ...DATABASE_OPTION, "--json": "print the report as JSON" };
  return { ...action, name: `team ${name}`, options };
}

/** `caveman team`: what the holder of the database's URL does. */
export async function run([name = "--help", ...args]: string[]): Promise<number> {
  if (name === "--help" || name === "-h") {
    const rows = Object.entries(ACTIONS).map(([each, { description }]) => [each, description]);
    await printLine(`Usage: caveman team ACTION [options]\n\nActions:\n${columns(rows, "  ")}`);
    return 0;
  }
  if (!Object.hasOwn(ACTIONS, name)) {
    throw new UsageError(`caveman team starts with one of: ${Object.keys(ACTIONS).join(", ")}.`);
  }
  const action = ACTIONS[name];
  return withArgs<Typed>(syntaxOf(name), args, async (options, operands) => {
    const url = databaseUrl(options);
    if (!url) throw new UsageError(`Name the database with --database or ${DATABASE_VARIABLE}.`);
    await using sql = await openMigrated(url);
    const [json, text] = await action.run(
      { sql, accounts: new Accounts(sql), options },
      ...operands,
    );
    await (options.json ? printJson(json) : printLine(text));
  });
}

async function listOrganisations(accounts: Accounts): Promise<Report> {
  const all = await accounts.organisations();
  const rows = all.map(({ name, members, bytes }) => [name, String(members), formatSize(bytes)]);
  return [all, columns([["organisation", "members", "stored"], ...rows])];
}

async function listMembers(accounts: Accounts, organisation: string): Promise<Report> {
  const all = await accounts.members(organisation);
  const rows = all.map(({ name, role, rate, budget, bytes, keys }) => [
    name,
    role,
    String(rate ?? "default"),
    budget ? formatSize(budget) : "default",
    formatSize(bytes),
    keys.join(" "),
  ]);
  return [all, columns([["member", "role", "rate", "budget", "stored", "keys"], ...rows])];
}
