import { cpSync, renameSync, rmSync, utimesSync } from "node:fs";
import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";
import { ask, engineErrors, gltf, scene } from "./support.ts";

const main = (z, extra = "") =>
  scene(
    '[ext_resource type="PackedScene" path="res://enemy.tscn" id="1"]\n[ext_resource type="Material" path="res://red.tres" id="2"]',
    `[sub_resource type="BoxMesh" id="box"]${extra}`,
    `[node name="Main" type="Node3D"]\nprocess_priority = ${z}`,
    '[node name="Enemy" parent="." instance=ExtResource("1")]',
    '[node name="Box" type="MeshInstance3D" parent="."]\nmaterial_override = ExtResource("2")\nmesh = SubResource("box")',
  );
const enemy = (speed) =>
  scene(
    '[ext_resource type="Script" path="res://enemy.gd" id="1"]',
    `[node name="Enemy" type="Node3D"]\nscript = ExtResource("1")\nspeed = ${speed}`,
  );
const material = (lines) =>
  `[gd_resource type="StandardMaterial3D" format=3 uid="uid://c8redredred12"]\n\n[resource]\n${lines}\n`;
const SCRIPT = "extends Node3D\n@export var speed := 0\n";
const REFOCUS = `Engine.get_main_loop().root.propagate_notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
for frame in 5: await Engine.get_main_loop().process_frame`;

const test = testIn({
  files: {
    "main.tscn": main(1, "\nsubdivide_width = 3"),
    "enemy.tscn": enemy(1),
    "enemy.gd": SCRIPT,
    "red.tres": material("metallic = 0.5"),
  },
});
const save = (mcp) => mcp.mutate("editor | call SaveScene()");

// An editor that starts after a change has nothing to take in.
test.beforeEach(({ mcp }) => mcp.exec("1").then(() => {}));

test("an open scene follows edits of the same size in the same second", async ({ project, mcp }) => {
  for (let z = 2; z < 8; z++) {
    project.write({ "main.tscn": main(z, "\nsubdivide_width = 3") });
    expect(await ask(project, "root.process_priority")).toBe(z);
  }
  project.write({ "main.tscn": main(9) });
  await save(mcp);
  expect(project.read("main.tscn")).toContain("process_priority = 9");
  expect(project.read("main.tscn")).not.toContain("subdivide_width");
});

test("scripts, resources and instances follow, and the next save writes no old copy back", async ({ project, mcp }) => {
  await mcp.mutate("root | set process_priority = 20", { save: false });
  const files = {
    "enemy.gd": `${SCRIPT}@export var armour := 7\n`,
    "red.tres": material("roughness = 0.25"),
    "enemy.tscn": enemy(5),
  };
  project.write(files);
  const query = `let e = godot.find("Enemy"); let m = godot.find("Box").material_override;
    [e.speed, e.armour, m.metallic, m.roughness, root.process_priority, scenes[0].unsaved]`;
  expect(await ask(project, query)).toEqual([5, 7, 0, 0.25, 20, true]);
  await save(mcp);
  for (const [path, text] of Object.entries(files)) expect(project.read(path)).toBe(text);
  expect(project.read("main.tscn")).not.toContain("speed");
});

test("a new class, autoload, setting and image are known at once", async ({ project, mcp }) => {
  const settings = `${project.read("project.godot")}\n; mine\n[autoload]\n\nScore="*res://new/score.gd"\n\n[game]\n\nlives=3\n`;
  project.write({
    "new/score.gd": "extends Node\nvar points := 0\n",
    "new/deep/hero.gd": "class_name Hero\nextends Sprite3D\nfunc f():\n\tScore.points += 1\n",
    "new/deep/hero.png": png(4),
    "project.godot": settings,
  });
  await mcp.mutate('root | call AddChild("Hero", "Hero", {texture: "res://new/deep/hero.png"})');
  expect(project.read("project.godot")).toBe(settings);
  project.write({ "new/deep/hero.png": png(6), "project.godot": settings.replace("lives=3", "level=1") });
  expect(await ask(project, 'godot.find("Hero").texture.get_width()')).toBe(6);
  await mcp.exec("ProjectSettings.save()");
  expect(project.read("project.godot")).toMatch(/Score=[^]*level=1/);
  expect(project.read("project.godot")).not.toContain("lives");
});

