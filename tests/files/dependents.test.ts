import { utimesSync } from "node:fs";
import { expect, testIn } from "../support/fixtures.ts";
import { ask, scene } from "./support.ts";

const instancing = (path, ...nodes) => scene(`[ext_resource type="PackedScene" path="res://${path}" id="1"]`, ...nodes);
const test = testIn({
  files: {
    "ramp.tres": '[gd_resource type="Gradient" format=3]\n\n[resource]\n',
    "enemy.tscn": scene(
      '[ext_resource type="Gradient" path="res://ramp.tres" id="3"]',
      '[node name="Enemy" type="Line2D"]\ngradient = ExtResource("3")',
    ),
    "level.tscn": instancing(
      "enemy.tscn",
      '[node name="Level" type="Node2D"]',
      '[node name="Enemy" parent="." instance=ExtResource("1")]',
    ),
    "menu.tscn": scene(
      '[node name="Menu" type="Control" unique_id=1]',
      '[node name="Box" type="VBoxContainer" parent="." unique_id=2]',
    ),
    "solo.tscn": instancing(
      "menu.tscn",
      '[node name="Menu" unique_id=1 instance=ExtResource("1")]',
      '[node name="Go" type="Button" parent="Box" parent_id_path=PackedInt32Array(2) index="0" unique_id=3]',
      '[connection signal="pressed" from="Box/Go" to="." method="hide"]',
    ),
    "default_bus_layout.tres": '[gd_resource type="AudioBusLayout" format=3]\n\n[resource]\nbus/0/volume_db = -12.0\n',
  },
});
const UNDO = "editor | call Undo()";

test("after a move has rewritten a scene, edits to one that instances it can be undone", async ({ project, mcp }) => {
  utimesSync(project.file("enemy.tscn"), 1000, 1000);
  const level = { scene: "res://level.tscn" };
  await mcp.mutate("root | set z_index = 1", { scene: "res://enemy.tscn" });
  await mcp.mutate("root | set z_index = 1", level);
  // File times are whole seconds.
  const saved = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor(Date.now() / 1000) > saved, { timeout: 5000 }).toBe(true);
  await mcp.mutate('editor | call MoveResource("res://ramp.tres", "res://art/ramp.tres")');
  await mcp.mutate('godot.find("Enemy") | set name = "Foe"', level);
  expect((await ask(project, "editor.undoHistory", level)).at(-1)).toContain("Foe");
  expect(await mcp.mutate(UNDO)).toContain("Foe");
  expect(project.read("level.tscn")).not.toContain("Foe");
  await mcp.mutate("root | set z_index = 2", { scene: "res://enemy.tscn" });
  expect(project.read("enemy.tscn")).toContain('path="res://art/ramp.tres" id="3"');
});

test("Undo does not pass over a request whose history is gone without saying so", async ({ project, mcp }) => {
  await mcp.mutate('editor | call CreateFile("res://note.txt", "kept")');
  await mcp.mutate("root | set z_index = 7", { scene: "res://level.tscn" });
  await mcp.mutate('editor | call CloseScene("res://level.tscn")');
  expect(await mcp.error("rql-mutate", { query: UNDO })).toContain("cannot be undone");
  expect(project.read("note.txt")).toBe("kept");
  expect(await mcp.mutate(UNDO)).toContain("note.txt");
});

test("a connection below a renamed node of the base scene is reported, and kept", async ({ project, mcp }) => {
  const reply = await mcp.mutate('godot.find("Box") | set name = "Buttons"', { scene: "res://menu.tscn" });
  expect(reply).toContain("res://solo.tscn (Box/Go)");
  expect((await project.api("project-check", {})).text).toMatch(/solo\.tscn.*missing-node/);
  await mcp.mutate("root | set z_index = 1", { scene: "res://solo.tscn" });
  expect(project.read("solo.tscn")).toContain('[connection signal="pressed" from="Buttons/Go" to="." method="hide"]');
});

test("a setting follows the file that only its default names", async ({ project, mcp }) => {
  await mcp.mutate('editor | call MoveResource("res://default_bus_layout.tres", "res://audio/mix.tres")');
  expect(project.read("project.godot")).toContain('default_bus_layout="res://audio/mix.tres"');
});
