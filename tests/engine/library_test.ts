import assert from "node:assert/strict";
import { ROOT } from "../support/cli.ts";
import { ODD_LINE, serviceLog } from "../support/samples.ts";
import { fixture, FIXTURES } from "./compressors/views.ts";

Deno.test("with the memory store, the library needs no permissions", async () => {
  // These two load a parser, and prose is never shortened.
  const names = FIXTURES.filter((name) => !["source", "html", "prose"].includes(name));
  const program = `
    import { Engine } from "@caveman/cli";
    await using engine = new Engine();
    const { handle } = await engine.compress(${JSON.stringify(serviceLog())});
    await engine.view({ text: "ok" });
    for (const text of ${JSON.stringify(names.map(fixture))}) {
      const { reason } = await engine.compress(text);
      if (reason) throw new Error(reason);
    }
    const text = await engine.retrieve(handle);
    console.log((await engine.pack([{ name: "log", text }], { query: "checksum", budget: 900 })).text);`;
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "--no-prompt", "--config", `${ROOT}/deno.json`, "-"],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  await new Blob([program]).stream().pipeTo(child.stdin);
  assert(new TextDecoder().decode((await child.output()).stdout).includes(ODD_LINE));
});
