import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compile, jsonSchema } from "../../agents/compile.ts";
import { inject } from "../../agents/launch/inject.ts";
import published from "../../agents/profile.schema.json" with { type: "json" };
import { AGENTS } from "../../agents/registry.ts";
import { verificationOf } from "../../agents/verification.ts";
import { COMMAND_WORDS } from "../../cli/user_agents.ts";
import { ROOT } from "../support/cli.ts";
import { profileWith } from "../support/profiles.ts";

const CONTEXT = { source: "mine.json", taken: COMMAND_WORDS, hasBuilder: false };
const LOCAL = { base_url: "http://127.0.0.1:9/s/x" };
const TEAM = { base_url: "https://team.test", api_key: 'k"$&', org_id: "acme" };
const env = (env) => ({ injection: { method: "env", env } });
const file = { method: "config-file", file: "c.json", content: { url: "{{cave_base_url}}" } };
const extension = { method: "native-extension", host: "pi", asset: "pi.js", flag: "-e" };
const render = (injection, gateway, env = {}) =>
  inject(compile(profileWith({ injection }), CONTEXT), gateway, "/launch", env);

Deno.test("every profile compiles, and is registered under its file's name", () => {
  for (const { profile, load } of AGENTS) {
    compile(profile, { ...CONTEXT, source: profile.name, hasBuilder: !!load });
  }
  assert.deepEqual(
    AGENTS.map(({ profile }) => `${profile.name}.json`).sort(),
    readdirSync(join(ROOT, "agents/profiles")).sort(),
  );
});

Deno.test("the published JSON Schema is the compiler's own (deno task schema)", () => {
  assert.deepEqual(published, JSON.parse(JSON.stringify(jsonSchema())));
});

Deno.test("the compiler refuses a bad profile, and names the field", () => {
  const refusals = [
    ["colour", { colour: "red" }],
    ["injection.extra", { injection: { ...file, flag: "-c", extra: 1 } }],
    ["protocol", { protocol: "grpc" }],
    ["injection.method", { injection: { method: "patch-binary" } }],
    ["hooks.method", { hooks: { method: "rewrite-command" } }],
    ["hooks.instruction_file", { hooks: { method: "instruction-note" } }],
    ["skills.folder", { skills: { folder: "~/a/../../b" } }],
    ["skills.folder", { skills: { folder: "/skills" } }],
    ["plugin.asset", { plugin: { asset: "../x.js" } }],
    ["executable", { executable: "../mine" }],
    ["injection.file", { injection: { ...file, flag: "-c", file: "..\\c.json" } }],
    ["injection.flag", { injection: file }],
    ["injection.variable", { injection: { ...file, variable: "NODE_OPTIONS" } }],
    ["injection.content.a.0", { injection: { ...file, content: { a: ["{{home}}"] } } }],
    ["injection.host", { injection: { ...extension, host: "vim" } }],
    ["injection.asset", { injection: { ...extension, asset: "opencode.js" } }],
    ["injection.flag", { injection: { ...extension, flag: "--eval" } }],
    ["injection.managed.env.PATH", { injection: { ...file, managed: { env: { PATH: "x" } } } }],
    ["name", { name: "status" }],
    ["name", { name: "tools" }],
    ["injection.env.LD_PRELOAD", env({ LD_PRELOAD: "{{cave_base_url}}" })],
    ["injection.env.A_HOST", env({ A_HOST: "{{cave_secret}}" })],
    ["injection.env.A_HOST", env({ A_HOST: "{{cave_base_url}}/../x" })],
    ["injection.env.A_HOST", env({ A_HOST: "{{cave_base_url}}/v1?x=1" })],
    ["injection.env.A_HOST", env({ A_HOST: "{{cave_base_url}}@other.test" })],
    ["injection", env({ A_API_KEY: "{{cave_api_key}}" })],
    ["args.0", { args: ["{{ cave_base_url }}"] }],
    ["injection_completeness", { injection_completeness: "code-only" }],
    ["last_verified_at", { tested_agent_version: "1.0", last_verified_at: "2027-02-30" }],
    ["last_verified_at", { tested_agent_version: "1.0" }],
  ];
  for (const [field, change] of refusals) {
    assert.throws(
      () => compile(profileWith(change), CONTEXT),
      ({ message }) => message.includes(` ${field}: `),
      JSON.stringify(change),
    );
  }
});

