import assert from "node:assert/strict";
import { Engine } from "../../../mod.ts";
import { play, shell } from "../../support/samples.ts";
import { many } from "./views.ts";

const DRAWINGS = {
  npm: ["├─┬ ", "│ ├─┬ ", "│ │ └── ", "│ └── ", "└─┬ ", "  └── "],
  cargo: ["├── ", "│   ├── ", "│   │   └── ", "│   └── ", "└── ", "    └── "],
  gradle: ["+--- ", "|    +--- ", "|    |    \\--- ", "|    \\--- ", "\\--- ", "     \\--- "],
};
const DEPTHS = [1, 2, 3, 2, 1, 2];
const drawn = (starts) =>
  ["shop v1.0.0", ...many(60, (n) => `${starts[n % 6]}part${n} v1.${n}.0`)].join("\n");

Deno.test("a tree of dependencies keeps every node at its depth, whoever drew it", async () => {
  const plain = drawn(DEPTHS.map((depth) => " ".repeat(depth)));
  for (const [program, starts] of Object.entries(DRAWINGS)) {
    assert.deepEqual(await play(new Engine(), [shell(program, drawn(starts))]), [plain], program);
  }
});

Deno.test("a tree in a file that is read stays as it is drawn", async () => {
  const text = drawn(DRAWINGS.cargo);
  assert.deepEqual(await play(new Engine(), [shell("cat tree.txt", text)]), [text]);
});
