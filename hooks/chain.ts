import { decode, encode } from "../engine/text.ts";

/** What the user's own statusline command prints for this input, whatever its exit code. */
export async function runStatusline(command: string, input: string): Promise<string> {
  // Claude Code runs it with Git Bash on Windows.
  const child = new Deno.Command(Deno.build.os === "windows" ? "bash" : "/bin/sh", {
    args: ["-c", command],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const writer = child.stdin.getWriter();
  // The command need not read its input.
  writer.write(encode(input)).then(() => writer.close()).catch(() => {});
  return decode((await child.output()).stdout).replace(/[\r\n]+$/, "");
}