test("the editor does not ask about reloading", async ({ project, mcp }) => {
  const second = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor((Date.now() - 20) / 1000)).toBeGreaterThan(second);
  project.write({ "main.tscn": main(3), "project.godot": `${project.read("project.godot")}\n` });
  await mcp.exec(REFOCUS);
  expect(await ask(project, "editor.dialogs")).toEqual([]);
});

test("a dialog is reported by its text, and calls neither wait for it nor answer it", async ({ project, mcp }) => {
  await mcp.exec(`var dialog := ConfirmationDialog.new()
dialog.name = "Question"
dialog.dialog_text = "Erase it all?"
EditorInterface.get_base_control().add_child(dialog)
dialog.popup_centered()`);
  await mcp.mutate("root | set process_priority = 30");
  expect(await ask(project, "editor.dialogs")).toEqual([expect.stringContaining("Erase it all?")]);
  await mcp.exec('EditorInterface.get_base_control().get_node("Question").free()');
});

test("a changed model shows in the scene that instances it, with no override left behind", async ({ project, mcp }) => {
  project.write({ "ship.gltf": gltf("Hull") });
  await mcp.mutate('root | call InstantiateScene("res://ship.gltf", "Ship")');
  project.write({ "ship.gltf": gltf("Hull", "Mast") });
  expect(await ask(project, 'godot.find("Ship").children.name')).toEqual(["Hull", "Mast"]);
  await save(mcp);
  expect(project.read("main.tscn")).not.toMatch(/Hull|Mast/);
});

test("a background tab shows what the person saved in a scene that it instances", async ({ project, mcp }) => {
  await mcp.mutate('editor | call OpenScene("res://enemy.tscn")');
  await mcp.exec(
    "EditorInterface.get_edited_scene_root().speed = 44\nEditorInterface.save_scene_as('res://enemy.tscn', false)",
  );
  expect(await ask(project, 'godot.find("Enemy").speed', { scene: "res://main.tscn" })).toBe(44);
  await mcp.mutate('editor | call CloseScene(); editor | call OpenScene("res://main.tscn")');
});

test.for(["disk", "editor"])(
  "a scene changed on both sides is refused until %s wins",
  async (side, { project, mcp }) => {
    await mcp.mutate("root | set process_priority = 11", { save: false });
    project.write({ "main.tscn": `${main(22)}; ${side}\n` });
    for (const query of ["root | set visible = false", "editor | call SaveScene()", "editor | call SaveAllScenes()"])
      expect(await mcp.error("rql-mutate", { query })).toMatch(/^conflict: res:\/\/main\.tscn[^]*ResolveConflict/);
    expect(project.read("main.tscn")).toBe(`${main(22)}; ${side}\n`);
    const backup = /res:\/\/\.godot\S+/.exec(
      await mcp.mutate(`editor | call ResolveConflict("main.tscn", "${side}")`),
    )![0];
    const [winner, loser] = side === "disk" ? [22, 11] : [11, 22];
    expect(await ask(project, "[root.process_priority, scenes[0].unsaved]")).toEqual([winner, false]);
    expect(project.read("main.tscn")).toContain(`process_priority = ${winner}`);
    expect(project.read(backup)).toContain(`process_priority = ${loser}`);
  },
);

test("a resource changed on both sides keeps scenes from being saved over it", async ({ project, mcp }) => {
  await mcp.exec('var m = load("res://red.tres")\nm.metallic = 0.75\nEditorInterface.set_object_edited(m, true)');
  project.write({ "red.tres": material("roughness = 0.5") });
  expect(await mcp.error("rql-mutate", { query: "root | set process_priority = 4" })).toContain("res://red.tres");
  await mcp.mutate('editor | call ResolveConflict("red.tres", "disk"); editor | call SaveScene()');
  expect(project.read("red.tres")).toBe(material("roughness = 0.5"));
});

test("a script's tab follows the file, unless it has edits of its own", async ({ project, mcp }) => {
  const tab = "EditorInterface.get_script_editor().get_current_editor().get_base_editor()";
  await mcp.exec('EditorInterface.edit_script(load("res://enemy.gd"))');
  project.write({ "enemy.gd": `${SCRIPT}# one\n` });
  await save(mcp);
  expect(await mcp.exec(`return ${tab}.text`)).toContain("# one");
  await mcp.exec(`${tab}.insert_text("# mine\\n", 2, 0)`);
  project.write({ "enemy.gd": `${SCRIPT}# two\n` });
  expect(await mcp.error("rql-mutate", { query: "editor | call SaveScene()" })).toContain("res://enemy.gd");
  await mcp.mutate('editor | call ResolveConflict("enemy.gd", "disk"); editor | call SaveScene()');
  expect(project.read("enemy.gd")).toBe(`${SCRIPT}# two\n`);
  expect(project.read(".godot/godot_mcp/conflicts/enemy.editor.gd")).toContain("# mine");
});

