import assert from "node:assert/strict";
import { crc32, inflateSync } from "node:zlib";
import font from "../../../engine/pixel/font.json" with { type: "json" };
import { pictureOf } from "../../../engine/pixel/picture.ts";
import { countTokens } from "../../../mod.ts";
import { assertOneLine, Cli } from "../../support/cli.ts";
import { DIALECTS } from "../../support/dialects.ts";
import { testGateway, TOOLS } from "../../support/gateway.ts";
import { serviceLog, shell, sourceLines } from "../../support/samples.ts";

/** A PNG's size and pixels, read with none of the product's code. */
function decode(png) {
  const view = new DataView(png.buffer, png.byteOffset);
  for (let at = 8; at < png.length; at += 12 + view.getUint32(at)) {
    const end = at + 8 + view.getUint32(at);
    assert.equal(view.getUint32(end), crc32(png.subarray(at + 4, end)));
  }
  const [width, height] = [view.getUint32(16), view.getUint32(20)];
  const data = inflateSync(png.subarray(41, 41 + view.getUint32(33))),
    stride = 1 + Math.ceil(width / 8);
  assert.deepEqual([png[24], png[25], data.length], [1, 0, stride * height]);
  return { width, height, isInk: (x, y) => !(data[y * stride + 1 + (x >> 3)] & (128 >> (x & 7))) };
}

/** The lines on some pages, found by matching every cell against the font. */
function read(pages) {
  const cells = Uint8Array.fromBase64(font.cells);
  const glyphs = new Map(
    [...font.characters].map((
      c,
      i,
    ) => [[...cells.subarray(i * font.height, (i + 1) * font.height), 0].join(), c]),
  );
  const range = (length) => [...Array(Math.floor(length)).keys()];
  return pages.map(decode).flatMap(({ width, height, isInk }) => {
    const rows = range((height - 2) / (font.height + 1)).map((row) =>
      range((width - 2) / font.width).map((column) => {
        const bits = range(font.height + 1).map((y) =>
          range(font.width).reduce(
            (sum, x) =>
              sum * 2 + isInk(2 + column * font.width + x, 2 + row * (font.height + 1) + y),
            0,
          )
        );
        return glyphs.get(bits.join()) ?? assert.fail(`row ${row}, column ${column} is no glyph`);
      }).join("").split(" ¦ ")
    );
    return rows[0].flatMap((_, column) => rows.map((row) => row[column] ?? ""));
  }).map((row) => row.trimEnd()).filter(Boolean).join("\n").replaceAll("\n»", "");
}

async function draw(cli, text) {
  const report = await cli.json(["tools", "pixel", "--out", "pages"], { stdin: text });
  return { ...report, pages: report.files.map((file) => Deno.readFileSync(`${cli.dir}/${file}`)) };
}

const report = serviceLog(1, 310);
const filtered = (seed = 1) => shell(`./serve ${seed} | tail -400`, serviceLog(seed));
const dialectOf = (name) => DIALECTS.find((dialect) => dialect.name.startsWith(name));

/** What the provider receives for a conversation, with a model that is listed for pixel mode. */
async function received(gateway, dialect, turns, model, change = (request) => request) {
  const request = change({ ...dialect.request(turns, TOOLS), model });
  const { text } = await gateway.relay(JSON.stringify(request), {
    path: dialect.path.replace(/models\/[^:]+/, `models/${model}`),
  });
  return { text, body: JSON.parse(text), images: text.match(/iVBORw0KGgo/g)?.length ?? 0 };
}

const pixelGateway = (dialect, model) =>
  testGateway({ dialect, mode: "pixel", pixelModels: [model] });

Deno.test("every glyph cell of the pages matches the text, in one column or several", async () => {
  using cli = new Cli();
  const ascii = Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i)).join("");
  const narrow = Array.from({ length: 700 }, (_, i) => `item-${i}`).join("\n");
  for (const text of [`${report}\n${ascii.repeat(4)}`, narrow]) {
    assert.equal(read((await draw(cli, text)).pages), text);
  }
});

Deno.test("a dense 20,000 characters cost at most half on Claude's formula, the same each time", async () => {
  using cli = new Cli();
  const { pages, caption } = await draw(cli, report);
  const sizes = pages.map(decode);
  const cost = sizes.reduce(
    (sum, { width, height }) => sum + Math.ceil(width / 28) * Math.ceil(height / 28),
    0,
  );
  assert(
    report.length >= 20_000 && cost + await countTokens(caption) <= await countTokens(report) / 2,
  );
  assert(
    sizes.every(({ width, height }) =>
      width % 28 + height % 28 === 0 && height <= 1568 && width * height <= 1568 * 28 ** 2
    ),
  );
  assert.deepEqual((await draw(cli, report)).pages, pages);
  assert.equal((await cli.run(["tools", "retrieve", caption])).stdout, report);
});

Deno.test("one line of a megabyte is drawn to its end", () => {
  const { pages } = pictureOf(`${"word ".repeat(200_000)}end`, "gpt");
  assert.match(read([Uint8Array.fromBase64(pages.at(-1))]), /word word end$/);
});

