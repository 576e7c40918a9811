/**
 * Node's modules, loaded on first use. Either takes as long as starting Deno, and a command that
 * stores one short text can do without both.
 */
import type * as Crypto from "node:crypto";
import type * as Zlib from "node:zlib";

/** `node:crypto`. */
export const nodeCrypto = (): typeof Crypto => globalThis.process.getBuiltinModule("node:crypto");

/** `node:zlib`. */
export const nodeZlib = (): typeof Zlib => globalThis.process.getBuiltinModule("node:zlib");
