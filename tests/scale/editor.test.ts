/** The shortcuts that keep a small job small in a large project must not change an answer. */
import { rmSync } from "node:fs";
import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";

const test = testIn({
  files: {
    "base.gd": "class_name Base\nextends Node\n\nconst LEVEL := 1\n",
    "a/by_class.gd": "extends Node\n\nvar other: Base\n",
    "a/by_path.gd": 'extends "../base.gd"\n',
    "plain.gd": "extends Node\n",
    "other.tscn": '[gd_scene format=3]\n\n[node name="Other" type="Node2D"]\n',
  },
});

const column = (text) => text.split("\n").slice(2);

test("panels that nobody reads are left alone, and the editor does not mind", async ({ mcp }) => {
  await mcp.mutate('root | call AddChild("Node3D", "A"); editor | set selection = [godot.find("A")]');
  await mcp.mutate('godot.find("A") | set visible = false, name = "B"');
  await mcp.mutate('editor | call OpenScene("res://other.tscn")');
  await mcp.mutate('editor | call CloseScene("res://other.tscn")');
  await mcp.mutate('godot.find("B") | call Free()');
  const panels = await mcp.exec(`print("unseen")
var base := EditorInterface.get_base_control()
var output: RichTextLabel = base.find_children("*", "EditorLog", true, false)[0].find_children("*", "RichTextLabel", true, false)[0]
var dock: Node = base.find_children("*", "SceneTreeDock", true, false)[0]
var views := dock.find_children("*", "SceneTreeEditor", true, false).filter(func(view): return view.get_window() == dock.get_window())
["unseen" in output.get_parsed_text(), views.size()]`);
  expect(panels).toBe("unseen\n[false, 0]");
  expect(await mcp.query('console | where logType == "error" | select message')).toBe("0 rows");
});

test("a file's users and the listing follow each change", async ({ mcp, project }) => {
  const users = async () => column(await mcp.query('godot.file("res://base.gd").usedBy | get path'));
  expect(await users()).toEqual(["res://a/by_class.gd", "res://a/by_path.gd"]);

  const id = await mcp.query('godot.file("res://base.gd").uid');
  project.write({ "plain.gd": `extends "${id}"\n`, "a/by_class.gd": "extends Node\n", "b/new.gd": "extends Base\n" });
  expect(await users()).toEqual(["res://a/by_path.gd", "res://b/new.gd", "res://plain.gd"]);

  rmSync(project.file("a"), { recursive: true });
  expect(await users()).toEqual(["res://b/new.gd", "res://plain.gd"]);
  expect(column(await mcp.query('files | where ext == "gd" | get path'))).toEqual([
    "res://b/new.gd",
    "res://base.gd",
    "res://plain.gd",
  ]);
});

test("a picture of one node copies what it stands on and what shapes it, and no more", async ({ mcp }) => {
  await mcp.mutate(`editor | call NewScene("res://picture.tscn", "Node3D", {children: [
    {$type: "Node3D", name: "Shelf", position: [0, 2, 0], children: [
      {$type: "MeshInstance3D", name: "Vase", children: [{$type: "Node3D", name: "Lid"}]}, {$type: "Node3D", name: "Book"}]},
    {$type: "Node3D", name: "Rig", children: [{$type: "Skeleton3D", name: "Bones"}, {$type: "Node3D", name: "Hat"}]},
    {$type: "HBoxContainer", name: "Row", children: [{$type: "Label", name: "A"}, {$type: "Label", name: "B"}]}]})`);
  const copied = (node) =>
    mcp.exec(`var snapshot = load("res://addons/godot_mcp/screenshot/snapshot.gd")
var copy: Node = snapshot.still_copy(EditorInterface.get_edited_scene_root(), {"kind": "isolated", "node": "${node}"}).instantiate()
var names := copy.find_children("*").map(func(each): return each.name)
var height = copy.get_node("Shelf").position.y if "Shelf" in names else 0
copy.free()
"%s %d" % [" ".join(names), height]`);
  expect(await copied("Shelf/Vase")).toBe("Shelf Vase Lid Rig Bones 2");
  expect(await copied("Row/B")).toBe("Rig Bones Row A B 0");
});

test("a member that is tagged `@rows` makes only the rows that a stage reaches", async ({ mcp, project }) => {
  project.write({
    "addons/godot_mcp_extensions/seats/module.gd": `extends "res://addons/godot_mcp/rql/extension.gd"
## Counts the rows that it makes.


## A seat.
class _Seat:
	extends RqlRow
	var number: int

	func _init(key: int, _node: Node) -> void:
		number = key
		Engine.set_meta(&"seats", Engine.get_meta(&"seats", 0) + 1)


## A thousand seats.
## @rows _Seat
func member_seats(_node: Node3D) -> Array:
	return range(1000)


## How many have been made.
func source_seats_made() -> int:
	return Engine.get_meta(&"seats", 0)
`,
  });
  expect(column(await mcp.query("root | get seats | where number % 2 == 1 | first 2"))).toEqual(["1", "3"]);
  expect(Number(await mcp.query("seatsMade"))).toBeLessThan(10);
  expect(await mcp.query("len(root.seats)")).toBe("1000");
});

