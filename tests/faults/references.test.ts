/** What a move or a rename cannot rewrite is refused or named. */
import { rmSync } from "node:fs";
import { ask, scene, tree } from "../files/support.ts";
import { expect, testIn } from "../support/fixtures.ts";

const uses = (type, path, id) => `[ext_resource type="${type}" path="res://${path}" id="${id}"]`;
const test = testIn({
  files: {
    "base.gd": 'extends Node\nfunc hero(): return get_node("Actors/Hero")\n',
    "main.gd": `extends "base.gd"
@onready var gun = $Actors/Hero/Gun
# $Actors/Hero
func f(Hero): print("$Actors/Hero", 5%Hero, $Actors, $"Actors/Hero")
`,
    "hud.gd": "extends Node\nfunc f():\n\treturn [%Hero, get_node_or_null(^'../Actors/Hero'), $Missing]\n",
    "hero.gd": 'extends Node\nfunc f(): return [$Gun, $"../../Hud"]\n',
    "main.tscn": scene(
      ...["main", "hud", "hero"].map((name) => uses("Script", `${name}.gd`, name)),
      '[sub_resource type="Shader" id="s"]\ncode = "shader_type spatial; instance uniform float glow = 1.0;"',
      '[sub_resource type="ShaderMaterial" id="m"]\nshader = SubResource("s")',
      '[sub_resource type="BoxMesh" id="b"]\nmaterial = SubResource("m")',
      '[node name="Main" type="Node"]\nscript = ExtResource("main")',
      '[node name="Actors" type="Node" parent="."]',
      '[node name="Hero" type="Node" parent="Actors"]\nunique_name_in_owner = true\nscript = ExtResource("hero")',
      '[node name="Gun" type="MeshInstance3D" parent="Actors/Hero"]\nmesh = SubResource("b")',
      '[node name="Lamp" type="MeshInstance3D" parent="."]\nmesh = SubResource("b")\ninstance_shader_parameters/glow = 5.0',
      '[node name="Hud" type="Node" parent="."]\nscript = ExtResource("hud")',
    ),
    "red.tres": '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\nmetallic = 0.5\n',
    "next level.tscn": scene('[node name="Next" type="Node"]'),
  },
});

async function dangling(mcp, query) {
  return (await mcp.mutate(query, { dry_run: true })).match(/(?<=res:\/\/)\w+\.gd:\d+ \(.*?\)/g)?.sort() ?? [];
}

test("a rename, a move and a removal name each line whose node path they break", async ({ mcp }) => {
  const fromAbove = [
    "base.gd:2 (Actors/Hero)",
    "hud.gd:3 (../Actors/Hero)",
    "main.gd:2 (Actors/Hero/Gun)",
    "main.gd:4 (Actors/Hero)",
  ];
  const all = [...fromAbove, "hud.gd:3 (%Hero)"].sort();
  expect(await dangling(mcp, 'godot.find("Hero") | set name = "Player"')).toEqual(all);
  expect(await dangling(mcp, 'godot.find("Hero") | call Free()')).toEqual(all);
  expect(await dangling(mcp, 'godot.find("Hero") | call Reparent(root)')).toEqual(
    [...fromAbove, "hero.gd:2 (../../Hud)"].sort(),
  );
});

test("a request that also mends the script is not warned", async ({ mcp }) => {
  const mend = `godot.file("hero.gd") | set text = text.replace("Hud", "Ui")`;
  expect(await dangling(mcp, `godot.find("Hud") | set name = "Ui"; ${mend}`)).toEqual([]);
});

test.for([0, 32])(
  "a move follows a binary file's dependency, and refuses to break its text (flags %i)",
  async (flags, { mcp, project }) => {
    await mcp.exec(`var node := MeshInstance3D.new()
node.material_override = load("res://red.tres")
node.editor_description = "padding ".repeat(2000)
node.set_meta("next", ["res://next level.tscn"])
var packed := PackedScene.new()
packed.pack(node)
node.free()
ResourceSaver.save(packed, "res://door${flags}.scn", ${flags})`);
    expect(await ask(project, 'godot.file("next level.tscn").usedBy.path')).toContain(`res://door${flags}.scn`);
    const before = tree(project);
    const refusal = await mcp.error("rql-mutate", {
      query: 'editor | call MoveResource("next level.tscn", "last.tscn")',
    });
    expect(refusal).toMatch(new RegExp(`^in-use.*door${flags}.scn`));
    expect(tree(project)).toEqual(before);

    await mcp.exec(`var box := BoxMesh.new()
box.resource_path = "res://box${flags}.res"
ResourceSaver.save(box, box.resource_path, ${flags})`);
    await mcp.mutate(`editor | call MoveResource("box${flags}.res", "crate${flags}.res")`);
    rmSync(project.file(`crate${flags}.res`));

    await mcp.mutate('editor | call MoveResource("red.tres", "art/red.tres")');
    expect(await mcp.exec(`ResourceLoader.get_dependencies("res://door${flags}.scn")[0]`)).toContain(
      "res://art/red.tres",
    );
    await mcp.mutate("editor | call Undo()");
    expect(tree(project)).toEqual(before);
  },
);

