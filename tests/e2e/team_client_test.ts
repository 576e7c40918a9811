import assert from "node:assert/strict";
import { viaUrl } from "../../gateway/providers/via.ts";
import { assertOneLine } from "../support/cli.ts";
import { Desk } from "../support/desk.ts";
import { proxyTo, secureProvider, tls } from "../support/tls.ts";
import pi from "./agents/pi.ts";
import { installed } from "./support/install.ts";
import { deskWithLog, handleIn, LOG, writeFiles } from "./support/row.ts";
import { scriptedProvider } from "./support/scripted_provider.ts";
import { startTeam } from "./support/team.ts";

const PROVIDER_KEY = "dummy-key-of-the-user";
/** It lies beyond a proxy, and has a certificate from the company's own CA. */
const GATEWAY = "https://provider.test:8443";
const UPSTREAM = "https://upstream.test";
/** To try others: `deno task test:file tests/e2e/team_client_test.ts -- gemini opencode openclaw`. */
const AGENTS = Deno.args.length ? Deno.args.toSorted() : ["claude", "codex", "pi"];
const LINES = LOG.split("\n");

/** The arguments of every process, as another user of the machine reads them. */
async function processList() {
  const { stdout } = await new Deno.Command("ps", { args: ["axww", "-o", "args"] }).output();
  return new TextDecoder().decode(stdout);
}

Deno.test("a member works through the team's gateway on another host", async (t) => {
  await using team = await startTeam();
  const key = await team.member("acme", "ann");
  const adminKey = await team.member("acme", "boss", "--role", "admin");
  const replica = await team.replica({ env: { CAVE_SSRF_ALLOWLIST: "127.0.0.1" } });
  let providerUrl;
  await using front = secureProvider(async (request) => {
    const { pathname, search } = new URL(request.url), { method, headers } = request;
    if (headers.has("upgrade")) return new Response(null, { status: 426 });
    const body = request.body && await request.bytes();
    // No name server knows the upstream.
    const path = pathname.replace(viaUrl("", UPSTREAM), () => viaUrl("", providerUrl));
    return fetch(replica.url + path + search, { method, headers, body });
  });
  using proxy = await proxyTo(front.port);
  const network = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: tls("ca") };
  const chosen = { ...network, CAVE_GATEWAY_URL: GATEWAY };
  const logIn = async (desk, stdin) =>
    assert.equal((await desk.run(["login", GATEWAY], { stdin, env: network })).code, 0);
  let handle;

  for (const name of AGENTS) {
    await t.step(`${name} keeps its upstream and key, and retrieves from there`, async () => {
      const row = (await import(`./agents/${name}.ts`)).default;
      using desk = deskWithLog(await installed(name));
      desk.write("project/serve", "#!/bin/sh\nenv > variables\ncat output\n");
      let processes;
      await using provider = scriptedProvider(
        row.shell("./serve"),
        ({ texts }) => row.retrieve({ handle: handle = handleIn(texts[0]), lines: "100-104" }),
        async () => (processes = await processList(), "done"),
      );
      providerUrl = provider.url;
      const { env, files } = row.user({ upstream: `${UPSTREAM}/own`, key: PROVIDER_KEY, desk });
      writeFiles(desk, files);
      await logIn(desk, key);
      const { code, stderr } = await desk.caveman([name, ...row.args], { ...env, ...chosen });
      assert.equal(code, 0, stderr);

      const [view, retrieved] = provider.requests[2].texts;
      assert.ok(view.length < LOG.length / 10 && !view.includes(LINES[99]), view);
      assert.ok(retrieved.includes(LINES[99]), retrieved);
      assert.match(stderr, /Saved about [\d,]+ tokens .* with 1 result shortened/);
      for (const { path, query, headers, body } of provider.requests) {
        const sent = JSON.stringify([path, query, [...headers], body]);
        assert.ok(path.startsWith("/own/") && sent.includes(PROVIDER_KEY) && !sent.includes(key));
      }
      assert.ok(processes.includes("launch-gateway") && !processes.includes(key));
      assert.ok(!processes.includes(proxy.url));
      const variables = Deno.readTextFileSync(`${desk.project}/variables`);
      assert.ok(variables.includes("PATH=") && !variables.includes(key));
      assert.equal((await desk.json(["status"])).store.originals, 0);
    });
  }

  await t.step("a plugin sends a local model's requests straight to it", async () => {
    using desk = deskWithLog(await installed("pi"));
    await using provider = scriptedProvider(pi.shell("./serve"));
    const { env, files } = pi.user({ upstream: provider.url, key: PROVIDER_KEY, desk });
    writeFiles(desk, files);
    await logIn(desk, key);
    await desk.caveman(["pi", ...pi.args], { ...env, ...chosen });
    assert.ok(provider.requests[1].texts[0].includes(LINES[99]));
  });

  await t.step("an admin reads everyone's figures, and no content", async () => {
    using desk = new Desk();
    await logIn(desk, adminKey);
    const { by, total } = await desk.json(["stats", "--team"], { env: chosen });
    assert.deepEqual(by.agent.map(({ name }) => name).sort(), AGENTS);
    assert.deepEqual(by.member.map(({ name }) => name), ["ann"]);
    assert.equal(total.requests.value, 3 * AGENTS.length);
    const status = await desk.json(["status"], { env: chosen });
    assert.deepEqual([status.team.role, status.team.totals.requests], ["admin", 0]);
    assertOneLine(
      await desk.caveman(["tools", "retrieve", handle], chosen),
      1,
      /Nothing is stored/,
    );
  });
});
