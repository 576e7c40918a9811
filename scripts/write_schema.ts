import { jsonSchema } from "../agents/compile.ts";

const file = new URL("../agents/profile.schema.json", import.meta.url);
Deno.writeTextFileSync(file, JSON.stringify(jsonSchema(), null, 2));
