/** It is no setting, since `caveman config` prints those and this holds a password. */
export const DATABASE_VARIABLE = "CAVEMAN_DATABASE_URL";

/** The option of the commands that use a team's database. */
export const DATABASE_OPTION = {
  "--database <url>": `a team's PostgreSQL database (default: ${DATABASE_VARIABLE})`,
};

/** The URL of the team's database, if there is one. */
export function databaseUrl({ database }: { database?: string }): string | undefined {
  return (database ?? (Deno.env.get(DATABASE_VARIABLE) || undefined))?.trim();
}