Deno.test("a variable that renders empty is left out, and a team gets the managed form", async () => {
  const variables = { A_BASE_URL: "{{cave_base_url}}/v1", A_API_KEY: "{{cave_api_key}}" };
  const managed = { env: { A_HOST: "{{cave_proxy_url}}/{{cave_org_id}}", ...variables } };
  const injection = { method: "env", env: variables, managed };
  assert.deepEqual((await render(injection, LOCAL)).wiring.env, {
    A_BASE_URL: `${LOCAL.base_url}/v1`,
  });
  assert.deepEqual((await render(injection, TEAM)).wiring.env, {
    A_HOST: "https://team.test/acme",
    A_BASE_URL: "https://team.test/v1",
    A_API_KEY: TEAM.api_key,
  });
});

Deno.test("config in a variable is merged over the user's own, which must be JSON", async () => {
  const content = { api: { url: "{{cave_base_url}}", key: "{{cave_api_key}}" }, plugins: ["ours"] };
  const injection = { method: "config-env-content", variable: "A_CONFIG", content };
  const A_CONFIG = '{"api":{"key":"mine"}, /* why */ "plugins":["theirs"]}';
  const seen = async (gateway) =>
    JSON.parse((await render(injection, gateway, { A_CONFIG })).wiring.env.A_CONFIG);
  assert.deepEqual(await seen(LOCAL), {
    api: { key: "mine", url: LOCAL.base_url },
    plugins: ["theirs", "ours"],
  });
  assert.equal((await seen(TEAM)).api.key, TEAM.api_key);
  await assert.rejects(render(injection, LOCAL, { A_CONFIG: "{" }), /A_CONFIG/);
});

Deno.test("an overlay and an extension are files in the launch's folder", async () => {
  const managed = { content: { org: "{{cave_org_id}}" } };
  const overlay = { ...file, flag: "--config", variable: "A_CONFIG_PATH", managed };
  assert.deepEqual((await render(overlay, LOCAL)).wiring, {
    args: ["--config=/launch/c.json"],
    env: { A_CONFIG_PATH: "/launch/c.json" },
    files: { "c.json": { url: LOCAL.base_url } },
  });
  assert.deepEqual((await render(overlay, TEAM)).wiring.files, { "c.json": { org: "acme" } });

  const plugin = { ...extension, managed: { env: { A_API_KEY: "{{cave_api_key}}" } } };
  const { args, env } = (await render(plugin, TEAM)).wiring;
  assert.deepEqual([args, env], [["-e", "/launch/pi.js"], { A_API_KEY: TEAM.api_key }]);
});

Deno.test("a verification goes stale after 180 days, which fails the release check", async () => {
  const profile = profileWith({ last_verified_at: "2027-01-01" });
  assert.equal(verificationOf(profile, Date.parse("2027-06-30T23:00Z")), "verified");
  assert.equal(verificationOf(profile, Date.parse("2027-07-01")), "stale");
  const check = async (date) => {
    const args = ["task", "check:agents", date];
    return (await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output()).code;
  };
  assert.deepEqual([await check("2027-01-02"), await check("2127-01-01")], [0, 1]);
});

Deno.test("launching a built-in agent loads no validator", async () => {
  const args = ["info", "--json", "cli/wrap.ts"];
  const { stdout } = await new Deno.Command(Deno.execPath(), { args, cwd: ROOT }).output();
  const { roots, modules } = JSON.parse(new TextDecoder().decode(stdout));
  const loaded = new Set([
    ...roots,
    ...modules.map(({ specifier }) => specifier).filter((name) =>
      name.includes("/agents/builders/")
    ),
  ]);
  for (const name of loaded) {
    const { dependencies = [] } = modules.find(({ specifier }) => specifier === name) ?? {};
    for (const { code, isDynamic } of dependencies) {
      if (code && !isDynamic) loaded.add(code.specifier);
    }
  }
  assert.ok([...loaded].some((name) => name.endsWith("/launch/inject.ts")));
  assert.deepEqual([...loaded].filter((name) => /\bzod\b/.test(name)), []);
});
