import { expect, testIn } from "../support/fixtures.ts";
import { level } from "./support.ts";

const test = testIn({ files: level });

// Both lists are model-written: what a model tries when it guesses at RQL from other languages.
const accepted = [
  'nodes | where name = "Lamp" && visible',
  "nodes | WHERE name <> 'Lamp' | ORDER BY name DESC | LIMIT 3",
  'nodes | where name === "Lamp"',
  'nodes | where name in ("Lamp", "Spot")',
  "nodes | group by class | select class, count",
  "nodes | count(*)",
  "nodes\u00a0| select Vector2(1., -2.) 0b101",
  "nodes | filter(visible) | map(name) | take(2)",
  "nodes | select {n: name, p: position}",
  "nodes | sort_by(name)",
  "nodes | where is Light3D",
  'nodes | where name startswith "E" or name ends_with "2"',
  'nodes | where name.begins_with("E") or Name.StartsWith("E")',
  'nodes | where is_in_group("enemies")',
  "nodes | where children.size() > 1 and children.length > 1 and Children.Count > 1",
  "nodes | where get_child_count() > 0 | select get_class()",
  'get_node("Lights/Lamp").light_energy',
  'godot.find("/root/Main/Lights")',
  'godot.find("Lamp") | set light_energy += 1.5f',
  'godot.find("Lamp") | set position = Vector3(0, 1, 0), rotation.y = deg_to_rad(90), light_color = Color(1, 0, 0)',
  'godot.find("Lamp") | set position = {x: 1, y: 2, z: 3}, light_color = "red", visible = "false"',
  'godot.find("Lamp") | set light_energy = Mathf.Sqrt(4)',
  'godot.find("Floor") | set mesh = SphereMesh.new(), material_override = load("res://red.tres")',
  'godot.find("Floor") | call queue_free()',
  'godot.find("Floor") | call set_visible(false)',
  'godot.find("Floor") | call Free',
  'editor.CreateNode("Node3D", {name: "A"})',
  'root.add_child("Node3D", {name: "A", "position.y": 2})',
  'root | call AddChild("Label", {theme_override_font_sizes/font_size: 20})',
  '[[0, 1], [2, 3]] | call editor.CreateNode("Node2D", {position: $})',
];

