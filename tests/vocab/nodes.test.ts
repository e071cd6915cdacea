import { rmSync } from "node:fs";
import fc from "fast-check";
import { answer, results } from "../rql/support.ts";
import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";
import { reversibly, rivalClasses } from "./support.ts";

const files = {
  ...rivalClasses,
  "dot.png": png(16, 16),
  "ui.gd": `extends Control
@export var hero: Node2D
@export var spots: Array[NodePath] = []
func _on_pressed(): print($Button)
func _on_named(_name, _more): pass
`,
  "coin.tscn": `[gd_scene format=3]
[node name="Coin" type="Area2D" groups=["coins"]]
collision_layer = 6
[node name="Clock" type="Timer" parent="."]
[connection signal="timeout" from="Clock" to="." method="hide"]
`,
  "main.tscn": `[gd_scene format=3]
[ext_resource type="Script" path="res://ui.gd" id="1"]
[ext_resource type="PackedScene" path="res://coin.tscn" id="2"]
[ext_resource type="Texture2D" path="res://dot.png" id="3"]
[sub_resource type="Animation" id="a"]
tracks/0/type = "value"
tracks/0/path = NodePath("Actors/Enemy1:position:x")
tracks/0/keys = {"times": PackedFloat32Array(0), "transitions": PackedFloat32Array(1), "update": 0, "values": [1.0]}
[sub_resource type="AnimationLibrary" id="l"]
_data = {&"walk": SubResource("a")}
[node name="Main" type="Node2D"]
[node name="Actors" type="Node2D" parent="."]
position = Vector2(100, 0)
[node name="Enemy1" type="Sprite2D" parent="Actors" groups=["foes"]]
unique_name_in_owner = true
position = Vector2(10, 20)
texture = ExtResource("3")
[node name="Purse" parent="Actors/Enemy1" instance=ExtResource("2")]
position = Vector2(1, 1)
[node name="Follow" type="RemoteTransform2D" parent="Actors"]
remote_path = NodePath("../../Mark")
update_position = false
update_rotation = false
update_scale = false
[node name="Mark" type="Marker2D" parent="."]
[node name="Coin" parent="." instance=ExtResource("2")]
[node name="Player" type="AnimationPlayer" parent="."]
libraries/ = SubResource("l")
[node name="UI" type="Control" parent="." node_paths=PackedStringArray("hero")]
script = ExtResource("1")
hero = NodePath("../Actors/Enemy1")
spots = Array[NodePath]([NodePath("%Enemy1"), NodePath("../Actors/Enemy1/Purse")])
[node name="Button" type="Button" parent="UI"]
[node name="Lamp" type="OmniLight3D" parent="."]
[connection signal="renamed" from="Mark" to="Actors/Enemy1" method="queue_redraw"]
[connection signal="texture_changed" from="Actors/Enemy1" to="UI" method="_on_named" binds=["a", 1]]
`,
};
const test = testIn({ files });
const LINKS = `godot.find("UI") | select hero spots; godot.find("Follow").remote_path;
  godot.find("Player").get_animation("walk").track_get_path(0)`;
const WIRES = "nodes | where not (name == 'Clock') | get connections | select source signal target binds";

