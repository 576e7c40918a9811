import assert from "node:assert/strict";
import { join } from "node:path";
import { build as openclaw } from "../../agents/builders/openclaw.ts";
import { build as opencode } from "../../agents/builders/opencode.ts";
import { build as pi } from "../../agents/builders/pi.ts";
import { Cli } from "../support/cli.ts";

/** What a builder makes of a command line, for a user with these variables and files. */
function routeOf(build, line: string, env = {}, files = {}) {
  using cli = new Cli();
  for (const [name, text] of Object.entries(files)) cli.write(name, text as string);
  const args = line.split(" ").filter(Boolean);
  return build({ args, env, cwd: join(cli.dir, "project"), userHome: cli.dir, terminal: false });
}

Deno.test("OpenCode runs plainly where no plugin of ours would see its requests", () => {
  assert.match(routeOf(opencode, "run --pure hi").unrouted, /pure mode/);
  assert.match(routeOf(opencode, "", { OPENCODE_PURE: "1" }).unrouted, /pure mode/);
  assert.match(routeOf(opencode, "attach http://localhost").unrouted, /opencode serve/);
  assert.match(routeOf(opencode, "run --attach=http://localhost").unrouted, /opencode serve/);
  assert.equal(routeOf(opencode, "run -- --pure", { OPENCODE_PURE: "0" }).unrouted, undefined);
});

Deno.test("a user who checks no certificates is not put behind a gateway that does", () => {
  for (const build of [opencode, pi, openclaw]) {
    assert.match(routeOf(build, "chat", { NODE_TLS_REJECT_UNAUTHORIZED: "0" }).unrouted, /certif/);
  }
});

Deno.test("the gateway gets the proxy that Pi or OpenClaw takes from its own files", () => {
  const proxy = "http://127.0.0.1:9";
  const settings = { ".pi/agent/settings.json": `\uFEFF{"httpProxy":"${proxy}"}` };
  assert.equal(routeOf(pi, "", {}, settings).env.HTTPS_PROXY, proxy);
  assert.equal(routeOf(pi, "", { HTTPS_PROXY: "own" }, settings).env.HTTPS_PROXY, "own");
  const dotenv = { ".openclaw/.env": `HTTPS_PROXY="${proxy}"\r\n` };
  assert.equal(routeOf(openclaw, "chat", {}, dotenv).env.HTTPS_PROXY, proxy);
});

Deno.test("only a list that replaces Pi's tools gains ours, and not with --off", () => {
  const argsOf = (line, retrieves = true) =>
    routeOf(pi, line).wire({ injected: { args: [] }, retrieves }).args.join(" ");
  assert.equal(argsOf("-t read,bash hi"), "-t read,bash,caveman_retrieve hi");
  assert.equal(argsOf("-t read", false), "-t read");
  for (const line of ["--tools +grep", "--tools -bash", "-- --tools read"]) {
    assert.equal(argsOf(line), line);
  }
});

Deno.test("OpenClaw is routed only where it calls the model itself", () => {
  for (const line of ["chat", "tui --local", "--profile work agent exec hi", "agent --local"]) {
    assert.equal(routeOf(openclaw, line).unrouted, undefined, line);
  }
  for (const line of ["", "tui", "gateway run", "agent -m exec", "--profile chat tui"]) {
    assert.match(routeOf(openclaw, line).unrouted ?? "routed", /^only "chat"/, line);
  }
  assert.match(routeOf(openclaw, "agent exec --isolated hi").unrouted, /--isolated/);
  assert.match(routeOf(openclaw, "--container box chat").unrouted, /container/);
  assert.match(routeOf(openclaw, "chat", { OPENCLAW_PROFILE: "work" }).unrouted, /profile/);
  assert.match(routeOf(openclaw, "--dev chat", { OPENCLAW_STATE_DIR: "s" }).unrouted, /profile/);
  assert.match(routeOf(openclaw, "chat", { OPENCLAW_CONFIG_PATH: "c" }).unrouted, /STATE_DIR/);
});

Deno.test("OpenClaw runs plainly when its config rules out the plugin or the gateway", () => {
  for (
    const [config, reason] of [
      ["{ plugins: { enabled: false } }", /does not allow/],
      ["{ plugins: { deny: ['caveman'] } }", /does not allow/],
      ["{ proxy: { proxyUrl: 'http://127.0.0.1:9' } }", /proxy of its own/],
      ["{ models: { providers: { corp: { request: { tls: {} } } } } }", /provider corp/],
      ["{ $include: 'openclaw.json' }", /nest too deeply/],
      ["{ plugins", /cannot be read/],
    ]
  ) {
    const files = { ".openclaw/openclaw.json": config };
    assert.match(routeOf(openclaw, "chat", {}, files).unrouted, reason);
  }
});
