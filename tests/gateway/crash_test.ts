import assert from "node:assert/strict";
import { Engine, SqliteStore } from "../../mod.ts";
import { handleOf } from "../../engine/ccr/handle.ts";
import { Cli } from "../support/cli.ts";
import { DIALECTS } from "../support/dialects.ts";
import { TOOLS } from "../support/gateway.ts";
import { mockProvider } from "../support/provider.ts";
import { serviceLog, shell } from "../support/samples.ts";

const [dialect] = DIALECTS;

Deno.test("kill -9 among writers to one store leaves every handle that was sent retrievable", async () => {
  using cli = new Cli();
  const originals = new Map();
  await using provider = mockProvider();

  /** Keeps a gateway busy with four conversations, and kills it after `answers` of them. */
  async function runAndKill(answers) {
    const child = cli.spawn(["start", "--port", "0", "--upstream", `anthropic=${provider.url}`]);
    const reader = child.stdout.getReader();
    const url = new TextDecoder().decode((await reader.read()).value).trim() + dialect.path;
    reader.releaseLock();
    const client = async () => {
      while (true) {
        const log = serviceLog(originals.size + 1);
        originals.set(handleOf(log), log);
        const body = JSON.stringify(dialect.request([shell("./serve", log)], TOOLS));
        await (await fetch(url, { method: "POST", body })).bytes();
        if (--answers === 0) child.kill("SIGKILL");
      }
    };
    await Promise.allSettled([client(), client(), client(), client()]);
    await child.stdin.close();
    assert.equal((await child.output()).signal, "SIGKILL");
  }

  await Promise.all([3, 8, 13, 21].map(runAndKill));
  const sent = provider.received.map(({ text }) => text.match(/ccr_\w{32}/)?.[0]).filter(Boolean);
  assert(sent.length >= 45, `only ${sent.length} views were sent`);
  await using engine = new Engine({ store: new SqliteStore(`${cli.home}/store.db`) });
  for (const handle of sent) assert(await engine.retrieve(handle) === originals.get(handle));
});
