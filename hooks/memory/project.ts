/** The project that a folder belongs to: its Git repository, for all worktrees, or else itself. */
export function projectOf(folder: string): string {
  const start = Deno.realPathSync(folder);
  // `node:path` would add a fifth to the prompt hook's time.
  for (let at = start; /[\\/]/.test(at); at = at.replace(/[\\/][^\\/]*$/, "")) {
    const git = `${at}/.git`;
    const entry = statOf(git);
    if (entry) {
      const link = entry.isFile ? Deno.readTextFileSync(git) : "";
      const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(link)?.[1];
      const checkout = main?.startsWith(".") ? `${at}/${main}` : main;
      // A worktree that was copied or mounted alone names a checkout that is not there.
      return checkout && statOf(`${checkout}/.git`) ? Deno.realPathSync(checkout) : at;
    }
  }
  return start;
}

/** What is at a path, if anything that this user may see. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}
