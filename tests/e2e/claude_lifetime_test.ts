import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Desk, isListening, until } from "../support/desk.ts";
import { installed } from "./support/install.ts";
import { bash, scriptedProvider } from "./support/scripted_provider.ts";
import { startTeam } from "./support/team.ts";

const bin = await installed("claude");
/** Longer than a gateway waits when nothing holds it. */
const PAST_GRACE_MS = 12_000;

function overlayOf(desk) {
  return JSON.parse(Deno.readTextFileSync(join(desk.launches()[0], "settings.json")));
}

Deno.test("the gateway outlives a killed launcher, and ends after the agent", async () => {
  using desk = new Desk(bin);
  let url;
  await using provider = scriptedProvider(async () => {
    url = overlayOf(desk).env.ANTHROPIC_BASE_URL;
    launcher.kill("SIGKILL");
    await sleep(PAST_GRACE_MS);
    return bash("echo alive");
  });
  // Safe mode starts no MCP server, so only the agent's own process holds the gateway.
  const launcher = desk.spawn(["claude", "-p", "hi", "--safe-mode", "--allowedTools=Bash"], {
    cwd: desk.project,
    env: { ANTHROPIC_BASE_URL: provider.url },
  });
  await launcher.stdin.close();
  await launcher.output();
  assert.deepEqual(provider.requests[1].results, ["alive"]);
  await until(() => desk.launches().length === 0);
  assert.equal(await isListening(url), false);
});

Deno.test("a background session keeps its gateway, and leaves no dead address", async () => {
  using desk = new Desk(bin);
  await assertLastsInBackground(desk);
});

Deno.test("a background session keeps its relay to a team's gateway", async () => {
  await using team = await startTeam();
  const { url } = await team.replica({ env: { CAVE_SSRF_ALLOWLIST: "127.0.0.1" } });
  using desk = new Desk(bin);
  await desk.run(["login", url], { stdin: await team.member("acme", "ann") });
  desk.write("home/config.json", JSON.stringify({ gateway: { url } }));
  await assertLastsInBackground(desk);
  assert.ok((await desk.json(["status"])).team.totals.requests >= 2);
});

async function assertLastsInBackground(desk) {
  await using provider = scriptedProvider(async () => {
    await sleep(PAST_GRACE_MS);
    return bash("echo alive");
  });
  desk.write(
    "user/.claude.json",
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [desk.project]: { hasTrustDialogAccepted: true } },
    }),
  );
  const started = await desk.caveman(
    ["claude", "--bg", "hi", "--allowedTools=Bash", "--permission-mode=dontAsk"],
    { ANTHROPIC_BASE_URL: provider.url },
  );
  const url = overlayOf(desk).env.ANTHROPIC_BASE_URL;
  try {
    assert.match(started.stderr, /as long as the background session/);
    await until(() => provider.requests.length === 2);
    assert.deepEqual(provider.requests[1].results, ["alive"]);
  } finally {
    await desk.caveman(["claude", "stop", /claude stop (\w+)/.exec(started.stdout)[1]]);
  }
  await until(() => !overlayOf(desk).env);
  assert.equal(await isListening(url), false);
}
