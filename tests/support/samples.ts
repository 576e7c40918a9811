export const ODD_LINE = "ERROR checksum mismatch in segment seg-7f3a, refusing to replay";

/** A service log with one odd line. Each seed gives other numbers. */
export function serviceLog(seed = 1, length = 400) {
  return Array.from({ length }, (_, i) => {
    const time = new Date(Date.UTC(2027, 0, seed, 0, 0, i)).toISOString();
    const ordinary = `INFO GET /api/orders/${seed * 10000 + i * 7} 200 in ${
      10 + (i * seed) % 30
    } ms`;
    return `${time} ${i === Math.floor(length * 0.6) ? ODD_LINE : ordinary}`;
  }).join("\n");
}

export const shell = (command, text) => ({ name: "Bash", input: { command }, text });

/** A temporary folder that is removed with its scope. */
export function tempDir() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** A conversation as the engine takes it: one result a turn, the last of them new. */
export function slots(turns) {
  return turns.map(({ name, input, text, isError, id }, i) => ({
    source: [JSON.stringify([id, name, input]), text],
    size: text.length,
    isLatest: i === turns.length - 1,
    turn: i,
    part: 0,
    read: () => ({ call: { id, name, input }, text, isError }),
  }));
}

/** Sends a conversation turn by turn, and returns the texts of its last request. */
export async function play(engine, turns, options = { canRetrieve: true }) {
  let outcomes;
  for (let n = 1; n <= turns.length; n++) {
    ({ outcomes } = await engine.views(slots(turns.slice(0, n)), options));
  }
  return outcomes.map(({ view }, i) => view?.text ?? turns[i].text);
}

/** Seven lines of source for each of `count` functions, with lines that recur among them. */
export function sourceLines(name, count = 10) {
  return Array.from({ length: count }, (_, i) => [
    `export function ${name}${i}(order, customer) {`,
    `\tconst total = priceOf(order.items, "${name}-${i}") * customer.discount;`,
    "\tif (total < 0) throw new RangeError(order.id);",
    "",
    `\treturn invoice(customer, total, { terms: "${name} net ${i}" });`,
    "}",
    "",
  ]).flat();
}
