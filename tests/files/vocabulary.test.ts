import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";
import { ask, engineErrors, gltf, scene, tree } from "./support.ts";

const text = JSON.stringify;
const test = testIn({
  files: {
    "project.godot": `config_version=5\n\n[application]\n\nconfig/name="Test"\nrun/main_scene="res://main.tscn"\n\n[autoload]\n\nGame="*res://code/game.gd"\n`,
    "main.tscn": scene(
      '[ext_resource type="PackedScene" path="res://actors/enemy.tscn" id="1"]\n[ext_resource type="Texture2D" path="res://art/icon.png" id="2"]',
      '[node name="Main" type="Node2D"]\nmetadata/next = "res://actors/enemy.tscn"',
      '[node name="Enemy" parent="." instance=ExtResource("1")]',
      '[node name="Icon" type="Sprite2D" parent="."]\ntexture = ExtResource("2")',
    ),
    "actors/enemy.tscn": scene(
      '[ext_resource type="Script" path="res://actors/enemy.gd" id="1"]',
      '[node name="Enemy" type="Node2D"]\nscript = ExtResource("1")',
    ),
    "actors/enemy.gd":
      'class_name Enemy\nextends Node2D\nconst ICON = preload("../art/icon.png")\n@export var speed := 1.0\n',
    "code/game.gd":
      '\uFEFFextends Node\r\nconst ENEMY = preload("res://actors/enemy.tscn")\r\n# res://red.tres\r\nvar boss: Enemy\r\n',
    "art/icon.png": png(4),
    "art/ship.gltf": gltf("Hull"),
    "red.tres": '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\nalbedo_color = Color(1, 0, 0, 1)\n',
    "nötes.txt": "\uFEFFone\r\ntwo\r\n",
    "ignored/.gdignore": "",
    "ignored/a.txt": "",
  },
});

/** Everything that a request could leave behind. */
async function state(project) {
  const editor = await ask(project, "[scenes.path, scenes.unsaved, editor.undoHistory, files.path, folders.path]");
  return { editor, files: tree(project), classes: project.read(".godot/global_script_class_cache.cfg") };
}

test("lists files with their members", async ({ project }) => {
  expect(await ask(project, 'files | where dir == "res://actors" | select name ext type lines')).toEqual([
    ["enemy.gd", "gd", "GDScript", 4],
    ["enemy.tscn", "tscn", "PackedScene", 6],
  ]);
  expect(await ask(project, "folders | get path")).not.toContain("res://ignored");
  expect(await ask(project, 'files | where text contains "boss" | get path')).toEqual(["res://code/game.gd"]);
  expect(await ask(project, 'godot.file("code/game.gd").deps.name')).toEqual(["enemy.tscn", "enemy.gd"]);
  expect(await ask(project, 'godot.file("art/icon.png").usedBy.name')).toEqual(["enemy.gd", "main.tscn"]);
  expect(await ask(project, 'godot.file(godot.file("art/icon.png").uid).name')).toBe("icon.png");
  expect(await ask(project, 'godot.resources("Material") | get resource_path')).toEqual(["res://red.tres"]);
});

test("keeps a file's mark and line endings", async ({ project, mcp }) => {
  await mcp.mutate('godot.file("nötes.txt") | set text = replace(text, "one\\n", "1\\n1\\n")');
  expect(project.read("nötes.txt")).toBe("\uFEFF1\r\n1\r\ntwo\r\n");
});

