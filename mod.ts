/**
 * Caveman shortens the text that a model reads, and keeps every original retrievable.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import { Engine } from "@caveman/cli";
 *
 * const lines = Array.from({ length: 500 }, (_, i) => `12:00:00 INFO served request ${i} in 4 ms`);
 * lines[321] = "12:00:00 ERROR lost the database";
 * const log = lines.join("\n");
 *
 * await using engine = new Engine();
 * const view = await engine.compress(log);
 * assert(view.text.length < log.length / 10);
 * assert(view.text.includes("lost the database"));
 * assert.equal(await engine.retrieve(view.handle), log);
 * ```
 *
 * @module
 */
export { type CompressOptions, Engine, type EngineOptions, type View } from "./engine/engine.ts";
export type { Handle } from "./engine/ccr/handle.ts";
export { MemoryStore } from "./engine/ccr/memory_store.ts";
export type { RetrieveOptions } from "./engine/ccr/retrieve.ts";
export { SqliteStore } from "./engine/ccr/sqlite_store.ts";
export type { Store, StoreOptions } from "./engine/ccr/store.ts";
export { BudgetExceeded, CavemanError, NotFound } from "./engine/errors.ts";
export { SAFETY, type SafetyClass } from "./engine/safety.ts";
export { countTokens, estimateTokens } from "./engine/tokens.ts";

// Not awaited: the program imports the modules above, and this one must finish loading first.
if (import.meta.main) import("./main.ts");
