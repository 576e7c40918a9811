/** What hooks and short commands need of absolute paths. `node:path` would add a fifth to their time. */

/** `/`, `C:\` or `\\server\share\`. */
const ROOT = /^(?:\/|\\\\[^\\]+\\[^\\]+\\?|[A-Za-z]:\\)/;

/** The path of a name in a folder. */
export function within(folder: string, name: string): string {
  const separator = separatorOf(folder);
  return folder.endsWith(separator) ? folder + name : folder + separator + name;
}

/** A folder, then each that holds it, up to the root. */
export function foldersUp(folder: string): string[] {
  const root = ROOT.exec(folder)?.[0] ?? folder;
  const names = folder.slice(root.length).split(separatorOf(folder)).filter(Boolean);
  return names.reduce((folders, name) => [within(folders[0], name), ...folders], [root]);
}

/** What is at a path, if anything that this user may see. */
export function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

function separatorOf(path: string): string {
  return path.startsWith("/") ? "/" : "\\";
}