const requests = {
  "a script used at once": `editor | call CreateFile("res://new/a.gd", ${text("class_name Alpha\nextends Node2D\nvar b: Beta\n@export var hp := 1\n")});
    editor | call CreateFile("res://new/deep/b.gd", ${text("class_name Beta\nextends Resource\n@export var n := 1\n")});
    root | call AddChild("Alpha", "A", {hp: 5}); editor | call CreateResource("res://new/b.tres", "Beta", {n: 2})`,
  "a script's text": 'godot.file("actors/enemy.gd") | set text = text + "@export var armour := 2\\n"',
  "a scene's text": `godot.file("actors/enemy.tscn") | set text = text + "speed = 3.0\\n"`,
  "a resource": 'godot.resource("red.tres") | set roughness = 0.5',
  "a new scene": 'editor | call NewScene("res://levels/one.tscn", "Node3D")',
  "a moved texture": 'editor | call MoveResource("res://art/icon.png", "res://gfx/ui/logo.png")',
  "a moved folder": 'editor | call MoveResource("res://actors", "res://game/foes")',
  "a moved autoload": 'editor | call MoveResource("res://code/game.gd", "res://game.gd")',
  "a moved main scene": 'editor | call MoveResource("res://main.tscn", "res://code/")',
  "a deleted file": 'editor | call DeleteResource("res://red.tres")',
  "a deleted open scene": 'editor | call DeleteResource("res://main.tscn", true)',
  "a deleted folder": 'editor | call DeleteFolder("res://ignored"); editor | call CreateFolder("res://a/b")',
  "an imported copy": 'editor | call ImportAsset("res://art/icon.png", "res://copies/", {"mipmaps/generate": true})',
  "an imported model":
    'editor | call ImportAsset("art/ship.gltf", "boat.gltf"); root | call InstantiateScene("boat.gltf")',
  "import settings": 'godot.file("art/icon.png") | set importSettings["process/size_limit"] = 2',
};

test.for(Object.entries(requests))(
  "%s leaves no trace after a failure, a dry run or Undo",
  async ([, request], { project, mcp }) => {
    // Godot lays out the files that it saves in its own way.
    await mcp.mutate('editor | call OpenScene("res://main.tscn"); editor | call SaveScene()');
    const before = await state(project);
    expect(await mcp.error("rql-mutate", { query: `${request}; 1 / 0` })).toContain("div-by-zero");
    expect(await state(project)).toEqual(before);
    await mcp.mutate(request, { dry_run: true });
    expect(await state(project)).toEqual(before);
    await mcp.mutate(request);
    const after = tree(project);
    expect(after).not.toEqual(before.files);
    await mcp.mutate("editor | call Undo()");
    expect(tree(project)).toEqual(before.files);
    await mcp.mutate("editor | call Redo()");
    expect(tree(project)).toEqual(after);
    await mcp.mutate('editor | call Undo(); editor | call OpenScene("res://main.tscn")');
    expect(await state(project)).toEqual(before);
    expect(engineErrors(project)).toEqual([]);
    expect(await ask(project, 'console | where logType != "log" | get message')).toEqual([]);
  },
);

test("a person's Ctrl+Z takes back a new scene and its tab", async ({ project, mcp }) => {
  await mcp.mutate('editor | call NewScene("res://brief.tscn", "Node")');
  await mcp.exec('load("res://addons/godot_mcp/editor/ui/adapter.gd").history_command(&"ui_undo")');
  expect(await ask(project, "scenes.path")).toEqual(["res://main.tscn"]);
  expect(existsSync(project.file("brief.tscn"))).toBe(false);
});

test("Undo does not overwrite a later change to the file", async ({ project, mcp }) => {
  await mcp.mutate('editor | call CreateFile("later.txt", "first")');
  project.write({ "later.txt": "second" });
  expect(await mcp.error("rql-mutate", { query: "editor | call Undo()" })).toContain("later.txt has changed since");
  expect(await mcp.mutate('godot.file("later.txt") | call Delete()')).toContain("removed res://later.txt");
});

test("refuses a script or shader that does not compile", async ({ project, mcp }) => {
  const query = `editor | call CreateFile("res://bad.gd", ${text("extends Node\nfunc f():\n\tnope()\n")})`;
  expect(await mcp.error("rql-mutate", { query })).toMatch(/bad\.gd:3: .*nope/);
  const shader = 'editor | call CreateFile("res://bad.gdshader", "shader_type canvas_item; void fragment() { x; }")';
  expect(await mcp.error("rql-mutate", { query: shader })).toContain("does not compile");
  expect(Object.keys(tree(project)).filter((path) => path.startsWith("bad"))).toEqual([]);
});

test("refuses to delete a file in use, unless the request removes the use", async ({ project, mcp }) => {
  for (const [path, user] of [
    ["art/icon.png", "enemy.gd"],
    ["code/game.gd", "project.godot"],
    ["actors/enemy.gd", "game.gd"],
  ])
    expect(await mcp.error("rql-mutate", { query: `editor | call DeleteResource("${path}")` })).toContain(user);
  await mcp.mutate('root | call AddChild("MeshInstance3D", "M", {material_override: "res://red.tres"})', {
    save: false,
  });
  expect(await mcp.error("rql-mutate", { query: 'editor | call DeleteResource("red.tres")' })).toContain("main.tscn");
  await mcp.mutate('godot.find("M") | call Free(); editor | call DeleteResource("red.tres")');
  expect(existsSync(project.file("red.tres"))).toBe(false);
});