/** The mistake, its code, and what the hint must lead to. */
const refused: [string, string, string][] = [
  ["SELECT name FROM nodes WHERE visible", "syntax-error", "nodes | where"],
  ["select * from nodes", "syntax-error", "starts with its source"],
  ["UPDATE nodes SET visible = false", "syntax-error", "| set visible"],
  ["DELETE FROM nodes", "syntax-error", "call Free()"],
  ["INSERT INTO nodes VALUES (1)", "syntax-error", "CreateNode"],
  ["from nodes | count", "syntax-error", "Start with a source"],
  ["nodes where visible", "syntax-error", "bar before each stage"],
  ["nodes | where visible select name", "syntax-error", "bar before each stage"],
  ["nodes | select name limit 2", "unknown-member", "bar before each stage"],
  ["godot.find(“Lamp”)", "syntax-error", "straight quotes"],
  ["nodes | select *", "syntax-error", "describe"],
  ['nodes | where name like "E%"', "syntax-error", "starts-with"],
  ["nodes | where speed between 1 and 2", "syntax-error", ">= 1 and"],
  ["nodes | where 1 < speed < 3", "syntax-error", "Compare twice"],
  ["nodes | group-by class | having count > 1", "unknown-stage", "| where"],
  ["nodes | select name | sort position.x", "unknown-member", "before the one that makes rows"],
  [".nodes[] | .name", "syntax-error", "no leading dot"],
  ["nodes | select(.visible)", "syntax-error", "no leading dot"],
  ["nodes | length", "unknown-stage", "| count"],
  ["nodes | name", "unknown-stage", "| get name"],
  ["nodes | head 3", "unknown-stage", "first"],
  ["nodes | wher visible", "unknown-stage", "where"],
  ["nodes | delete", "unknown-stage", "call Free()"],
  ['root | AddChild("Node")', "unknown-stage", "| call AddChild"],
  ["$Lamp", "syntax-error", 'godot.find("Lamp")'],
  ["$Lights/Lamp | select name", "syntax-error", 'godot.find("Lights/Lamp")'],
  ["%Lamp | select name", "syntax-error", 'godot.find("%Name")'],
  ["nodes | where $ is Light3D | set light_color = #ff8800", "syntax-error", '"#ff8800"'],
  ["var x = 1", "syntax-error", "let name"],
  ["for n in nodes: print(n)", "syntax-error", "script-execute"],
  ["nodes | where children.any(c => c.visible)", "syntax-error", "No lambda"],
  ["nodes | select 1 if visible else 2", "syntax-error", "? a : b"],
  ['godot.find("Lamp").visible = false', "syntax-error", 'godot.find("Lamp") | set visible = false'],
  ['godot.find("Wall") | set mesh = new BoxMesh()', "syntax-error", "$type"],
  ['godot.find("Wall") | set material_override = res://red.tres', "syntax-error", "in quotes"],
  ['godot.find("Wall") | set visible = false position.x = 1', "syntax-error", "commas"],
  ['godot.find("Wall") | set visible == false', "syntax-error", "set name = value"],
  ['nodes | where name == "Lamp', "syntax-error", "Close it"],
  ["nodes | count\nroot | get name", "syntax-error", "`;`"],
  ["2 ** 3", "syntax-error", "pow("],
  ["node | count", "unknown-source", "nodes"],
  ["Lamp | select name", "unknown-source", 'godot.find("Lamp")'],
  ["nodes() | count", "unknown-function", "takes no arguments"],
  ['godot.fnd("Lamp")', "unknown-function", "find"],
  ['lowr("A")', "unknown-function", "lower"],
  ["SaveScene()", "unknown-function", "editor | call SaveScene"],
  ["root | call SaveScene()", "unknown-function", "editor | call SaveScene"],
  ['root | call AddChlid("Node")', "unknown-function", "AddChild"],
  ["nodes | select light_enrgy", "unknown-member", "light_energy"],
  ["nodes | where name == Lamp", "unknown-member", "quotes"],
  ["nodes | where class == OmniLight3D", "unknown-member", 'class == "OmniLight3D"'],
  ['nodes | where type == "Timer"', "unknown-member", "class"],
  ["nodes | where $ is Ligth3D", "unknown-member", "Light3D"],
  ["nodes | where $name == 1", "syntax-error", "without $"],
  ["nodes | select health", "unknown-member", "@export"],
  ["nodes | select position.q", "unknown-member", "x, y, z"],
  ["root | select get_child_count", "unknown-member", "get_child_count()"],
  ["editor | select editedScen", "unknown-member", "editedScene"],
  ["Color.REDD", "unknown-member", "rql-schema Color"],
  ["nodes | where name", "type-mismatch", "Compare it"],
  ["nodes | where children", "type-mismatch", "len(list)"],
  ["nodes | where position > 1", "type-mismatch", "position.x"],
  ['nodes | where groups starts-with "e"', "type-mismatch", ".any("],
  ["nodes | sum name", "type-mismatch", "count"],
  ["clamp(1)", "arity", "clamp(value"],
  ["root | call AddChild()", "arity", "AddChild(type"],
  ["root | call rotate_x()", "arity", "rotate_x(angle"],
  ["1 / 0", "div-by-zero", "Guard"],
  ['nodes | where name matches "*Lamp"', "invalid-regex", "contains"],
  ['ref("Node3D#1")', "stale-ref", "$ref"],
  ['godot.find("Lmap")', "no-match", "Lights/Lamp"],
  ['root | set class = "Node2D"', "readonly-member", "call"],
  ["nodes | select visible | set visible = false", "readonly-member", "before `select`"],
  ['godot.find("Clock") | set paused = true', "readonly-member", "run time"],
  ['godot.find("Clock") | set visible = false', "unknown-member", "describe"],
  ["root | set position = [1, 2]", "coercion-failed", "3 numbers"],
  ['root | set position = "(1, x, 3)"', "coercion-failed", "3 numbers"],
  ['root | set process_mode = "Sometimes"', "coercion-failed", "Always"],
  ['godot.find("Wall") | set mesh = "res://red.tres"', "coercion-failed", "$type"],
  ['godot.find("Enemy1") | set big = 1.5', "coercion-failed", "round()"],
  ['godot.find("Wall") | set mesh = "res://redd.tres"', "no-match", "red.tres"],
  ['godot.find("Floor") | set material_override.albedo_color = "red"', "invalid-value", "$type"],
  ['root | call AddChild("Spatial")', "invalid-value", "Node3D"],
  ['root | call AddChild("BoxMesh")', "invalid-value", "mesh:"],
  ['root | call AddChild("Light3D")', "invalid-value", "OmniLight3D"],
  ['root | call AddChild("Node", "Wall")', "invalid-value", "another name"],
  ['root | call AddChild("Node", "a/b")', "invalid-value", "cannot"],
  ['let image = {$type: "Image"}; image | call save_png("../out.png")', "permission-denied", "res://"],
  ['root | call AddChild("Line2D", {points: (range(2) | select [$, 1])})', "coercion-failed", "`get`"],
  ['root | call AddChild("Line2D", {points: [1, 2, 3]})', "coercion-failed", "2 numbers"],
  ['editor | call NewScene("res://main.tscn", "Node2D")', "invalid-value", "ChangeType"],
  ["hero.position", "unknown-source", "one request"],
  ["nodes | select Free()", "permission-denied", "| call Free"],
  ['range(201) | call root.AddChild("Node")', "mutation-limit", "max_targets: 201"],
];

