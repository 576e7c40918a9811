import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { minified, parseJson } from "../../engine/compressors/json/parse.ts";
import { readTables } from "../../engine/compressors/table/read.ts";
import { forEachAttribute, parseXml } from "../../engine/compressors/xml/parse.ts";
import { readDocuments } from "../../engine/compressors/yaml/tree.ts";
import { printedBy } from "../../engine/results/shell.ts";
import { unwrap } from "../../engine/results/wrapper.ts";
import { Json, splice } from "../../gateway/json.ts";
import { metered } from "../../gateway/meter.ts";
import { protocolOf } from "../../gateway/protocols/registry.ts";
import { DIALECTS } from "../support/dialects.ts";

const encode = (text) => new TextEncoder().encode(text);
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 11, numRuns: 500 });
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength, size: "max" });
/** Text made of the pieces that a grammar cares about. */
const soup = (...pieces) => list(fc.constantFrom(...pieces), 0, 14).map((all) => all.join(""));

const awkward = soup(...'\\"{}[],: é🦴\n\u2028', "\\u", "a");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(awkward, fc.double(), fc.constantFrom(null, true)),
    fc.array(tie("value"), { maxLength: 4 }),
    fc.dictionary(awkward, tie("value"), { maxKeys: 4 }),
  ),
}));
const json = fc.tuple(value, fc.constantFrom("", "\t", " \r\n"))
  .map(([each, indent]) => JSON.stringify(each, null, indent));

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

Deno.test("splicing any values gives what editing the parsed JSON gives", async () => {
  await holds(json, list(fc.nat(3), 1, 9), awkward, (text, dice, replacement) => {
    const body = encode(text), edits = [];
    let visits = 0;
    const edited = (at, value) => {
      if (dice[visits++ % dice.length] === 0) {
        edits.unshift({ at, bytes: encode(JSON.stringify(replacement)) });
        return replacement;
      }
      if (Array.isArray(value)) return value.map((item, i) => edited(at.items[i], item));
      if (!value || typeof value !== "object") return value;
      return Object.fromEntries(
        Object.entries(value).map(([key, member]) => [
          key,
          /^\p{ASCII}*$/u.test(key) ? edited(at.get(key), member) : member,
        ]),
      );
    };
    const expected = edited(Json.parse(body), JSON.parse(text));
    assert.deepEqual(JSON.parse(new TextDecoder().decode(splice(body, edits))), expected);
  });
});

Deno.test("both JSON readers agree with JSON.parse, on whole and on spoiled text", async () => {
  const spoiled = fc.tuple(json, fc.nat(), fc.nat(2), fc.constantFrom("", ...'\\"{}[],:0e-'))
    .map(([text, at, gone, added]) => [...text].toSpliced(at % text.length, gone, added).join(""));
  await holds(fc.oneof(json, spoiled), (text) => {
    const expected = parsed(text), root = parseJson(text);
    let scanned;
    try {
      scanned = Json.parse(encode(text)).value;
    } catch (error) {
      assert(error instanceof SyntaxError);
    }
    assert.deepEqual(scanned, expected);
    const valueOf = ({ start, end, children }) =>
      !children
        ? JSON.parse(text.slice(start, end))
        : text[start] === "["
        ? children.map(valueOf)
        : Object.fromEntries(children.map((each) => [JSON.parse(`"${each.key}"`), valueOf(each)]));
    assert.deepEqual(root && valueOf(root), expected);
    if (root) assert.deepEqual(JSON.parse(minified(text)), expected);
  });
});

Deno.test("a response is relayed exactly and counted once, however it is cut or spoiled", async () => {
  const flips = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 2 });
  const sizes = list(fc.integer({ min: 1, max: 200 }), 1, 5);
  await holds(fc.constantFrom(...DIALECTS), flips, sizes, async (dialect, flips, sizes) => {
    const bytes = await new Blob(dialect.events).bytes(), chunks = [], counted = [];
    for (const [at, byte] of flips) bytes[at % bytes.length] = byte;
    for (let at = 0; at < bytes.length;) {
      chunks.push(bytes.slice(at, at += sizes[chunks.length % sizes.length]));
    }
    const protocol = protocolOf("POST", dialect.path.split("?")[0]);
    const response = new Response(ReadableStream.from(chunks));
    const relayed = metered(response, protocol, (usage) => counted.push(usage));
    assert.deepEqual(await new Response(relayed).bytes(), bytes);
    assert.equal(counted.length, 1);
    if (!flips.length) assert.deepEqual(counted[0], dialect.usage);
    assert(Object.values(counted[0] ?? {}).every((n) => Number.isSafeInteger(n) && n >= 0));
  });
});

