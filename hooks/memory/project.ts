import { foldersUp, statOf } from "../paths.ts";

/** The project that a folder belongs to: its Git repository, for all worktrees, or else itself. */
export function projectOf(folder: string): string {
  const start = Deno.realPathSync(folder);
  // A repository at the root would make one project of the whole disk.
  for (const at of foldersUp(start).slice(0, -1)) {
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