test("habits from other languages work", async ({ project }) => {
  for (const query of accepted) {
    expect.soft((await project.api("rql-mutate", { query, dry_run: true })).errors, query).toEqual([]);
  }
});

test("a mistake gets its code, a caret and a hint that leads to the right query", async ({ project }) => {
  for (const [query, code, lead] of refused) {
    const [error] = (await project.api("rql-mutate", { query, dry_run: true })).errors;
    expect
      .soft(`${error?.code}: ${error?.hint}`, query)
      .toSatisfy((text: string) => text.startsWith(code) && text.includes(lead));
    expect.soft(error?.detail, query).toContain("^");
  }
});

test("points may be given as bare coordinates", async ({ mcp }) => {
  const query = 'root | call AddChild("Line2D", {points: (range(2) | get [$, 5])}) | get points';
  expect(await mcp.mutate(query, { dry_run: true })).toContain("(0, 5)\n(1, 5)");
});

test("a receipt says only what changed, and does not repeat a long text", async ({ mcp }) => {
  expect(await mcp.mutate('project | call SetSetting("display/window/size/viewport_width", 640)')).toBe(
    "wrote res://project.godot",
  );
  await mcp.mutate('editor | call CreateFile("res://long.txt", "")');
  const receipt = await mcp.mutate(`godot.file("res://long.txt") | set text = "${"a".repeat(5000)}"`);
  expect(receipt.length).toBeLessThan(700);
});

test("a script tool sends other files to the call that writes them", async ({ mcp }) => {
  expect(await mcp.error("script-create", { scriptPath: "res://a.play.rql", content: "step 1" })).toContain(
    "CreateFile",
  );
});

test("the caret is under the mistake", async ({ mcp }) => {
  expect(await mcp.error("rql-query", { query: 'nodes | where name != "é"\n  | select nmae' })).toMatchInlineSnapshot(`
    "unknown-member: No item has a member "nmae".
    2:   | select nmae
                  ^^^^
    hint: Did you mean name?"
  `);
});

test("a write sent to rql-query is refused, whatever its form", async ({ mcp }) => {
  const writes = [
    "root | set visible = false",
    "root | call Free()",
    "root | call rotate_x(1)",
    "root.hide()",
    'root | select set_meta("a", 1)',
    'root.call("hide")',
    'root | call CallMethod("hide", [])',
    'editor.CreateNode("Node")',
    '[false].find_custom(godot.callable(root, "set_visible"))',
    'godot.find("Wall").material_override.take_over_path("res://x.tres")',
  ];
  for (const query of writes)
    expect.soft(await mcp.error("rql-query", { query }), query).toMatch(/^permission-denied[^]*rql-mutate/);
});

test("a class that nothing can have is pointed out", async ({ mcp }) => {
  expect(await mcp.query('nodes | where class == "Enemy"')).toContain("$ is Enemy");
  expect(await mcp.query('nodes | where class == "Light3D"')).toContain("$ is Light3D");
});

test("a comparison that can never hold is pointed out", async ({ mcp }) => {
  expect(await mcp.query('nodes | where groups == "enemies"')).toContain("use `contains`");
  expect(await mcp.query('nodes | where position.x == "3"')).toContain("Leave out the quotes");
});

test("a source does not stand in for a member whose presence is tested", async ({ mcp, project }) => {
  project.write({ "tuned.gd": "extends Timer\n@export var settings := {}\n" });
  const tests = ["has(settings)", "settings != null", "settings is not null"];
  const counts = tests.map((test) => `(nodes | where ${test} | count)`).join(", ");
  const query = `godot.find("Clock") | set script = "res://tuned.gd"; {counts: [${counts}]}`;
  expect(await mcp.mutate(query, { dry_run: true })).toContain("[1, 1, 1]");
});