const namesIn = (dir) => [...Deno.readDirSync(dir)].map(({ name }) => name).sort();

Deno.test("a shorter text leaves no page of an earlier one in the folder", async () => {
  using cli = new Cli();
  cli.write("pages/notes.txt", "mine");
  const earlier = await cli.json(["tools", "pixel", "--out", "pages", "--format", "gpt"], {
    stdin: serviceLog(1, 1500),
  });
  assert(earlier.files.length > 2);
  assert.equal(read((await draw(cli, "short")).pages), "short");
  assert.deepEqual(namesIn(`${cli.dir}/pages`), ["notes.txt", "page-1.png"]);
});

Deno.test("another program's file with a page's name is neither replaced nor removed", async () => {
  using cli = new Cli();
  const [page] = (await draw(cli, "earlier")).pages;
  const others = { "in colour": page.with(25, 2), "another size": page.with(19, 1), empty: "" };
  for (const name of ["page-1.png", "page-7.png"]) {
    for (const [why, content] of Object.entries(others)) {
      const path = cli.write(`${why}-${name}/${name}`, content), before = Deno.readFileSync(path);
      const run = await cli.run(["tools", "pixel", "--out", `${why}-${name}`], { stdin: "new" });
      assertOneLine(run, 1, new RegExp(`${name} is not a page.*--out`));
      assert.deepEqual(Deno.readFileSync(path), before);
      assert.deepEqual(namesIn(`${cli.dir}/${why}-${name}`), [name]);
    }
  }
});

Deno.test("an id on an error line also goes beside the pages as text", async () => {
  using cli = new Cli();
  const lines = Array.from(
    { length: 200 },
    (_, i) => `stored ${(i * 2654435761 + 2 ** 44).toString(16)} fine`,
  );
  assert.match(
    (await draw(cli, lines.with(150, "failed to store 9c1e07b4d2aa").join("\n"))).caption,
    /of 200 ids, exactly: 9c1e07b4d2aa /,
  );
});

for (
  const [name, model, imageOf] of [
    [
      "anthropic-messages",
      "claude-opus-5",
      ({ messages }) => messages[2].content[0].content[0].source.data,
    ],
    [
      "openai-responses",
      "gpt-6-sol",
      ({ input }) => input.find(({ output }) => output).output[0].image_url.split(",")[1],
    ],
    [
      "gemini",
      "gemini-3.8-flash",
      ({ contents }) => contents[2].parts[0].functionResponse.parts[0].inlineData.data,
    ],
  ]
) {
  Deno.test(`${name}: pages go inside the result, and stay the same after a restart without pixel mode`, async () => {
    const dialect = dialectOf(name);
    await using gateway = pixelGateway(dialect, model);
    await received(gateway, dialect, [filtered(1)], model);
    const { text, body } = await received(gateway, dialect, [filtered(1), filtered(2)], model);
    assert.match(read([Uint8Array.fromBase64(imageOf(body))]), /10007 200 in 11 ms/);
    const handles = text.match(/ccr_\w{32}/g);
    assert.deepEqual(await Promise.all(handles.map((h) => gateway.engine.retrieve(h))), [
      serviceLog(1),
      serviceLog(2),
    ]);
    await gateway.restart();
    assert((await received(gateway, dialect, [filtered(1), filtered(2)], model)).text === text);
  });
}

Deno.test("text stays text wherever images are not listed, priced, possible or safe", async () => {
  const claude = dialectOf("anthropic-messages");
  const images = async (
    { dialect = claude, model = "claude-opus-5", listed = model, turn = filtered(), change } = {},
  ) => {
    await using gateway = pixelGateway(dialect, listed);
    return (await received(gateway, dialect, [turn], model, change)).images;
  };
  const screenshots = (
    request,
  ) => (request.messages[0].content = Array(16).fill({ type: "image" }), request);
  const failed = (request) => (request.messages[2].content[0].is_error = true, request);
  const code = sourceLines("a", 80).join("\n");
  assert(await images() > 0);
  const cases = {
    "not listed": { listed: "claude-opus" },
    "no formula": { model: "local-vision" },
    "no place": { dialect: dialectOf("openai-chat"), model: "gpt-6-sol" },
    "a missing glyph": { turn: shell("./serve | tail -400", `${serviceLog()}\n完成`) },
    "a file": { turn: shell("cat notes.txt", serviceLog()) },
    "a diff": { turn: shell("git diff", `@@ -0,0 +1,400 @@\n${serviceLog().replace(/^/gm, "+")}`) },
    "source": { turn: shell("./generate", code) },
    "no saving": {
      turn: shell(
        "./say | tail -999",
        Array.from({ length: 900 }, (_, i) => `${" ".repeat(20 + i % 90)}word`).join("\n"),
      ),
    },
    "the user's images": { change: screenshots },
    "an error": { change: failed },
  };
  for (const [why, each] of Object.entries(cases)) assert.equal(await images(each), 0, why);
});

Deno.test("with no model listed, pixel mode says how to list one", async () => {
  using cli = new Cli();
  assert.match(
    (await cli.run(["run", "--pixel", "--", Deno.execPath(), "--version"])).stderr,
    /config set think\.pixel\.models/,
  );
});
