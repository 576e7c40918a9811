import { join } from "node:path";
import { messages } from "../../agents/launch/gateway_process.ts";
import { Cli, CLI_ARGS } from "./cli.ts";

const OWN_SETTINGS = /^(AWS_|SSL_CERT_|DENO_CERT|DENO_TLS|NODE_EXTRA_CA)|_PROXY$/i;

/** A child with none of this machine's proxies, CAs or AWS credentials. */
export function isolatedChild(args, env = {}) {
  const cli = new Cli();
  const inherited = Object.entries(cli.env()).filter(([name]) => !OWN_SETTINGS.test(name));
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd: cli.dir,
    clearEnv: true,
    env: {
      ...Object.fromEntries(inherited),
      AWS_EC2_METADATA_DISABLED: "true",
      AWS_CONFIG_FILE: join(cli.dir, "no-config"),
      AWS_SHARED_CREDENTIALS_FILE: join(cli.dir, "no-credentials"),
      ...env,
    },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const input = child.stdin.getWriter();
  const output = messages(child.stdout);
  const stderr = new Response(child.stderr).text();
  let stopped;
  /** Ends the child, and returns what it wrote to stderr. */
  const stop = () =>
    stopped ??= (async () => {
      child.kill("SIGKILL");
      await Promise.all([child.status, input.close(), Array.fromAsync(output)]);
      return stderr;
    })();
  return {
    cli,
    stop,
    /** Writes a line of JSON, and reads one. */
    async ask(message) {
      await input.write(new TextEncoder().encode(`${JSON.stringify(message)}\n`));
      const { value } = await output.next();
      if (value === undefined) throw new Error(await stderr);
      return value;
    },
    async [Symbol.asyncDispose]() {
      await stop();
      cli[Symbol.dispose]();
    },
  };
}

/** A launch's own gateway, as `wrap` starts it. */
export async function launchGateway({ env, mode = "compress", upstreams = {} } = {}) {
  const child = isolatedChild([...CLI_ARGS, "launch-gateway"], env);
  const { url, error } = await child.ask({ origin: { launch: "test" }, work: { mode, upstreams } });
  if (error) throw new Error(error);
  return { ...child, url };
}
