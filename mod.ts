/**
 * Caveman shortens the text that a model reads, and keeps every original retrievable.
 *
 * @example Shorten a log, and get any of it back
 * ```ts
 * import assert from "node:assert/strict";
 * import { Engine } from "@caveman/cli";
 *
 * const lines = Array.from({ length: 500 }, (_, i) => `12:00:00 INFO served request ${i} in 4 ms`);
 * lines[321] = "12:00:00 ERROR lost the database";
 * const log = lines.join("\n");
 *
 * await using engine = new Engine(); // in memory; pass { store } for SQLite
 * const view = await engine.compress(log);
 * assert(view.text.length < log.length / 10);
 * assert(view.text.includes("lost the database"));
 * assert.equal(await engine.retrieve(view.handle, { lines: [8, 8] }), `8: ${lines[7]}\n`);
 * assert.equal(await engine.retrieve(view.handle), log);
 * ```
 *
 * @example Pack what matters to a question into a budget
 * ```ts
 * import assert from "node:assert/strict";
 * import { Engine } from "@caveman/cli";
 *
 * await using engine = new Engine();
 * const pack = await engine.pack([
 *   { name: "deploy.md", text: "Deploys roll back when the health check fails." },
 *   { name: "style.md", text: "Use two spaces." },
 * ], { query: "roll back a deploy", budget: 100 });
 * assert(pack.tokens <= 100);
 * assert.equal(pack.parts[0].source, "deploy.md");
 * assert.equal(await engine.retrieve(pack.leftOut[0].handle), "Use two spaces.");
 * ```
 *
 * @example Keep typed objects
 * ```ts
 * import assert from "node:assert/strict";
 * import { Engine } from "@caveman/cli";
 *
 * await using engine = new Engine();
 * const old = await engine.objects.keep("FileObservation", "a.txt", "one");
 * await engine.objects.keep("FileObservation", "a.txt", "two");
 * assert.equal((await engine.objects.get(old.pointer)).currentness, "stale");
 * assert.equal(await engine.retrieve(old.pointer), "one");
 * ```
 *
 * @example Convert JSON to TOON and back
 * ```ts
 * import assert from "node:assert/strict";
 * import { jsonToToon, toonToJson } from "@caveman/cli";
 *
 * const json = '[{"id":9007199254740993,"price":1.50},{"id":2,"price":null}]';
 * assert.equal(jsonToToon(json), "[2]{id,price}:\n  9007199254740993,1.50\n  2,null");
 * assert.equal(toonToJson(jsonToToon(json)), json);
 * ```
 *
 * @module
 */
import "./engine/preload.ts";

export { type CompressOptions, Engine, type EngineOptions, type View } from "./engine/engine.ts";
export type { Handle } from "./engine/ccr/handle.ts";
export { MemoryStore } from "./engine/ccr/memory_store.ts";
export type { ObjectFilter, ObjectType } from "./engine/ccr/object.ts";
export type { CcrObject, Objects } from "./engine/ccr/objects.ts";
export type { RetrieveOptions } from "./engine/ccr/retrieve.ts";
export { SqliteStore, type SqliteStoreOptions } from "./engine/ccr/sqlite_store.ts";
export type { Store, StoreOptions } from "./engine/ccr/store.ts";
export type { Reason } from "./engine/draft.ts";
export { BudgetExceeded, CavemanError, NotFound } from "./engine/errors.ts";
export type { Pack, PackOptions, PackPart, PackSource } from "./engine/pack.ts";
export { SAFETY, type SafetyClass } from "./engine/safety.ts";
export { countTokens, estimateTokens } from "./engine/tokens.ts";
export { jsonToToon, toonToJson } from "./engine/toon.ts";

// Not awaited: the program imports the modules above, and this one must finish loading first.
if (import.meta.main) import("./main.ts");
