import assert from "node:assert/strict";
import { withArgs } from "../../cli/args.ts";
import { syntax as start } from "../../cli/start.ts";
import { syntax as pack } from "../../cli/tools/pack.ts";

async function parsed(syntax, line) {
  let given;
  await withArgs(syntax, line.split(" "), (...both) => Promise.resolve(void (given = both)));
  return given;
}

Deno.test("a repeated option takes one value each time, and leaves the operands", async () => {
  const syntax = { ...start, operands: pack.operands };
  assert.deepEqual(await parsed(syntax, "--upstream a=x one --upstream b=y two"), [
    { upstream: ["a=x", "b=y"] },
    ["one", "two"],
  ]);
  await assert.rejects(parsed(start, "--upstream a=x 8080"), /too many arguments/);
});

Deno.test("--prefer takes the sources up to the next option or --", async () => {
  assert.deepEqual(await parsed(pack, "a --prefer b c --json d --prefer e -- f"), [
    { prefer: ["b", "c", "e"], json: true },
    ["a", "d", "f"],
  ]);
});
