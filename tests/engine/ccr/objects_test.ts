import assert from "node:assert/strict";
import { Engine, MemoryStore, NotFound } from "../../../mod.ts";
import { play, serviceLog, shell } from "../../support/samples.ts";

Deno.test("a conversation's results are filed under their types, and a reread makes one stale", async () => {
  await using engine = new Engine({ project: "app" });
  const read = (text) => ({ name: "Read", input: { file_path: "run.log" }, text });
  await play(engine, [shell("./serve", serviceLog(1)), read(serviceLog(2)), read("emptied")]);
  const objects = await engine.objects.list({ scope: "app" });
  assert.deepEqual(objects.map(({ type, subject, currentness }) => [type, subject, currentness]), [
    ["FileObservation", "run.log", "stale"],
    ["CommandResult", "Bash", "current"],
  ]);
  assert.equal(await engine.retrieve(objects[0].pointer), serviceLog(2));
  assert.equal(await engine.retrieve(`ccr://${objects[1].handle}`), serviceLog(1));
});

Deno.test("an object cools as it goes unused, and can be archived", async () => {
  for (const [hours, lifecycle] of [[0, "hot"], [5, "warm"], [500, "cold"]]) {
    const store = new MemoryStore({ now: () => Date.now() - hours * 3_600_000 });
    const { objects } = new Engine({ store });
    const { pointer, ...object } = await objects.keep("TaskContract", "goal", "Ship it.");
    assert.equal(object.lifecycle, lifecycle);
    await objects.archive(pointer);
    assert.equal((await objects.get(pointer)).lifecycle, "archived");
  }
});

Deno.test("an unknown type is refused, and an unknown object is NotFound", async () => {
  await using engine = new Engine();
  await assert.rejects(engine.objects.keep("Note", "a", "b"), /Use one of: FileObservation/);
  await assert.rejects(engine.retrieve(`ccr://ccr_obj_${"0".repeat(32)}`), NotFound);
});