test("a headless editor's save and copy keep the instance uniforms of a mesh's own material", async ({
  mcp,
  project,
}) => {
  await mcp.mutate('godot.find("Lamp") | call Duplicate()');
  expect(project.read("main.tscn").match(/glow = 5.0/g)).toHaveLength(2);
  await mcp.mutate('godot.find("Lamp2") | call SaveAsScene("res://lamp.tscn")');
  expect(project.read("lamp.tscn")).toContain("glow = 5.0");
  await mcp.mutate(
    'godot.scenes("res://lamp.tscn") | get root | call AddChild("Node", "A") ; godot.scenes("res://lamp.tscn") | get root | call set_instance_shader_parameter("glow", 6)',
  );
  expect(project.read("lamp.tscn")).toContain("glow = 6.0");
  await mcp.mutate('godot.find("Lamp2") | call Free()');
});

test("an instance shader parameter is checked, saved and undone", async ({ mcp, project }) => {
  const set = (args) => `godot.find("Gun") | call set_instance_shader_parameter(${args})`;
  const glow = () => ask(project, 'godot.find("Gun").get_instance_shader_parameter("glow")');
  expect(await mcp.error("rql-mutate", { query: set('"glwo", 2') })).toContain("glow");
  await mcp.mutate(`${set('"glow", 3')}`, { dry_run: true });
  await mcp.mutate("editor | call SaveScene()");
  expect(project.read("main.tscn")).not.toContain("glow = 3");
  expect(await mcp.mutate(set('"glow", 2'))).not.toContain("cannot be undone");
  expect(project.read("main.tscn")).toContain("instance_shader_parameters/glow = 2.0");
  await mcp.mutate("editor | call Undo()");
  expect(await glow()).toBe(1);
});

test("a tab that loses its undo history to a change on disk says so, once", async ({ mcp, project }) => {
  await mcp.mutate("root | set process_priority = 3");
  project.write({ "main.tscn": project.read("main.tscn").replace("priority = 3", "priority = 4") });
  expect(await mcp.query("root.process_priority")).toMatch(/^4\nwarning: .*main.tscn.*no longer be undone/);
  project.write({ "main.tscn": project.read("main.tscn").replace("priority = 4", "priority = 5") });
  expect(await mcp.query("root.process_priority")).toBe("5");
});

test("a second conflict on a file keeps the copy of the first", async ({ mcp, project }) => {
  const copies = [];
  for (const priority of [11, 12]) {
    await mcp.mutate(`root | set process_priority = ${priority}`, { save: false });
    project.write({ "main.tscn": `${project.read("main.tscn")}; ${priority}\n` });
    copies.push(/res:\/\/\.godot\S+/.exec(await mcp.mutate('editor | call ResolveConflict("main.tscn", "disk")'))[0]);
  }
  expect(copies.map((copy) => /process_priority = (\d+)/.exec(project.read(copy))[1])).toEqual(["11", "12"]);
});

const material = '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\n';
const move = (from, to) => `editor | call MoveResource("${from}", "${to}")`;

test("a move rewrites a relative text only where it is a whole path", async ({ mcp, project }) => {
  const script = (top, near) => `extends Node
const A = preload("${near}")
func f():
\tprint(load("${top}"), FileAccess.open("${top}", FileAccess.READ))
\tprint("user://" + "slot.json", OS.get_user_data_dir().path_join("slot.json"))
`;
  project.write({ "slot.json": "{}", "slots.gd": script("slot.json", "slot.json") });
  expect(await mcp.mutate(move("slots.gd", "code/slots.gd"))).toContain('the text "slot.json"');
  expect(project.read("code/slots.gd")).toBe(script("slot.json", "../slot.json"));
  project.write({ "index.json": '["slot.json"]' });
  await mcp.mutate(move("slot.json", "data/new.json"));
  expect(project.read("index.json")).toBe('["slot.json"]');
  expect(project.read("code/slots.gd")).toBe(script("data/new.json", "../data/new.json"));
});

