// `compressors_once.ts SMALL LARGE` prints the CPU seconds that this new process takes to compress
// the file LARGE, once SMALL has loaded the parser.
import { Engine } from "../../engine/engine.ts";
import { cpuSeconds } from "./measure.ts";

await using engine = new Engine();
await engine.compress(Deno.readTextFileSync(Deno.args[0]));
const text = Deno.readTextFileSync(Deno.args[1]);
console.log(String(await cpuSeconds(() => engine.compress(text), 1)));
