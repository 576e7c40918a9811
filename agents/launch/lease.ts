/**
 * Keeps a launch's gateway running until the result is disposed of. It is a shared lock on a
 * file, so the system releases it however the process ends.
 */
export function holdLease(path: string): Disposable {
  const file = Deno.openSync(path);
  file.lockSync(false);
  return file;
}

/** Whether any process holds the lease. */
export function isLeased(path: string): boolean {
  try {
    using file = Deno.openSync(path);
    return !file.tryLockSync(true);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return false;
    throw error;
  }
}