test("keeps to the project", async ({ project, mcp }) => {
  writeFileSync(join(project.root, "secret.txt"), "secret");
  writeFileSync(join(project.root, "out.png"), png(8));
  for (const call of [
    'CreateFile("../a.txt")',
    'CreateFile(".godot/a.txt")',
    'DeleteFolder("res://addons")',
    `ImportAsset(${text(join(project.root, "secret.txt"))})`,
  ])
    expect(await mcp.error("rql-mutate", { query: `editor | call ${call}` })).toContain("permission-denied");
  await mcp.mutate(
    `editor | call ImportAsset(${text(join(project.root, "out.png"))}, "art/"); editor | call Reimport("art/out.png")`,
  );
  expect(await ask(project, 'godot.resource("art/out.png").get_width()')).toBe(8);
});

test("a move rewrites every reference, and takes the sidecars along", async ({ project, mcp }) => {
  await mcp.mutate('godot.file("art/icon.png") | set importSettings["mipmaps/generate"] = true');
  const id = project.read("code/game.gd.uid");
  await mcp.mutate(`editor | call MoveResource("res://actors", "res://game/foes");
    editor | call MoveResource("res://art/icon.png", "res://logo.png");
    editor | call MoveResource("res://code/game.gd", "res://game/state.gd");
    editor | call MoveResource("res://main.tscn", "res://game/start.tscn")`);
  expect(project.read("game/state.gd")).toBe(
    '\uFEFFextends Node\r\nconst ENEMY = preload("res://game/foes/enemy.tscn")\r\n# res://red.tres\r\nvar boss: Enemy\r\n',
  );
  expect(project.read("game/foes/enemy.gd")).toContain('preload("../../logo.png")');
  expect(project.read("game/state.gd.uid")).toBe(id);
  expect(project.read("logo.png.import")).toContain("mipmaps/generate=true");
  expect(Object.keys(tree(project)).filter((path) => /^(art\/icon|code\/game)/.test(path))).toEqual([]);
  await mcp.mutate("editor | call SaveScene()");
  expect(project.read("game/start.tscn")).not.toMatch(/actors|art\//);
  expect(await ask(project, "files | get missingDeps")).toEqual([]);
  const loaded = await project.inGodot(`await process_frame
var main = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
return [main.get_node("Enemy").ICON.get_width(), main.get_meta("next"), root.get_node("Game").ENEMY.resource_path]`);
  expect(loaded).toEqual([4, "res://game/foes/enemy.tscn", "res://game/foes/enemy.tscn"]);
});

test("a move follows a path inside a longer text", async ({ project, mcp }) => {
  const label =
    '[node name="Help" type="RichTextLabel"]\ntext = "Take [img=8]res://key.png[/img] and \\"res://key.png\\""';
  const files = {
    "help.tscn": scene(label),
    "open.tscn": scene(label),
    "help.gd": 'extends Node\nconst TIP = "Press [img]res://key.png[/img] now"\n',
    "help.json": text({ saved: text({ icon: "res://key.png" }) }),
  };
  project.write({ ...files, "key.png": png(4) });
  await mcp.mutate('editor | call OpenScene("res://open.tscn")');
  expect(await ask(project, 'godot.file("key.png").usedBy | count')).toBe(4);
  await mcp.mutate('editor | call MoveResource("res://key.png", "res://keys/a.png"); editor | call SaveScene()');
  for (const path of ["help.tscn", "help.gd", "help.json"])
    expect(project.read(path)).toBe(files[path].replaceAll("key.png", "keys/a.png"));
  expect(project.read("open.tscn").match(/keys\/a\.png/g)).toHaveLength(2);
  await mcp.mutate("editor | call CloseScene()");
});

test("stores no code under the no-code policy", async ({ mcp, cli }) => {
  expect((await cli(["configure", "--no-code-execution"])).stderr).toBe("");
  for (const query of ['editor | call CreateFile("a.gd", "@tool")', 'godot.file("game/start.tscn") | set text = ""'])
    expect(await mcp.error("rql-mutate", { query })).toContain("could run code");
  await mcp.mutate('editor | call CreateFile("a.json", "{}")');
});
