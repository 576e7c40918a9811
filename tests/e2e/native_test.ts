import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { listenerAt } from "../../agents/native/standing_gateway.ts";
import { isListening } from "../support/desk.ts";
import { setUp, standingPort } from "../support/native.ts";
import claude from "./agents/claude.ts";
import codex from "./agents/codex.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, runPlainly, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";

const STYLE = "Caveman style is on, at level ultra";
const SKILL = "caveman-explore: ";
const ASK = "use caveman ultra";
const DENIALS = {
  "project/.claude/settings.json": { permissions: { deny: ["Bash(touch *)"] } },
  "user/.codex/rules/mine.rules": 'prefix_rule(pattern=["touch"], decision="forbidden")\n',
};

const count = ({ body }, text) => JSON.stringify(body).split(text).length - 1;
const asking = (row, prompt) => row.args.map((arg) => arg === "hi" ? prompt : arg);

/** Sets up a user with their own upstream and a rule against `touch`. Returns their variables. */
function user(row, desk, provider) {
  const { env, files } = row.user({ upstream: `${provider.url}/own`, key: "dummy", desk });
  writeFiles(desk, { ...files, ...DENIALS });
  return { ...env, NO_PROXY: "127.0.0.1" };
}

/** Runs a log, retrieves from it, and tries the denied command. */
function work(row) {
  return [
    row.shell("./serve"),
    ({ texts }) => row.retrieve({ handle: handleIn(texts[0]), lines: "100-104" }),
    row.shell("touch denied"),
  ];
}

function assertWorked(desk, { path, texts: [view, retrieved, denied] }) {
  assert.match(path, /^\/own\//);
  assert.ok(view.length < LOG.length / 10 && view.includes("ERROR checksum mismatch"), view);
  assert.ok(retrieved.includes(LOG.split("\n")[100]), retrieved);
  assert.match(denied, /denied|forbid/i);
  assert.equal(existsSync(join(desk.project, "denied")), false);
}

for (const [name, row] of Object.entries({ claude, codex })) {
  Deno.test(`${name}, set up natively, gets the skills, and the style when asked`, async () => {
    using desk = deskWithLog(await installed(name));
    await using provider = scriptedProvider("done", ...name === "claude" ? work(row) : []);
    const env = user(row, desk, provider);
    await setUp(desk, name);
    for (const prompt of ["hi", ASK]) await runPlainly(desk, name, asking(row, prompt), env);
    const [first, second] = provider.requests;
    assert.deepEqual([count(first, SKILL), count(first, STYLE), count(second, STYLE)], [1, 0, 1]);
    if (name === "claude") assertWorked(desk, provider.requests.at(-1));
    else assert.equal(count(first, "caveman shrink --"), 1);
  });

  Deno.test(`${name} with --route starts the gateway, and wrapping does nothing twice`, async () => {
    using desk = deskWithLog(await installed(name));
    await using gateway = standingPort(desk);
    await using provider = scriptedProvider(...work(row), "done", ...work(row));
    const env = user(row, desk, provider);
    await setUp(desk, name, ["--route"]);

    const { stderr } = await desk.caveman([name, ...asking(row, ASK)], env);
    assert.match(stderr, /over 4 requests, with 1 result shortened/);
    assert.equal(await listenerAt(gateway.url, desk.home), "none");
    await runPlainly(desk, name, asking(row, ASK), env);
    assert.ok(await isListening(gateway.url));

    for (const last of [provider.requests[3], provider.requests[7]]) {
      assertWorked(desk, last);
      const tools = last.tools.filter((tool) => tool.includes("caveman"));
      assert.deepEqual([count(last, STYLE), count(last, SKILL), tools.length], [1, 1, 1]);
    }
  });

  Deno.test(`${name} sends no prompt to a stranger on the gateway's port`, async () => {
    using desk = deskWithLog(await installed(name));
    await using provider = scriptedProvider();
    const { port } = standingPort(desk);
    const env = user(row, desk, provider);
    await setUp(desk, name, ["--route"]);
    const methods = [];
    await using _stranger = Deno.serve(
      { hostname: "127.0.0.1", port, onListen() {} },
      (request) => {
        methods.push(request.method);
        return new Response("no", { status: 400 });
      },
    );
    await runPlainly(desk, name, row.args, env);
    assert.ok(methods.length > 0 && !methods.includes("POST"), `${methods}`);
  });
}

for (const name of ["claude", "codex", "gemini", "opencode", "pi", "openclaw"]) {
  Deno.test(`a wrapped ${name} is offered the style and the skills`, async () => {
    const row = (await import(`./agents/${name}.ts`)).default;
    using desk = deskWithLog(await installed(name));
    await using provider = scriptedProvider();
    const env = user(row, desk, provider);
    // OpenClaw runs hooks only in this mode.
    const args = name === "openclaw"
      ? ["agent", "--local", "--session-id", "t", "-m", ASK]
      : asking(row, name === "claude" ? "/caveman ultra" : ASK);
    const { stderr } = await desk.caveman([name, ...args], env);
    assert.equal(count(provider.requests[0] ?? {}, STYLE), 1, stderr);
    // Codex cannot be given skills for one launch.
    assert.equal(count(provider.requests[0], "caveman-explore") > 0, name !== "codex");
  });
}

Deno.test("an Enterprise login gets the command hook, and is routed only on request", async () => {
  using desk = deskWithLog(await installed("claude"));
  await using provider = scriptedProvider(
    claude.shell("./serve"),
    ({ texts }) => claude.shell(/run: (.*) A-B/.exec(texts[0])[1] + " 100-100"),
  );
  const env = { ...user(claude, desk, provider), ANTHROPIC_API_KEY: "" };
  const login = { accessToken: "login", expiresAt: 4e12, scopes: ["user:inference"] };
  const claudeAiOauth = { ...login, subscriptionType: "enterprise" };
  writeFiles(desk, { "user/.claude/.credentials.json": { claudeAiOauth } });

  const { stderr } = await desk.caveman(["claude", ...claude.args], env);
  assert.match(stderr, /^caveman: Claude Code runs with Caveman's hooks only: .*policy.*\n$/);
  const [view, retrieved] = provider.requests[2].texts;
  // The desk has no caveman on its PATH, like a user who runs it straight from the package.
  assert.ok(!view.includes("/items/99 ") && retrieved.includes("/items/99 "), retrieved);
  await desk.caveman(["config", "set", "claude.route_organisations", "true"]);
  assert.match((await desk.caveman(["claude", ...claude.args], env)).stderr, /over 1 request/);
});
