// The release check: fails if an agent's verification is stale today, or on the date given.
import { AGENTS } from "../agents/registry.ts";
import { STALE_AFTER_DAYS, verificationOf } from "../agents/verification.ts";

const now = Deno.args[0] ? Date.parse(Deno.args[0]) : Date.now();
if (Number.isNaN(now)) {
  console.error("Write the date as YYYY-MM-DD.");
  Deno.exit(2);
}
for (const { profile } of AGENTS) {
  const state = verificationOf(profile, now);
  console.log(`${profile.name}: ${state} ${profile.last_verified_at ?? ""}`.trim());
  if (state === "stale") Deno.exitCode = 1;
}
if (Deno.exitCode) {
  console.error(
    `A verification is over ${STALE_AFTER_DAYS} days old. Pin the agent's newest version, ` +
      "run deno task test:e2e, and update its profile.",
  );
}
