import assert from "node:assert/strict";
import { join } from "node:path";
import { Desk } from "../support/desk.ts";
import { profileWith } from "../support/profiles.ts";

Deno.test("setup shows versions, stale and unverified agents, and a broken profile", async () => {
  using desk = new Desk();
  const profile = profileWith({ tested_agent_version: "1.0", last_verified_at: "2020-01-01" });
  desk.write("home/agents/mine.json", JSON.stringify(profile));
  desk.write("home/agents/claude.json", JSON.stringify({ ...profile, name: "claude" }));
  Deno.chmodSync(desk.write("bin/mine", "#!/bin/sh\necho 'mine v1.2.3-rc.1 (x)'\n"), 0o755);
  const { stdout, stderr, code } = await desk.caveman(["setup"], { PATH: join(desk.dir, "bin") });
  assert.equal(code, 0);
  assert.match(stdout, /^mine +1\.2\.3-rc\.1 +1\.0 \(stale\) +env +none +none$/m);
  assert.match(stdout, /^claude +no +\d.* config-file +mcp /m);
  assert.match(stdout, /^gemini +no .* mcp +none$/m);
  assert.match(stdout, /^aider +no +unverified /m);
  assert.match(stdout, /^hermes +no +unverified /m);
  assert.match(stderr, /^caveman: .*claude\.json: name: .*\n$/);
});

Deno.test("status names each setting's source and each credential, but no secret", async () => {
  using desk = new Desk();
  desk.write("user/.codex/auth.json", '{"token":"hunter2"}');
  desk.write("home/config.json", '{"think":{"toon":false}}');
  const env = {
    OPENAI_API_KEY: "hunter2",
    CAVEMAN_UPSTREAM_OPENAI: "http://127.0.0.1:9?k=hunter2",
  };
  const { stdout } = await desk.caveman(["status"], env);
  assert.match(stdout, /think\.toon = false \(.*config\.json\)/);
  assert.match(stdout, /upstreams\.openai = .*\(CAVEMAN_UPSTREAM_OPENAI\)/);
  assert.match(stdout, /Credentials +ANTHROPIC_API_KEY, OPENAI_API_KEY, Codex login\n/);
  const report = await desk.json(["status"], { env });
  assert.equal(report.settings["store.budget"].source, "default");
  assert.doesNotMatch(stdout + JSON.stringify(report), /hunter2/);
});
