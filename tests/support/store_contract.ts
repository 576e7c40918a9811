import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { BudgetExceeded } from "../../engine/errors.ts";
import { handleOf } from "../../engine/ccr/handle.ts";

const DAY = 24 * 60 * 60 * 1000;
const random = (length) => new Uint8Array(randomBytes(length));

function proposal(key, text, original = random(100)) {
  return {
    key,
    original,
    view: { text, handle: handleOf(original), type: "log", lossy: true, saved: 9 },
  };
}

/** What every store promises. `open(options)` gives an empty one. */
export function storeContract(name, open) {
  const test = (title, fn) => Deno.test(`${name}: ${title}`, fn);

  test("an original comes back exactly, and an unknown handle gives nothing", async () => {
    await using store = await open({});
    for (
      const original of [
        new Uint8Array(),
        new Uint8Array([0xef, 0xbb, 0xbf, 0, 0xff]),
        random(70_000),
        random(2_200_000),
      ]
    ) {
      assert.equal(await store.put(original), handleOf(original));
      assert.deepEqual(await store.get(handleOf(original)), original);
    }
    assert.equal(await store.get(handleOf("never stored")), undefined);
  });

  test("the first decision wins, also when it was to send whole", async () => {
    await using store = await open({});
    const early = proposal("a", "\ufeffearly \0 view 🦴");
    await store.decide("c", [early, { key: "b" }]);
    const winners = await store.decide("c", [proposal("a", "late"), proposal("b", "late"), {
      key: "c",
    }]);
    assert.deepEqual(winners, [{ key: "a", view: early.view }, { key: "b" }, { key: "c" }]);
    assert.deepEqual(
      await store.decisions("c", ["a", "b", "z"]),
      new Map([["a", winners[0]], ["b", winners[1]]]),
    );
    assert.deepEqual(await store.get(early.view.handle), early.original);
  });

  test("views are listed newest first, or by their original", async () => {
    await using store = await open({});
    const [old, late] = [proposal("a", "old"), proposal("c", "late")];
    late.view.pages = ["AAAA", "BBBB"];
    await store.decide("c", [old, { key: "b" }, late]);
    assert.deepEqual(await store.views({ limit: 5 }), [late.view, old.view]);
    assert.deepEqual(await store.views({ handle: old.view.handle, limit: 5 }), [old.view]);
  });

  test("writers that race agree on one view", async () => {
    await using store = await open({});
    const winners = await Promise.all(
      [..."wxyz"].map((text) => store.decide("c", [proposal("a", text)])),
    );
    assert.equal(new Set(winners.map(([{ view }]) => view.text)).size, 1);
  });

  test("past the budget a write is refused whole, and old handles still work", async () => {
    await using store = await open({ budget: 200_000 });
    const old = random(100_000);
    await store.put(old);
    await assert.rejects(store.put(random(150_000)), BudgetExceeded);
    await assert.rejects(
      store.decide("c", [proposal("a", "x"), proposal("b", "y", random(150_000))]),
      BudgetExceeded,
    );
    assert.equal((await store.decisions("c", ["a", "b"])).size, 0);
    assert.deepEqual(await store.get(await store.put(old)), old);
  });

  test("pruning goes by last use, and leaves an active conversation whole", async () => {
    let now = 0;
    await using store = await open({ now: () => now });
    const [active, idle] = [proposal("a", "x"), proposal("a", "y", random(50_000))];
    await store.decide("active", [active]);
    await store.decide("idle", [idle]);
    const [read, unread] = [await store.put(random(10)), await store.put(random(10))];
    now = 10 * DAY;
    await store.decisions("active", ["a"]);
    await store.get(read);
    const planned = await store.prune({ unusedForMs: DAY, dryRun: true });
    assert.equal((await store.usage()).originals, 4);
    assert.deepEqual(await store.prune({ unusedForMs: 0 }), planned);
    assert.deepEqual([planned.originals, planned.conversations, planned.bytes > 40_000], [
      2,
      1,
      true,
    ]);
    const handles = [active.view.handle, read, idle.view.handle, unread];
    assert.deepEqual((await Promise.all(handles.map((h) => store.get(h)))).map(Boolean), [
      true,
      true,
      false,
      false,
    ]);
    assert.equal((await store.decisions("active", ["a"])).size, 1);
    assert.equal((await store.decisions("idle", ["a"])).size, 0);
  });

  test("a newer observation of a file makes the older one stale, in its own scope", async () => {
    await using store = await open({});
    const file = (scope, subject) => ({ type: "FileObservation", scope, subject });
    const states = async (scope) =>
      (await store.objects({ scope })).map(({ subject, currentness }) =>
        `${subject} ${currentness}`
      );
    const [one, two] = [random(10), random(10)];
    for (const filing of [file("p", "a"), file("p", "b"), file("q", "a")]) {
      await store.put(one, filing);
    }
    await store.put(two, file("p", "a"));
    assert.deepEqual(await states("p"), ["a current", "b current", "a stale"]);
    await store.decide("c", [{
      key: "k",
      filing: { ...file("p", "b"), handle: handleOf("sent whole") },
    }]);
    await store.put(one, file("p", "a"));
    assert.deepEqual(await states("p"), ["a current", "a stale", "b stale"]);
    assert.deepEqual(await states("q"), ["a current"]);
  });

  test("pruning leaves what was remembered until it is archived", async () => {
    let now = 0;
    await using store = await open({ now: () => now });
    await store.put(random(10), { type: "TaskDecision", scope: "p", subject: "tabs" });
    await store.put(random(10), { type: "TestResult", scope: "p", subject: "run" });
    assert.equal(
      (await store.objects({ types: ["TestResult"], currentness: "current" })).length,
      1,
    );
    now = 10 * DAY;
    await store.prune({ unusedForMs: DAY });
    const [kept, ...others] = await store.objects({});
    assert.deepEqual([kept.subject, others], ["tabs", []]);
    await store.archive(kept.id);
    await store.prune({ unusedForMs: DAY });
    assert.deepEqual(await store.objects({}), []);
  });
}
