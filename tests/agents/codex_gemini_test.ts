import assert from "node:assert/strict";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build as gemini } from "../../agents/builders/gemini.ts";
import { Desk, until } from "../support/desk.ts";

const read = (desk, path) => Deno.readTextFileSync(join(desk.dir, path));

/** Launches a shell script under the agent's name. */
function launch(desk, [name, ...args], script, env = {}) {
  Deno.chmodSync(desk.write(`bin/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  return desk.caveman([name, ...args], env);
}

Deno.test("what Gemini CLI saves or deletes in a launch lasts, and nothing of ours does", async () => {
  using desk = new Desk();
  desk.write("user/.gemini/oauth_creds.json", "login");
  const settings = join(desk.dir, "user/.gemini/settings.json");
  Deno.symlinkSync(desk.write("dotfiles/settings.json", "{}"), settings);
  const { stdout } = await launch(
    desk,
    ["gemini"],
    `cd "$GEMINI_CLI_HOME/.gemini" && cat oauth_creds.json && rm oauth_creds.json
     echo saved > draft && mv draft settings.json
     mkdir extensions/new && echo new > extensions/new/file`,
  );
  assert.equal(stdout, "login");
  assert.equal(read(desk, "dotfiles/settings.json"), "saved\n");
  assert.ok(lstatSync(settings).isSymbolicLink());
  assert.deepEqual(readdirSync(join(desk.dir, "user/.gemini"), { recursive: true }).sort(), [
    "extensions",
    "extensions/new",
    "extensions/new/file",
    "settings.json",
  ]);
});

Deno.test("a setting saved both inside and outside a launch loses neither change", async () => {
  using desk = new Desk();
  desk.write("user/.gemini/settings.json", "{}");
  const { stderr } = await launch(
    desk,
    ["gemini"],
    `cd "$GEMINI_CLI_HOME/.gemini" && echo inside > draft && mv draft settings.json
     sleep 0.1 && echo outside > "$HOME/.gemini/settings.json"`,
  );
  assert.equal(read(desk, "user/.gemini/settings.json"), "outside\n");
  assert.equal(Deno.readTextFileSync(/earlier change is in (\S+)\.\n/.exec(stderr)[1]), "inside\n");
});

Deno.test("a saved setting outlasts a killed launcher, and the user's files the clean-up", async () => {
  using desk = new Desk();
  const kept = desk.write("user/notes/kept", "kept");
  await launch(
    desk,
    ["gemini"],
    'sleep 0.5; kill -9 $PPID; echo saved > "$GEMINI_CLI_HOME/.gemini/new"',
  );
  await until(() => desk.launches().length === 0);
  assert.equal(read(desk, "user/.gemini/new"), "saved\n");
  assert.ok(existsSync(kept));
});

Deno.test("a set-up that cannot be routed runs as it is, and one line says why", async () => {
  const config = "user/.codex/config.toml";
  const cases = [
    { words: ["codex", "--oss"], says: /--oss/ },
    { words: ["codex"], file: [config, 'model_provider = "amazon-bedrock"'], says: /bedrock/ },
    { words: ["codex"], file: [config, "model_provider ="], says: /not valid TOML/ },
    { words: ["codex"], file: ["user/.codex/.env", "NO_PROXY=corp"], says: /NO_PROXY/ },
    { words: ["gemini", "--sandbox"], says: /sandbox/ },
    { words: ["gemini"], env: { GOOGLE_GENAI_USE_VERTEXAI: "true" }, says: /Vertex/ },
    {
      words: ["gemini"],
      file: ["project/.env", "GOOGLE_GEMINI_BASE_URL=http://127.0.0.1:9"],
      says: /not trusted/,
    },
  ];
  for (const { words, file, env, says } of cases) {
    using desk = new Desk();
    if (file) desk.write(...file);
    const { stdout, stderr } = await launch(desk, words, 'echo "$*$CODE_ASSIST_ENDPOINT"', env);
    assert.equal(stdout.trim(), words.slice(1).join(" "));
    assert.match(stderr, /^caveman: .* runs without Caveman: .*\n$/);
    assert.match(stderr, says);
  }
});

Deno.test("Gemini CLI keeps an upstream that its .env file gives with a colon", () => {
  using desk = new Desk();
  const url = "http://127.0.0.1:9/own";
  desk.write("project/.env", `GEMINI_API_KEY: own\r\nGOOGLE_GEMINI_BASE_URL: ${url}\r\n`);
  const env = { GEMINI_CLI_TRUST_WORKSPACE: "true" };
  const { upstreams } = gemini({ args: [], env, cwd: desk.project, userHome: desk.dir });
  assert.deepEqual(upstreams, { gemini: url });
});
