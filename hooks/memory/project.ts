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
      return main ? Deno.realPathSync(main.startsWith(".") ? `${at}/${main}` : main) : at;
    }
  }
  return start;
}

/** What is at a path, if anything. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}
