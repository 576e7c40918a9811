import assert from "node:assert/strict";
import codex, { OFFLINE } from "./agents/codex.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, runPlainly } from "./support/row.ts";
import { bash, scriptedProvider } from "./support/scripted_provider.ts";

const MEMORY = Array.from({ length: 400 }, (_, i) => `- Always check rule ${i} first.`).join("\n");

/**
 * Holds the same sessions twice, plainly and then through Caveman. The plan must foresee from the
 * first what the ledger records of the second, and then leave the second out.
 */
async function assertForeseen(agent: string, memoryFile: string, hold) {
  using desk = deskWithLog(await installed(agent));
  const memory = desk.write(`project/${memoryFile}`, MEMORY);
  const requests = await hold(desk, async (args, env) => {
    const output = await runPlainly(desk, agent, args, { ...env, NO_PROXY: "127.0.0.1" });
    return new TextDecoder().decode(output.stdout);
  });
  const before = await desk.json(["plan"]);
  const survey = before.agents.find((each) => each.agent === agent);
  assert.deepEqual(
    [survey.sessions, survey.requests, survey.inputTokens, survey.malformedLines]
      .map(({ value }) => value),
    [2, requests, 100 * requests, 0],
  );
  assert.deepEqual(before.proposals.map(({ subject }) => subject), [agent, memory]);

  await hold(desk, async (args, env) => (await desk.caveman([agent, ...args], env)).stdout);
  const { savedTokens } = (await desk.json(["stats"])).total;
  const ratio = survey.saving.tokens.value / savedTokens.value;
  assert.ok(Math.abs(ratio - 1) < 0.02, `${survey.saving.tokens.value}, ${savedTokens.value}`);
  const after = await desk.json(["plan"]);
  assert.deepEqual(after.proposals, before.proposals);
  assert.equal(after.agents.find((each) => each.agent === agent).wrappedSessions.value, 2);
}

Deno.test("the plan foresees Claude Code's saving, with a subagent and a fork", () =>
  assertForeseen("claude", "CLAUDE.md", async (_desk, run) => {
    const input = { description: "look", prompt: "look", run_in_background: false };
    const script = [{ name: "Agent", input }, bash("./serve 2"), "seen", "done", bash("./serve 3")];
    await using provider = scriptedProvider(bash("./serve"), ...script);
    const args = ["-p", "hi", "--allowedTools=Bash,Agent", "--output-format=json"];
    const env = { ANTHROPIC_BASE_URL: provider.url };
    const { session_id } = JSON.parse(await run(args, env));
    await run([...args, "--resume", session_id, "--fork-session"], env);
    assert.equal(provider.requests.length, 7);
    return 7;
  }));

Deno.test("the plan foresees Codex's saving in code mode, with a subagent and a fork", () =>
  assertForeseen("codex", "AGENTS.md", async (desk, run) => {
    const input = { task_name: "sub", message: "look" };
    const waitUnlessSubagent = ({ headers }) =>
      headers.has("x-openai-subagent") ? "seen" : codex.shell("sleep 3");
    await using provider = scriptedProvider(
      codex.shell("./serve"),
      { namespace: "collaboration", name: "spawn_agent", input },
      // The parent and the subagent ask in either order, and the parent must outlast it.
      waitUnlessSubagent,
      waitUnlessSubagent,
    );
    desk.write("user/.codex/config.toml", `${OFFLINE}openai_base_url = "${provider.url}"\n`);
    const args = [...codex.args.slice(0, -1), "--json"], env = { CODEX_API_KEY: "dummy" };
    const { thread_id } = JSON.parse((await run([...args, "hi"], env)).split("\n")[0]);
    await run([...args, "fork", thread_id, "again"], env);
    assert.ok(provider.requests.some(({ headers }) => headers.has("x-openai-subagent")));
    return provider.requests.length;
  }));