test("a class that was renamed within a second keeps its name through a full scan", async ({ mcp }) => {
  await mcp.mutate(`editor | call CreateFile("res://one/named.gd", "class_name Early");
    editor | call CreateFile("res://two/a.gd", "");
    godot.file("res://one/named.gd") | set text = "class_name Later";
    editor | call CreateFile("res://three/a.gd", "")`);
  await mcp.mutate('editor | call DeleteFolder("res://two")');
  expect(column(await mcp.query('classes | where path contains "named" | get name'))).toEqual(["Later"]);
});

test("asking for the editor's status does not hide a change on disk from its next call", async ({ mcp, project }) => {
  await mcp.query("1");
  project.write({ "late.txt": "" });
  await mcp.text("project-check");
  expect(await mcp.query('files | where name == "late.txt" | count')).toBe("1");
});

test("a game runs on what the open editor has imported, with no second import", async ({ mcp, project }) => {
  const stamp = () => JSON.parse(project.read(".godot/godot_mcp/import.json"));
  project.write({ "art/dot.png": png(7), "kinds/dot.gd": "class_name Dot\n\nconst SIZE := 3\n" });
  await mcp.text("script-create", { scriptPath: "res://kinds/extra.gd", content: "const MORE := 1\n" });
  const [picture, extra] = [
    await mcp.query('godot.file("res://art/dot.png").uid'),
    await mcp.query('godot.file("res://kinds/extra.gd").uid'),
  ];
  project.write({
    "run.gd": `extends Node\n\nvar total: int = Dot.SIZE + load("${picture}").get_width() + load("${extra}").MORE\n`,
    "run.tscn": `[gd_scene format=3]\n[ext_resource type="Script" path="res://run.gd" id="1"]\n[node name="Run" type="Node"]\nscript = ExtResource("1")\n`,
  });
  expect(await mcp.text("game-run", { scene: "res://run.tscn", headless: true })).toMatch(/at frame 1$/);
  expect(await mcp.query("root.total", { target: "game" })).toBe("11");
  await mcp.text("game-stop");
  expect(stamp().editor).toBe(project.editorPids()[0]);

  // A check reports what the import logs, which only one of its own shows.
  await mcp.text("project-check");
  expect(stamp().editor).toBeUndefined();
});

test("a nested query is reused only while it does not depend on the item", async ({ mcp, project }) => {
  project.write({
    "addons/godot_mcp_extensions/turns/module.gd": `extends "res://addons/godot_mcp/rql/extension.gd"
## Counts its calls.


## How often it has been asked in this request.
func godot_turn(_key: Variant = 0) -> int:
	edit.set_meta(&"turns", edit.get_meta(&"turns", 0) + 1)
	return edit.get_meta(&"turns")
`,
  });
  const values = async (query) => column(await mcp.query(query)).join(" ");
  expect(await values("range(3) | get godot.turn()")).toBe("1 1 1");
  expect(await values("range(3) | get godot.turn($)")).toBe("1 2 3");
  expect(await values("range(3) | get ([7, 8] | sum godot.turn($))")).toBe("3 3 3");
  expect(await values("range(3) | get ([7, 8] | sum $ + $outer)")).toBe("15 17 19");
  expect(await values("range(1, 4) | get (range(9) | first $ | count)")).toBe("1 2 3");
  expect(await values("[[1], [1, 2], [1]] | get ($ | count)")).toBe("1 2 1");
  // The inner items lack `a`, so it is each outer one's, although the first has none.
  expect(await values("[{b: 0}, {a: 2}, {a: 3}] | get ([{c: 1}] | sum a)")).toBe("0 2 3");
  expect(await mcp.query("range(9) | get ([1] | sum random(0, 1000000)) | distinct | count")).toBe("9");
  await mcp.mutate('editor | call NewScene("res://grown.tscn", "Node")');
  await mcp.mutate('range(3) | call root.AddChild("Node", "N" + (nodes | count))');
  expect(await values("root | get children | get name")).toBe("N1 N2 N3");
});

test("a list that one `get` yields stays a list through the next", async ({ mcp }) => {
  expect(column(await mcp.query("root | get children | get name"))).toEqual(["N1", "N2", "N3"]);
  expect(await mcp.query("root | get name | get upper($)")).toBe("GROWN");
});

test("`in` means the same for a long list as for a short one", async ({ mcp }) => {
  const answers = await mcp.query(`let texts = range(20) | get "é" + $; let all = range(20) | get root;
    [[texts contains "É7", "é7" in texts, "É7" in texts, "é20" in texts, 7 in range(20), 20 in range(20), 7.0 in range(20), "7" in range(20),
      root in all, godot.find("N1") in all, "." in all, 7 in append(texts, 7)]]`);
  expect(column(answers)).toEqual(["[true, true, false, false, true, false, true, false, true, false, true, true]"]);
});

test("a file's users are those of an unsaved scene as it stands after each statement", async ({ mcp }) => {
  const users = 'godot.file("res://plain.gd").usedBy | count';
  const query = `root | set editor_description = "x"; ${users}; root | set script = "res://plain.gd"; ${users}`;
  expect((await mcp.mutate(query, { dry_run: true })).match(/^\d+$/gm)).toEqual(["0", "1"]);
});