Deno.test("XML is read as it was written, and any other text has ordered ranges or none", async () => {
  const { element } = fc.letrec((tie) => ({
    element: fc.record({
      name: fc.constantFrom("a", "x:b", "é-1"),
      note: soup(..."/>'= \n"),
      filler: fc.constantFrom("", "\n ", "a > b", "<!-- <a> -->", "<![CDATA[</a>]]>", "<?p <?>"),
      children: fc.oneof({ maxDepth: 3 }, fc.constant([]), list(tie("element"), 1, 3)),
    }),
  }));
  const written = ({ name, note, filler, children }) =>
    `<${name} n="${note}"` +
    (filler || children.length ? `>${filler}${children.map(written).join("")}</${name} >` : "/>");
  await holds(element, (root) => {
    const text = written(root);
    const check = (node, { name, note, children }) => {
      const attributes = [];
      forEachAttribute(text, node, (...pair) => attributes.push(pair));
      assert.deepEqual([node.name, attributes], [name, [["n", note]]]);
      const elements = node.children.filter(({ name }) => name);
      assert.equal(elements.length, children.length);
      elements.forEach((each, i) => check(each, children[i]));
    };
    check(parseXml(text).children[0], root);
  });
  await holds(soup("<a>", "</a>", "<b/>", "<a x='", ..."<>'t ", "<!--", "-->", "<?"), (text) => {
    const offsets = (
      { start, inner, children, outer, end },
    ) => [start, inner, ...children.flatMap(offsets), outer, end];
    const all = [parseXml(text) ?? []].flat().flatMap(offsets);
    assert.deepEqual(all, all.toSorted((a, b) => a - b));
  });
});

Deno.test("CSV keeps each cell in its row and column, whatever the quotes hold", async () => {
  const cells = list(soup(...',;"\n\t|é', "ab").map((text) => `v${text}`), 4, 4);
  await holds(fc.constantFrom(...",;\t|"), cells, (separator, notes) => {
    const rows = Array.from({ length: 60 }, (_, i) => [`${i}`, notes[i - 50] ?? "plain", "z"]);
    const quoted = (cell) => /^\w*$/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`;
    const lines = [["id", "note", "end"], ...rows].map((row) => row.map(quoted).join(separator));
    const [table] = readTables(lines.join("\n").split("\n"));
    const read = table.rows.map((_, row) =>
      table.cells.map((column) => column[row].replaceAll('""', '"'))
    );
    assert.deepEqual(read, rows.map((row) => row.map((cell) => cell.trim())));
  });
});

Deno.test("YAML has the keys and items that a YAML library wrote", async () => {
  const scalar = soup("a", ": ", "- ", "#", "\n", " ", '"', "---", "long words ".repeat(5));
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(fc.constantFrom(..."abcd"), tie("node"), { minKeys: 1 }),
    node: fc.oneof({ maxDepth: 3 }, scalar, tie("map"), list(tie("node"), 1, 3)),
  }));
  const expected = (value) =>
    typeof value === "string" ? [] : Object.entries(value)
      .map(([key, member]) => [Array.isArray(value) ? "" : key, expected(member)]);
  const read = ({ children }) => children.map((child) => [child.key, read(child)]);
  await holds(map, fc.boolean(), (value, indentSeq) => {
    const documents = readDocuments(stringify(value, { indentSeq }).split("\n"));
    assert.deepEqual(documents.map(read), [expected(value)]);
  });
});

Deno.test("an agent's wrapper comes off and goes back with no character changed", async () => {
  const result = soup(
    ...["Exit code 1\n", "Wall time: 1 seconds\n", "Output:\n", "Output: ", "<untrusted_context>"],
    ...["</output>", "Exit Code: 2", "(End of file - 3)", "<system-reminder>", "\n", "\r\n", "é"],
  );
  await holds(result, fc.boolean(), (text, isEnclosed) => {
    const envelope = JSON.stringify({ output: text, exit_code: 3 });
    const { head, body, tail } = unwrap(isEnclosed ? envelope : text);
    assert.equal(head + body + tail, isEnclosed ? `{"exit_code":3}\n${text}` : text);
  });
});

Deno.test("a command that prints a file is known wherever it stands in a line", async () => {
  const noise = soup("make", " ", " -j4", " && ", "; ", " | ", "\n", "(", ")", "'", " 2>&1", "ls");
  const reader = fc.constantFrom("cat a.ts", "sed -n 1,9p a.ts", "/bin/head a", "git show x:a.ts");
  const setting = fc.constantFrom("; %;", " && % && ", "\n%\n", " $(% )", "; bash -c '% '; ");
  await holds(noise, setting, reader, noise, (before, around, command, after) => {
    assert.match(printedBy(before + around.replace("%", command) + after), /^(file|search)$/);
  });
});