test("a move reaches all that an open scene saves, and so does its undo", async ({ mcp, project }) => {
  project.write({
    "green.tres": material,
    "inner.tscn": scene('[node name="I" type="Node"]', '[node name="K" type="Node" parent="."]'),
    "holder.tscn": scene(
      uses("PackedScene", "inner.tscn", "i"),
      '[sub_resource type="Resource" id="r"]\nmetadata/next = "res://green.tres"',
      `[sub_resource type="GDScript" id="s"]\nscript/source = "extends Node\nconst G = preload('res://green.tres')\n"`,
      `[node name="Holder" type="Node"]\nscript = SubResource("s")\nmetadata/door = SubResource("r")
metadata/id = &"res://green.tres"\nmetadata/keys = {\n"res://green.tres": 1\n}`,
      '[node name="I" parent="." instance=ExtResource("i")]',
      '[node name="K" parent="I" index="0"]\nmetadata/inner = "res://green.tres"',
      '[editable path="I"]',
    ),
  });
  const saved = async () => {
    await mcp.mutate("editor | call SaveScene()");
    return project.read("holder.tscn").match(/\w+\.tres/g);
  };
  await mcp.mutate('editor | call OpenScene("res://holder.tscn")');
  await mcp.mutate(move("green.tres", "lime.tres"));
  expect(await saved()).toEqual(Array(5).fill("lime.tres"));
  await mcp.mutate("editor | call Undo()");
  expect(await saved()).toEqual(Array(5).fill("green.tres"));
});

test("a move follows a path that an open scene and its instance both hold", async ({ mcp, project }) => {
  const held = 'metadata/next = "res://teal.tres"';
  project.write({
    "teal.tres": material,
    "part.tscn": scene(`[node name="P" type="Node"]\n${held}`),
    "whole.tscn": scene(
      uses("PackedScene", "part.tscn", "p"),
      `[node name="Whole" type="Node"]\n${held}`,
      '[node name="P" parent="." instance=ExtResource("p")]',
    ),
  });
  const shown = () => ask(project, 'nodes | get get_meta("next")');
  await mcp.mutate('editor | call OpenScene("res://whole.tscn")');
  await mcp.mutate("root | set process_priority = 1", { save: false });
  expect(await mcp.error("rql-mutate", { query: move("teal.tres", "cyan.tres") })).toMatch(/^unsaved-changes/);
  await mcp.mutate("editor | call SaveScene()");
  await mcp.mutate(move("teal.tres", "cyan.tres"));
  expect(await shown()).toEqual(["res://cyan.tres", "res://cyan.tres"]);
  await mcp.mutate("editor | call Undo()");
  expect(await shown()).toEqual(["res://teal.tres", "res://teal.tres"]);
});

test("a built-in script uses the classes that it names", async ({ project }) => {
  project.write({
    "foe.gd": "class_name Foe\nextends Node\n",
    "den.tscn": scene(
      '[sub_resource type="GDScript" id="s"]\nscript/source = "extends Foe\n"',
      '[node name="Den" type="Node"]\nscript = SubResource("s")',
    ),
  });
  expect(await ask(project, 'godot.file("foe.gd").usedBy.path')).toEqual(["res://den.tscn"]);
});

test("a very large scene and a file that is not UTF-8 count as users", async ({ mcp, project }) => {
  const huge = scene(uses("Material", "used.tres", "m"), `[node name="H" type="Node"]\n;${"x".repeat(2 ** 24)}`);
  const old = Buffer.from('// caf\xe9\nclass A { object a = GD.Load("res://used.tres"); }\n', "latin1");
  project.write({ "used.tres": material, "huge.tscn": huge, "Old.cs": old });
  const refusal = (query) => mcp.error("rql-mutate", { query });
  expect(await refusal('editor | call DeleteResource("used.tres")')).toMatch(/Old.cs, res:..huge.tscn/);
  expect(await refusal(move("used.tres", "moved.tres"))).toMatch(/Old.cs.*not UTF-8/);
  rmSync(project.file("Old.cs"));
  await mcp.mutate(move("used.tres", "moved.tres"));
  expect(project.read("huge.tscn").slice(0, 100)).toContain("res://moved.tres");
  rmSync(project.file("huge.tscn"));
});

test("a resource with unsaved changes is not read again over them", async ({ mcp, project }) => {
  project.write({ "next.tres": material, "held.tres": `${material}metadata/next = "res://next.tres"\n` });
  await mcp.exec('Engine.set_meta("inspected", load("res://held.tres")); load("res://held.tres").set("metallic", 1)');
  for (const query of ['godot.file("held.tres") | set text = text + "\\n"', move("next.tres", "later.tres")])
    expect(await mcp.error("rql-mutate", { query, dry_run: true })).toMatch(/^unsaved-changes.*held.tres/);
  await mcp.mutate("editor | call SaveScene()");
  await mcp.mutate(move("next.tres", "later.tres"));
  expect(project.read("held.tres")).toMatch(/metallic = 1[^]*later.tres/);
});

test("script-delete leaves the addon alone", async ({ mcp }) => {
  const scriptPath = "res://addons/godot_mcp/core/words.gd";
  expect(await mcp.error("script-delete", { scriptPath })).toMatch(/^permission-denied/);
});
