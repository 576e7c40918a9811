import assert from "node:assert/strict";
import { windowsInvocation } from "../../agents/launch/windows.ts";

const ARGS = ["two words", "", 'say "hi" & exit', "%PATH%", "C:\\dir\\", "a\nb"];
const NPM = "C:\\Users\\A B\\npm";
/** The closing lines of npm's shims, for a script and for a native program. */
const SCRIPT_SHIM = 'IF EXIST "%dp0%\\node.exe" (\r\n  SET "_prog=%dp0%\\node.exe"\r\n)\r\n' +
  'endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*\r\n';
const NATIVE_SHIM = 'CALL :find_dp0\r\n"%dp0%\\node_modules\\a\\a.exe"   %*\r\n';

function start(files, args = ARGS, env = {}) {
  return windowsInvocation({ command: "a", args }, {
    env: { Path: `"${NPM}";;C:\\node`, PATHEXT: ".COM;.EXE;.BAT;.CMD;.PS1", ...env },
    isFile: (path) => path in files,
    readText: (path) => files[path],
  });
}

Deno.test("Windows takes folders in PATH's order and endings in PATHEXT's", () => {
  const files = { [`${NPM}\\a`]: "", [`${NPM}\\a.ps1`]: "", "a.exe": "" };
  assert.equal(start(files), undefined);
  Object.assign(files, { "C:\\node\\a.com": "", [`${NPM}\\a.exe`]: "", [`${NPM}\\a.cmd`]: "" });
  assert.deepEqual(start(files), { command: `${NPM}\\a.exe`, args: ARGS });
  assert.equal(start(files, [], { PATHEXT: ".CMD;.EXE" }).command, "cmd.exe");
});

Deno.test("an npm shim's target gets the arguments intact, with no cmd.exe between", () => {
  assert.deepEqual(start({ [`${NPM}\\a.cmd`]: SCRIPT_SHIM, "C:\\node\\node.exe": "" }), {
    command: "C:\\node\\node.exe",
    args: [`${NPM}\\node_modules\\a\\cli.js`, ...ARGS],
  });
  assert.deepEqual(start({ [`${NPM}\\a.cmd`]: NATIVE_SHIM }), {
    command: `${NPM}\\node_modules\\a\\a.exe`,
    args: ARGS,
  });
});

Deno.test("another batch file gets quoted arguments, and a line break is refused", () => {
  const files = { [`${NPM}\\a.bat`]: "@python -m a %*" };
  const { args, windowsRawArguments } = start(files, [...ARGS.slice(0, -1), 'x\\"y']);
  assert.ok(windowsRawArguments);
  assert.equal(
    args.at(-1),
    String
      .raw`""${NPM}\a.bat" "two words" "" "say ""hi"" & exit" "%%cd:~,%PATH%%cd:~,%" "C:\dir\\" "x\\""y""`,
  );
  assert.throws(() => start(files), /line break/);
});
