import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";
import { ask } from "./support.ts";

const test = testIn({
  files: {
    "project.godot": `config_version=5
[autoload]
Game="*res://game.gd"
[internationalization]
locale/translations=PackedStringArray("res://words.en.translation")
`,
    "game.gd": 'extends Node\nconst HAT = preload("hat.obj")\n',
    "hat.obj": "mtllib hat.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl felt\nf 1/1 2/1 3/1\n",
    "hat.mtl": "newmtl felt\nmap_Kd felt.png\n",
    "felt.png": png(2),
    "words.csv": "keys,en\nHI,Hello\n",
  },
});

test("a model uses its textures, and a translation its table", async ({ project, mcp }) => {
  expect(await ask(project, "unusedFiles | get path")).toEqual(["res://main.tscn"]);
  const query = 'godot.file("felt.png") | call Delete()';
  expect(await mcp.error("rql-mutate", { query })).toContain("used by res://hat.obj");
});

test("a binary scene that Godot cannot read does not stop questions about the others", async ({ project }) => {
  project.write({ "big.scn": "version https://git-lfs.github.com/spec/v1\n" });
  expect(await ask(project, 'godot.file("hat.obj").usedBy.name')).toEqual(["game.gd"]);
  expect(await ask(project, "statistics | select scenes nodes")).toEqual([[2, 1]]);
});
