// Compiles a staged package to one binary. Further arguments, such as --target, go to deno compile.
import { join, resolve } from "node:path";
import { RUNTIME_FLAGS } from "../agents/self.ts";
import { ROOT } from "./stage/deno.ts";

const [stage, ...rest] = Deno.args;
const staged = (file: string): string => resolve(stage, file);
const { code } = await new Deno.Command(Deno.execPath(), {
  args: [
    "compile",
    // With lazy imports, every command would be left out of the binary.
    ...RUNTIME_FLAGS.filter((flag) => flag !== "--unstable-lazy-dynamic-imports"),
    "--no-check",
    ...["worker.js", "LICENSE", "NOTICES.txt"].flatMap((file) => ["--include", staged(file)]),
    ...rest.includes("--output") ? [] : ["--output", join(ROOT, "dist/caveman")],
    ...rest,
    staged("main.js"),
  ],
}).spawn().status;
Deno.exit(code);