test("a scene that no longer loads whole is never saved, and comes back when it is fixed", async ({ project, mcp }) => {
  for (const broken of [main(1).replace("red.tres", "gone.tres"), main("Vector3(")]) {
    project.write({ "main.tscn": broken });
    expect(await mcp.error("rql-mutate", { query: "root | set visible = false" })).toContain("does not load");
    expect(project.read("main.tscn")).toBe(broken);
  }
  project.write({ "main.tscn": main(6), "sharp.tscn": enemy(1).replace("enemy.gd", "E.cs"), "E.cs": "" });
  expect(await ask(project, "[root.process_priority, editor.dialogs.count]")).toEqual([6, 0]);
  const query = "root | set visible = false";
  expect(await mcp.error("rql-mutate", { query, scene: "res://sharp.tscn" })).toContain("needs-dotnet");
});

test("a script with an error does not cost a scene its exported values", async ({ project, mcp }) => {
  project.write({ "enemy.gd": `${SCRIPT}func (`, "enemy.tscn": enemy(8) });
  await mcp.call("rql-mutate", { query: "root | set visible = false", scene: "res://enemy.tscn" });
  expect(project.read("enemy.tscn")).toContain("speed = 8");
  project.write({ "enemy.gd": SCRIPT });
  expect(await ask(project, 'godot.find("Enemy").speed')).toBe(8);
});

test("a deleted scene loses its tab, and a new file of that name is a new scene", async ({ project, mcp }) => {
  await mcp.mutate('editor | call NewScene("res://a.tscn", "Node2D")');
  rmSync(project.file("a.tscn"));
  project.write({ "a.tscn": scene('[node name="A" type="Timer"]') });
  expect(await ask(project, "root.class")).toBe("Timer");
  rmSync(project.file("a.tscn"));
  expect(await ask(project, "scenes.path")).not.toContain("res://a.tscn");
  await mcp.mutate('editor | call NewScene("res://a.tscn", "Node")');
  // The editor marks the tab as unsaved when it notices first.
  await mcp.exec(`DirAccess.remove_absolute("res://a.tscn")
EditorInterface.get_resource_filesystem().filesystem_changed.emit()`);
  expect(await ask(project, "scenes.path")).not.toContain("res://a.tscn");
  await mcp.mutate('editor | call NewScene("res://a.tscn", "Control"); editor | call OpenScene("res://main.tscn")');
  expect(project.read("a.tscn")).toContain("Control");
});

test("a copy does not take its original's id, and a moved file is followed", async ({ project, mcp }) => {
  cpSync(project.file("red.tres"), project.file("copy/red.tres"));
  expect(await ask(project, 'godot.file("uid://c8redredred12").path')).toBe("res://red.tres");
  renameSync(project.file("red.tres"), project.file("new/crimson.tres"));
  await save(mcp);
  expect(project.read("main.tscn")).toContain('path="res://new/crimson.tres"');
});

test("a full scan does not bring back what a file was earlier in the same second", async ({ project, mcp }) => {
  const known = 'EditorInterface.get_resource_filesystem().get_filesystem_path("res://")';
  const type = `var folder = ${known}\nfolder.get_file_type(folder.find_file_index("twice.tres"))`;
  const second = Math.floor(Date.now() / 1000) + 60;
  for (const name of ["Curve", "Gradient"]) {
    project.write({ "twice.tres": `[gd_resource type="${name}" format=3]\n\n[resource]\n`, "brief/a.txt": "" });
    utimesSync(project.file("twice.tres"), second, second);
    expect(await mcp.exec(type)).toBe(name);
    // Losing a folder takes a full scan.
    rmSync(project.file("brief"), { recursive: true });
    expect(await mcp.exec(type)).toBe(name);
  }
});

test("a new or changed extension module is used by the very next call", async ({ project }) => {
  for (const answer of [1, 2]) {
    const source = `extends "res://addons/godot_mcp/rql/module.gd"\nfunc source_answer_${answer}() -> int:\n\treturn ${answer}\n`;
    project.write({ "addons/godot_mcp_extensions/mine/module.gd": source });
    expect(await ask(project, `answer${answer}`)).toBe(answer);
  }
  expect(engineErrors(project)).toEqual([]);
});