/** Checks the change as a fresh load of the saved file has it. */
const saved = (context, query, question, expected) =>
  reversibly(context, query, async () => {
    context.project.write({ "copy.tscn": context.project.read("main.tscn").replace(/ uid="[^"]*"/, "") });
    const found = results(context.project, question, { scene: "res://copy.tscn" });
    expect(await found.finally(() => rmSync(context.project.file("copy.tscn")))).toEqual(expected);
  });

test("the queries that people already use run as written", async ({ mcp, project }) => {
  const lights = 'nodes | where class == "OmniLight3D" | select name props["light_energy"]';
  expect(await answer(project, lights)).toEqual([["Lamp", 1]]);
  const writes = [
    'nodes | where name starts-with "Enemy" | set Visible = false',
    'root | call AddChild("Node3D", "Props")',
    'nodes | where name == "Button" | call Connect("pressed", godot.find("UI"), "_on_pressed")',
    'project | call AddInputAction("jump", ["Key:Space"])',
  ];
  for (const query of [...writes, "editor | call SaveScene()"]) await mcp.mutate(query, { save: false });
  expect(project.read("main.tscn")).toMatch(/visible = false[^]*"Props"[^]*from="UI\/Button" to="UI" method="_on_pr/);
  expect(project.read("project.godot")).toMatch(/jump=[^]*"keycode":32/);
  for (const _ of writes) await mcp.mutate("editor | call Undo()");
});

test("a rename rewrites paths and tracks", ({ mcp, project }) =>
  saved({ mcp, project }, 'godot.find("Enemy1") | set name = "Boss"; godot.find("Actors") | set name = "Cast"', LINKS, [
    [["Cast/Boss", ["%Boss", "../Cast/Boss/Purse"]]],
    "../../Mark",
    "Cast/Boss:position:x",
  ]));

test("a move rewrites them too, and keeps the node where it was", ({ mcp, project }) =>
  saved(
    { mcp, project },
    'godot.find("Actors") | get children | call Reparent(root); godot.find("Enemy1") | call MoveChild(0)',
    `${LINKS}; root.children[0] | select name position`,
    [[["Enemy1", ["%Enemy1", "../Enemy1/Purse"]]], "../Mark", "Enemy1:position:x", [["Enemy1", [110, 20]]]],
  ));

test("Free clears what led to the node", ({ mcp, project }) =>
  saved(
    { mcp, project },
    'nodes | where path starts-with "Actors/Enemy1" | call Free()',
    `godot.find("UI") | select hero spots; godot.find("Player").get_animation("walk").get_track_count(); ${WIRES}`,
    [[[null, ["", ""]]], 0, []],
  ));

test("Duplicate keeps instances, groups and connections", async ({ mcp, project }) => {
  const query = `godot.find("Purse") | call AddChild("Node", "Extra"); godot.find("Enemy1") | call Duplicate({position: [5, 5]});
    godot.find("Follow") | call Duplicate({parent: "."})`;
  const question = `godot.find("Enemy2") | recurse children | select name groups connections.method;
    root.children[-1] | select name remote_path`;
  await saved({ mcp, project }, query, question, [
    [
      ["Enemy2", ["foes"], ["_on_named"]],
      ["Purse", ["coins"], []],
      ["Clock", [], ["hide"]],
      ["Extra", [], []],
    ],
    [["Follow", "../Mark"]],
  ]);
});

test("ChangeType keeps all that still fits", ({ mcp, project }) =>
  saved(
    { mcp, project },
    'godot.find("Enemy1") | call ChangeType("MeshInstance2D")',
    `godot.find("%Enemy1") | select class index position texture groups children.name; ${WIRES}; godot.find("UI").hero`,
    [
      [["MeshInstance2D", 0, [10, 20], "res://dot.png", ["foes"], ["Purse"]]],
      [
        ["Actors/Enemy1", "texture_changed", "UI", ["a", 1]],
        ["Mark", "renamed", "Actors/Enemy1", []],
      ],
      "Actors/Enemy1",
    ],
  ));

test("ChangeType works on the root", ({ mcp, project }) =>
  saved(
    { mcp, project },
    'godot.find("Mark") | set visible = false; root | call ChangeType("Area2D") | call AddChild("Node", "Late")',
    'root | select name class children.count; godot.find("%Enemy1").path',
    [[["Main", "Area2D", 7]], "Actors/Enemy1"],
  ));

test("SaveAsScene leaves an instance with the same links", async ({ mcp, project }) => {
  const query = 'godot.find("Enemy1") | call SaveAsScene("res://foes/enemy.tscn")';
  const question = `godot.find("%Enemy1") | select scene_file_path overrides; ${WIRES} | count; godot.find("UI").hero;
    godot.scenes("res://foes/enemy.tscn") | get nodes | select path position`;
  await saved({ mcp, project }, query, question, [
    [["res://foes/enemy.tscn", { position: [10, 20], unique_name_in_owner: true }]],
    2,
    "Actors/Enemy1",
    expect.arrayContaining([
      [".", [0, 0]],
      ["Purse", [1, 1]],
    ]),
  ]);
});

test("any restructuring is undone to the byte, and leaves no link dangling", async ({ mcp, project }) => {
  const node = fc.constantFrom("a", "b", "c", "d", "e");
  const change = fc.oneof(
    fc.tuple(node, fc.nat(99)).map(([it, number]) => `${it} | set name = "N${number}"`),
    fc.tuple(node, node).map(([it, parent]) => `${it} | call Reparent(${parent})`),
    fc.tuple(node, node).map(([it, parent]) => `${it} | call Duplicate({parent: ${parent}})`),
    node.map((it) => `${it} | call MoveChild(0)`),
    node.map((it) => `${it} | call ChangeType("Sprite2D")`),
    node.map((it) => `${it} | call Free()`),
  );
  const names = ["Actors", "Enemy1", "Follow", "Mark", "UI"].map(
    (name, at) => `let ${"abcde"[at]} = godot.find("${name}")`,
  );
  const dangling = `nodes | where coalesce(remote_path, "") != "" and not has_node(remote_path) | count`;
  let applied = 0;
  for (const changes of fc.sample(fc.array(change, { minLength: 2, maxLength: 4 }), { seed: 3, numRuns: 16 })) {
    const query = [...names, ...changes].join(";\n");
    const { isError, text } = await mcp.call("rql-mutate", { query, dry_run: true });
    if (isError) expect(text).toMatch(/^(invalid-value|stale-ref)/);
    else await saved({ mcp, project }, `${query}; root | set rotation = 1`, dangling, [0]);
    applied += Number(!isError);
  }
  expect(applied).toBeGreaterThan(4);
});

test("groups are saved", ({ mcp, project }) =>
  saved(
    { mcp, project },
    'godot.find("Mark") | call AddToGroup("marks"); godot.find("Enemy1") | call RemoveFromGroup("foes")',
    'nodes | where name in ["Mark", "Enemy1"] | select name groups',
    [
      [
        ["Enemy1", []],
        ["Mark", ["marks"]],
      ],
    ],
  ));

test("connections are saved, from inside an instance too", ({ mcp, project }) =>
  saved(
    { mcp, project },
    `godot.find("Coin/Clock") | call Connect("timeout", "UI", "_on_named", {binds: [1, 2], deferred: true});
     godot.find("Button") | call Connect("toggled", "UI", "_on_pressed", {unbinds: 1});
     godot.find("Enemy1") | call Disconnect("texture_changed")`,
    'godot.find("UI") | get incoming | sort source.name | select source signal binds flags',
    [
      [
        ["UI/Button", "toggled", [], 2],
        ["Coin/Clock", "timeout", [1, 2], 3],
      ],
    ],
  ));

test("layout presets, theme overrides and metadata are saved", ({ mcp, project }) =>
  saved(
    { mcp, project },
    `let layer = root | call AddChild("CanvasLayer");
     godot.find("UI") | call Reparent(layer) | set anchors_preset = "Full Rect", metadata.kind = "hud";
     godot.find("Button") | set anchors_preset = "bottom_wide", font_size = 30, theme_override_colors.font_color = "red"`,
    `godot.find("UI") | select screenRect metadata;
     godot.find("Button") | select anchors_preset anchor_top props["theme_override_font_sizes/font_size"] font_color`,
    [[[[0, 0, 1152, 648], { kind: "hud" }]], [[12, 1, 30, [1, 0, 0, 1]]]],
  ));

test("the engine's tree methods are undoable", ({ mcp, project }) =>
  saved(
    { mcp, project },
    `root | call remove_child("Lamp") | call move_child("UI", 0); godot.find("Mark") | call add_sibling("Node", "Next");
     godot.find("Next") | call set_owner(root) | call set_name("After"); godot.find("Coin") | call hide()`,
    "root.children.name",
    [["UI", "Actors", "Mark", "After", "Coin", "Player"]],
  ));

test.for([
  ['godot.find("Button") | call Connect("presed", "UI", "_on_pressed")', "Did you mean pressed"],
  ['godot.find("Button") | call Connect("pressed", "UI", "_on_presed")', "Did you mean _on_pressed"],
  ['godot.find("Button") | call Connect("toggled", "UI", "_on_pressed")', "{unbinds: 1}"],
  [
    'godot.find("Button") | call Connect("pressed", "UI", "_on_pressed", {unbinds: 1, binds: [1]})',
    "cannot be unbound",
  ],
  ["root | set process_priority = round(1e30)", "cannot be a whole number"],
  ['editor | call NewScene("res://.git/a.tscn")', "not the project's own"],
  ['editor | call SaveScene("res://addons/godot_mcp/a.tscn")', "not the project's own"],
  ['godot.find("Coin/Clock") | call Disconnect("timeout")', "comes from res://coin.tscn"],
  ['godot.find("Coin") | call RemoveFromGroup("coins")', "comes from res://coin.tscn"],
  ['godot.find("Coin") | call ChangeType("Node2D")', "comes from res://coin.tscn"],
  ['godot.find("Coin/Clock") | call Reparent(root)', "comes from res://coin.tscn"],
  [
    'editor | call NewScene("res://b.tscn", "res://coin.tscn"); godot.find("Clock") | call Free()',
    "from res://coin.tscn",
  ],
  ['godot.find("Actors") | call Reparent("Enemy1")', "inside itself"],
  ['godot.find("Mark") | call MoveChild(9)', "no place 9"],
  ['godot.find("Mark") | set unique_name_in_owner = true, name = "Enemy1"', "unique name"],
  ['root | call AddChild("Node", "Enemy1", {unique_name_in_owner: true})', "unique_name_in_owner"],
  ['godot.find("Mark") | set owner = null', "SaveAsScene"],
  ['root | call add_child(godot.find("Button"))', "Reparent"],
  ['root | call AddChild("HBoxContainer", {children: [{$type: "Label", anchors_preset: "Center"}]})', "size_flags"],
])("refuses %s", async ([query, hint], { mcp }) => {
  expect(await mcp.error("rql-mutate", { query })).toContain(hint);
});

test("reads signals, overrides, layers and bounds", async ({ project }) => {
  const query = `godot.find("Coin").signals | where name == "body_entered" | get args; godot.find("Purse").overrides;
    godot.find("Coin").layerNames; godot.find("Actors").bounds`;
  expect(await results(project, query)).toEqual([
    ["body"],
    { position: [1, 1] },
    { collision_layer: [2, 3], collision_mask: [1], light_mask: [1], visibility_layer: [1] },
    [102, 12, 16, 16],
  ]);
});

test.for<[string, string, string[]]>([
  ["", "Enemy1", []],
  [
    'godot.find("Actors") | set visible = false, modulate.a = 0, scale.x = 0',
    "Enemy1",
    ["visible is false Actors", "modulate alpha is 0 Actors", "scale is 0 Actors"],
  ],
  ['godot.find("Enemy1") | set texture = null', "Enemy1", ["no texture Actors/Enemy1"]],
  ['root | call AddChild("Camera2D", {position: [900, 0]})', "Enemy1", ["off screen Camera2D"]],
  ['godot.find("UI") | set clip_contents = true; godot.find("Button") | set position.x = 99', "Button", ["clipped UI"]],
  ["", "Lamp", ["no Camera3D ."]],
  ['root | call AddChild("Camera3D", {position: [0, 0, 5]})', "Lamp", []],
  ['root | call AddChild("Camera3D", {position: [50, 0, 5]})', "Lamp", ["off screen Camera3D"]],
  [
    'root | call AddChild("Camera3D", {position: [0, 0, -5], cull_mask: [2]})',
    "Lamp",
    ["layers are not in the camera's cull_mask Camera3D", "behind the camera, or beyond its far plane Camera3D"],
  ],
])("whyHidden after %s: %s", async ([change, name, reasons], { project }) => {
  const query = `${change || "root"}; godot.find("${name}").whyHidden | get reason + " " + node.path`;
  expect((await results(project, query, { dry_run: true }, "rql-mutate")).at(-1)).toEqual(reasons);
});

test("none of this has logged an engine error", async ({ project }) => {
  expect(await answer(project, 'console | where logType != "log" | get message')).toEqual([]);
});
