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

test("an asset whose importer is off keeps its import settings when it moves", async ({ project, mcp }) => {
  const settings = '[remap]\n\nimporter="scene"\ntype="PackedScene"\n\n[params]\n\nstudio/skins=2\n';
  project.write({ "room.studio": "model", "room.studio.import": settings });
  await mcp.mutate('godot.file("room.studio") | call Move("res://art/room.studio")');
  expect(project.read("art/room.studio.import")).toBe(settings);
  const query = 'godot.file("art/room.studio") | call Reimport()';
  expect(await mcp.error("rql-mutate", { query })).toContain("Nothing here imports");
  await mcp.mutate("editor | call Undo()");
  expect(project.read("room.studio.import")).toBe(settings);
});
