import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import { foldersUp, within } from "../../hooks/paths.ts";

const FOLDERS = [
  [posix, ["/", "/a", "/a/b c/d", "/a\\b/C:\\d"]],
  [win32, ["C:\\", "c:\\a", "C:\\a\\b c\\d", "\\\\host\\share\\", "\\\\host\\share\\a\\b"]],
];

Deno.test("paths are joined and climbed as node:path does it, on either system", () => {
  for (const [{ dirname, join }, folders] of FOLDERS) {
    for (const folder of folders) {
      const expected = [folder];
      while (dirname(expected.at(-1)) !== expected.at(-1)) expected.push(dirname(expected.at(-1)));
      assert.deepEqual(foldersUp(folder), expected);
      assert.equal(within(folder, "name"), join(folder, "name"));
    }
  }
});
