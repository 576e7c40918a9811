import { decode, encode } from "./text.ts";

const SIDECARS = ["-wal", "-shm"];
const PRIVATE = 0o600;
/** Room for three identities. The record is padded to it, so that it is never truncated. */
const RECORD_BYTES = 192;

/** What tells a file from another that takes its name, or even its inode. Empty if there is none. */
export function identityOf(path: string): string {
  try {
    const { ino, birthtime } = Deno.statSync(path);
    return `${ino}@${birthtime?.getTime()}`;
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return "";
    throw error;
  }
}

/**
 * The sole right to open, create or move a database's files. SQLite finds sidecars by name, so it
 * would mix one database with another's log. The lock file records which belong together.
 */
export class DatabaseFiles implements Disposable {
  readonly #lock?: Deno.FsFile;
  readonly #record: string = "";

  /** Throws as SQLite does if another process has the right. */
  constructor(private readonly path: string) {
    try {
      const options = { create: true, read: true, write: true, mode: PRIVATE };
      this.#lock = Deno.openSync(`${path}-lock`, options);
    } catch {
      return; // Where no file can be written, none is moved either.
    }
    try {
      if (!this.#lock.tryLockSync(true)) throw new Error("database is locked");
      const bytes = new Uint8Array(RECORD_BYTES);
      this.#record = decode(bytes.subarray(0, this.#lock.readSync(bytes) ?? 0)).trimEnd();
    } catch (error) {
      this.#lock.close();
      throw error;
    }
  }

  /** Makes the file if it is missing, and removes the sidecars of one that it has replaced. */
  prepare(): void {
    const [recorded, ...sidecars] = this.#record.split(",");
    const identity = identityOf(this.path);
    for (const [i, suffix] of SIDECARS.entries()) {
      const isStray = identity !== recorded && identityOf(this.path + suffix) === sidecars[i];
      if (isStray && sidecars[i]) Deno.removeSync(this.path + suffix);
    }
    // Sidecars take the mode of the file. An existing file is never opened here, because closing
    // any descriptor would drop the locks of this process's other connections.
    if (!identity) Deno.openSync(this.path, { create: true, write: true, mode: PRIVATE }).close();
  }

  /** Notes that the files now present belong together. */
  record(): void {
    const record = ["", ...SIDECARS].map((suffix) => identityOf(this.path + suffix)).join();
    if (record === this.#record) return;
    try {
      this.#lock?.seekSync(0, Deno.SeekMode.Start);
      this.#lock?.writeSync(encode(record.padEnd(RECORD_BYTES)));
    } catch {
      // A database on a full disk must still open.
    }
  }

  /** Renames the file with its sidecars. */
  moveTo(path: string): void {
    for (const suffix of [...SIDECARS, ""]) {
      if (identityOf(this.path + suffix)) Deno.renameSync(this.path + suffix, path + suffix);
    }
  }

  [Symbol.dispose](): void {
    this.#lock?.close();
  }
}
