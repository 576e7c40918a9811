import assert from "node:assert/strict";
import { readInput } from "../../../engine/compressors/input.ts";
import { detect } from "../../../engine/compressors/registry.ts";
import { schemas } from "../../../engine/compressors/schemas.ts";

const FILLER = "It is a handy thing to have around.";
const compress = async (value, options = {}) =>
  await schemas.compress(readInput(JSON.stringify(value, null, 2)), options);
const parsed = async (value, options) =>
  JSON.parse(
    (await compress(value, options)).filter((line) => !line.startsWith("[left out")).join(""),
  );

/** One schema, with `say` giving the annotations at each place that may have them. */
const schemaWith = (say) => ({
  type: "object",
  ...say(),
  properties: {
    description: { type: "string", maxLength: 80, ...say() },
    title: { enum: ["title", { description: `A. ${FILLER}` }], ...say() },
    properties: { const: { title: "properties" }, default: { description: `A. ${FILLER}` } },
    labels: { type: "array", items: { anyOf: [{ $ref: "#/$defs/title", ...say() }, false] } },
  },
  $defs: { title: { type: "string", pattern: "^a\\. B$", ...say() } },
  dependentRequired: { title: ["description"] },
  required: ["description", "title"],
  additionalProperties: false,
  $schema: "https://json-schema.org/draft/2020-12/schema",
});
const tool = (description, inputSchema = { type: "object" }) => ({
  name: "a",
  description,
  inputSchema,
});

Deno.test("in each provider's list, only the annotations of a schema change", async () => {
  let [written, expected] = [0, 0];
  const long = schemaWith(() => ({ description: `Part ${written++}. ${FILLER}` }));
  const short = schemaWith(() => ({ description: `Part ${expected++}.` }));
  for (
    const list of [
      (inputSchema) => ({ result: { tools: [{ name: "file", inputSchema }] } }),
      (input_schema) => [{ name: "file", input_schema }],
      (parameters) => [{ type: "function", function: { name: "file", parameters, strict: true } }],
      (parameters) => [{ type: "function", name: "file", parameters }],
    ]
  ) {
    assert.equal(detect(readInput(JSON.stringify(list(long)))), schemas);
    assert.deepEqual(await parsed(list(long)), list(short));
  }
});

Deno.test("warnings, constraints, other scripts and the query's matches stay in a description", async () => {
  const stays = "Sends mail. It cannot be undone. At most 5 a day. 不可撤销。";
  assert.equal((await parsed([tool(stays.replace(" At", ` ${FILLER} At`))]))[0].description, stays);
  assert.match(
    (await parsed([tool(`Sends. ${FILLER}`)], { query: "handy" }))[0].description,
    /handy/,
  );
});

Deno.test("numbers keep their spelling, and the view says what it left out", async () => {
  const text = `[{"name":"a","description":"Adds. ${FILLER}","outputSchema":{},
    "inputSchema":{"type":"integer","maximum":18446744073709551615}}]`;
  const shown = (await schemas.compress(readInput(text), {})).join("\n");
  assert.match(shown, /"maximum":18446744073709551615/);
  assert.match(shown, /\[left out: parts of descriptions, outputSchema\]$/);
});

Deno.test("an agent reads every description, and cut-off JSON is declined", async () => {
  const tools = [tool(`Sends. ${FILLER}`)];
  assert.equal(await compress(tools, { forAgent: true }), undefined);
  assert.deepEqual(await schemas.tighten(readInput(JSON.stringify(tools, null, 2))), [
    JSON.stringify(tools),
  ]);
  assert.equal(
    await schemas.compress(readInput(JSON.stringify(tools).slice(0, -3)), {}),
    undefined,
  );
});
