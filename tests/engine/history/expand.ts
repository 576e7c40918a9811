import assert from "node:assert/strict";

const POINTER =
  /^\[(?:(\d+)-(\d+)|(\d+) lines?) same as (?:(\d+)-(\d+) )?(?:above|further up|in (.+?)(?:, called ([A-Z]))?)\]$/;

/** A text's lines as a reader takes them: the file's own text, and its number if it has one. */
function rowsOf(text, isNumbered) {
  let number;
  return text.split("\n").filter((line) => !line.startsWith("[caveman:")).map((line) => {
    const pointer = POINTER.exec(line);
    if (pointer) {
      number = Number(pointer[2]);
      return { pointer };
    }
    if (!isNumbered) return { text: line };
    const [prefix, digits] = /^(?: *(\d*)\t)?/.exec(line);
    number = digits ? Number(digits) : number + 1;
    return { number, text: line.slice(prefix.length) };
  });
}

const isNumbered = ({ name, input }) => name === "Read" || /^nl /.test(input.command ?? "");

/** The text that a pointer's name stands for, among the turns up to its own. */
function named(name, turns) {
  const [, argument, what, ordinal] = /^(?:(\w+) of )?(.+?)(?: #(\d+))?$/.exec(name);
  const [, command] = /^`(.*)`$/.exec(what) ?? [];
  const [tool, path] = what.split(" ");
  const matches = turns.filter(({ name, input }) =>
    command
      ? new RegExp(`^${command.split("…").map(RegExp.escape).join(".*")}$`).test(input.command)
      : name === tool && `/${input.file_path}`.endsWith(`/${path}`)
  );
  const subjects = new Set(matches.map(({ input }) => input.file_path));
  assert(subjects.size === 1 && (ordinal || matches.length === 1), `"${name}" is ambiguous`);
  const turn = matches[(ordinal ?? 1) - 1];
  if (!argument) return rowsOf(turn.view, isNumbered(turn));
  assert(!turn.isError, "a pointer names a failed edit");
  const longest = Object.values(turn.input).toSorted((a, b) => b.length - a.length)[0];
  return rowsOf(argument === "input" ? longest : turn.input[argument], false);
}

/** The lines of the last turn's result, worked out from the calls and views alone. */
export function expanded(turns) {
  const turn = turns.at(-1);
  const rows = rowsOf(turn.view, isNumbered(turn));
  const letters = new Map();
  return rows.flatMap(({ pointer, ...row }, at) => {
    if (!pointer) return row;
    const [, from, to, lines, there, , name, letter] = pointer;
    if (letter) letters.set(letter, name);
    const count = Number(lines ?? to - from + 1);
    const source = name ? named(letters.get(name) ?? name, turns) : rows.slice(0, at);
    const readings = source.flatMap((first, i) => {
      const between = source.slice(i + 1, i + 1 + count);
      const fits = first.text === rows[at - 1].text &&
        source[i + 1 + count]?.text === rows[at + 1].text &&
        between.every(({ pointer }) => !pointer) && (!there || first.number === there - 1);
      return fits ? JSON.stringify(between.map(({ text }) => text)) : [];
    });
    assert.equal(new Set(readings).size, 1, `${pointer[0]} has ${readings.length} readings`);
    return JSON.parse(readings[0]).map((text, i) =>
      from ? { number: Number(from) + i, text } : { text }
    );
  });
}

/** The same for an original. */
export const linesOf = (turn) => rowsOf(turn.text, isNumbered(turn));
