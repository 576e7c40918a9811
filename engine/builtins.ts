/**
 * Node's modules, loaded on first use. They take longer than starting Deno, and a command that
 * stores one short text can do without them.
 */
import type { Buffer } from "node:buffer";
import type * as Crypto from "node:crypto";
import type * as Zlib from "node:zlib";

/** The class of `node:buffer`. */
export const nodeBuffer = (): typeof Buffer =>
  globalThis.process.getBuiltinModule("node:buffer").Buffer;

/** `node:crypto`. */
export const nodeCrypto = (): typeof Crypto => globalThis.process.getBuiltinModule("node:crypto");

/** `node:zlib`. */
export const nodeZlib = (): typeof Zlib => globalThis.process.getBuiltinModule("node:zlib");
