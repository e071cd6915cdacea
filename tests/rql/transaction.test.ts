import fc from "fast-check";
import { expect, testIn } from "../support/fixtures.ts";
import { answer, filesOf, level } from "./support.ts";

const tool =
  '@tool\nextends Node\nfunc bump():\n\tset_meta("bumped", true)\nfunc broken():\n\tvar nothing = null\n\treturn nothing.x\n';
const test = testIn({ env: { LANG: "ja_JP.UTF-8" }, files: { ...level, "tool.gd": tool } });

const STATE = "editor.undoHistory; editor.redoHistory; editor.editedScene; scenes; nodes | select path class props";
const stateOf = async (project) => [
  filesOf(project),
  (await project.api("rql-query", { query: STATE, limit: 999 })).data,
];
const personRenames = (node, name) => `var history = EditorInterface.get_editor_undo_redo()
var node = EditorInterface.get_edited_scene_root().get_node("${node}")
history.create_action("By hand")
history.add_do_property(node, "editor_description", "${name}")
history.add_undo_property(node, "editor_description", node.editor_description)
history.commit_action()`;

const EVERYTHING = `nodes | where $ is Node3D | set position.x = 7, rotation.y = 1;
  godot.find("Wall") | set material_override.albedo_color = "blue", mesh.size = [2, 2, 2];
  godot.find("Lid") | set visible = false; godot.find("Bar") | set max_value = 10;
  godot.find("Lights") | call Free(); root | call AddChild("Timer", "New", {groups: ["g"]});
  editor | call CreateFile("res://new/note.txt", "hi"); project | call SetSetting("display/window/size/viewport_width", 640)`;

test("the editor of these tests is not in English, and its errors and warnings are caught all the same", async ({
  mcp,
}) => {
  expect(await mcp.exec("TranslationServer.get_tool_locale()")).toBe("ja");
  await mcp.exec('push_warning.call_deferred("mind")\npush_error.call_deferred("stop")');
  await expect.poll(() => mcp.query("console | select logType message")).toMatch(/warning\|mind\nerror\|stop/);
});

test("a request is one undo entry, named after it, that restores the saved bytes", async ({ mcp, project }) => {
  await mcp.mutate("editor | call SaveScene()");
  const before = filesOf(project);
  expect(await mcp.mutate(EVERYTHING)).toMatch(/res:\/\/main.tscn saved; wrote .*note.txt.*red.tres.*project.godot/);
  expect(await answer(project, "editor.undoHistory")).toEqual([expect.stringMatching(/^nodes \| where/)]);
  const after = filesOf(project);
  await mcp.mutate("editor | call Undo()");
  expect(filesOf(project)).toEqual(before);
  await mcp.mutate("editor | call Redo()");
  expect(filesOf(project)).toEqual(after);
  await mcp.mutate("editor | call Undo()");
});

test("a failure or a dry run leaves scenes, files and a person's undo and redo history alone", async ({
  mcp,
  project,
}) => {
  await mcp.exec(personRenames("Clock", "one"));
  await mcp.exec(personRenames("Clock", "two"));
  await mcp.mutate("editor | call Undo()", { save: false });
  const before = await stateOf(project);
  expect(before[1].results.slice(0, 2).map(({ rows }) => rows)).toEqual([[["By hand"]], [["By hand"]]]);

  expect(await mcp.error("rql-mutate", { query: `${EVERYTHING}; 1 / 0` })).toMatch(/^div-by-zero/);
  expect(await stateOf(project)).toEqual(before);
  expect(await mcp.mutate(`${EVERYTHING}; editor | call SaveScene()`, { dry_run: true })).toMatch(
    /dry run.*not run: SaveScene/,
  );
  expect(await stateOf(project)).toEqual(before);

  // The next save must not write a resource that was only rolled back.
  await mcp.mutate("editor | call SaveScene()");
  expect(project.read("red.tres")).toBe(level["red.tres"]);
});

test("Undo refuses when a later edit is in the way", async ({ mcp, project }) => {
  await mcp.mutate('godot.find("Clock") | set wait_time = 3');
  await mcp.exec(personRenames("Clock", "three"));
  expect(await mcp.error("rql-mutate", { query: "editor | call Undo()" })).toContain('"By hand" is in the way');
  expect(await answer(project, 'godot.find("Clock") | select wait_time editor_description')).toEqual([[3, "three"]]);
});

test("a command ends the transaction, and a later failure says what stayed", async ({ mcp, project }) => {
  const query =
    'godot.find("Clock") | set wait_time = 4; editor | call SaveScene(); godot.find("Clock") | set wait_time = 5; 1 / 0';
  expect(await mcp.error("rql-mutate", { query, save: false })).toContain(
    "Stayed applied: everything up to and including SaveScene",
  );
  expect(await answer(project, 'godot.find("Clock").wait_time')).toBe(4);
  expect(project.read("main.tscn")).toContain("wait_time = 4.0");
});

test("save: false leaves the file alone and says so", async ({ mcp, project }) => {
  const before = project.read("main.tscn");
  expect(await mcp.mutate('godot.find("Clock") | set wait_time = 6', { save: false })).toBe(
    "1 row\npath|member|old|new\nClock|wait_time|4|6\nres://main.tscn unsaved",
  );
  expect(project.read("main.tscn")).toBe(before);
  await mcp.mutate("editor | call SaveScene()");
});

test("scene pins the target, and the current tab stays", async ({ mcp, project }) => {
  expect(await answer(project, "nodes | get name", { scene: "res://crate.tscn" })).toEqual(["Crate", "Lid"]);
  expect(await answer(project, "scenes | count")).toBe(1);
  expect(await mcp.mutate('root | call AddChild("Node", "Pinned")', { scene: "res://crate.tscn" })).toContain(
    "res://crate.tscn saved",
  );
  expect(project.read("crate.tscn")).toContain("Pinned");
  expect(await answer(project, "editor.editedScene")).toBe("res://main.tscn");
});

test("one request across two tabs is undone whole", async ({ mcp, project }) => {
  await mcp.mutate(
    'editor | call NewScene("res://other.tscn", "Node2D"); editor | call OpenScene("res://main.tscn"); editor | call SaveScene()',
  );
  const before = filesOf(project);
  const query = 'scenes | where path != "res://crate.tscn" | get nodes[0] | set editor_description = "both"';
  expect(await mcp.mutate(query)).toMatch(/main.tscn.*other.tscn saved/);
  expect(project.read("other.tscn")).toContain("both");
  await mcp.mutate("editor | call Undo()");
  expect(filesOf(project)).toEqual(before);
  expect(await answer(project, "editor.editedScene")).toBe("res://main.tscn");
});

test("an edit inside an instance persists, and what cannot is refused", async ({ mcp, project }) => {
  await mcp.mutate('godot.find("Lid") | set visible = false');
  expect(await project.inGodot('return load("res://main.tscn").instantiate().get_node("Crate/Lid").visible')).toBe(
    false,
  );
  for (const change of ["call Free()", 'set name = "Top"', "set mesh.size.x = 2"]) {
    expect(await mcp.error("rql-mutate", { query: `godot.find("Lid") | ${change}` })).toContain(
      'scene: "res://crate.tscn"',
    );
  }
});

test("the receipt says who shares a resource, and warns of radians", async ({ mcp }) => {
  const dry = (query) => mcp.mutate(query, { dry_run: true });
  expect(await dry('godot.find("Wall") | set mesh.size.x = 2')).toContain("1 other node(s) share this mesh");
  expect(await dry('godot.find("Wall") | set mesh = mesh.duplicate() | set mesh.size.x = 2')).not.toContain("share");
  expect(await dry("root | set rotation.y = 90")).toContain("radians");
});

test("a value is read back, since a setter may ignore or change it in silence", async ({ mcp }) => {
  const bar = 'root | call AddChild("HSlider", "Slider", {max_value: 10})';
  expect(await mcp.error("rql-mutate", { query: `${bar} | set value = -5` })).toContain("Godot kept value at 0");
  expect(await mcp.mutate(`${bar} | set value = 50`, { dry_run: true })).toContain("Godot stored value as 10");
});

test("a script's method runs as a command, and its error is the request's", async ({ mcp, project }) => {
  await mcp.mutate('root | call AddChild("Node", "Tool", {script: "res://tool.gd"})');
  expect(await mcp.mutate('godot.find("Tool") | call CallMethod("bump", [])')).toContain("cannot be undone");
  expect(project.read("main.tscn")).toContain("metadata/bumped = true");
  expect(await mcp.error("rql-mutate", { query: 'godot.find("Tool") | call broken()' })).toMatch(
    /^call-threw.*tool.gd:7/,
  );
});

test("a query stops at its time budget, and changes nothing", async ({ mcp, project }) => {
  const before = await stateOf(project);
  const query = "root | set visible = false; range(100000) | sum (range(100000) | sum $)";
  expect(await mcp.error("rql-mutate", { query, timeout: 0.2 })).toMatch(/^timeout/);
  expect(await stateOf(project)).toEqual(before);
});

const number = fc.integer({ min: -9, max: 9 });
const target = fc.nat(20).map((at) => `nodes | where $ != root and owner == root | skip ${at} | first 2`);
const statement = fc.oneof(
  fc
    .tuple(number, fc.constantFrom("position.x", "rotation.z", "scale.y"))
    .map(([n, place]) => `nodes | where $ is Node3D | set ${place} = ${n}.5 + $index`),
  number.map((n) => `nodes | where $ is Range | set max_value = ${n + 20}, anchor_left = 0.${n + 9}`),
  number.map((n) => `nodes | where has(speed) | set speed = ${n}, tags = append(tags, "t"), loot["k"] = ${n}`),
  number.map((n) => `nodes | where material_override != null | set material_override.roughness = 0.${n + 9}`),
  number.map(
    (n) =>
      `nodes | where has(mesh) and owner == root | set mesh = {$type: "SphereMesh", radius: ${n + 10}} | set mesh.height = 3`,
  ),
  target.map((nodes) => `${nodes} | call Free()`),
  target.map((nodes) => `${nodes} | set name = name + "x"`),
  target.map((nodes) => `${nodes} | call AddToGroup("random")`),
  target.map((nodes) => `${nodes} | call set_meta("m", [1, 2])`),
  target.map((nodes) => `${nodes} | call Duplicate()`),
  target.map((nodes) => `${nodes} | call Reparent(root)`),
  target.map((nodes) => `${nodes} | call MoveChild(0)`),
  target.map(
    (nodes) =>
      `${nodes} | call InstantiateScene("res://crate.tscn") | get children | where has(mesh) | set visible = false`,
  ),
  fc.constant('range(20) | call root.AddChild("Sprite2D", "", {hframes: 4, frame: 3})'),
  fc.constant("nodes | where $ is Sprite2D | set hframes = 2"),
  number.map((n) => `editor | call CreateFile("res://made/${n}.txt", "text")`),
  number.map((n) => `project | call AddInputAction("act${n}", ["Key:A"])`),
);

test("for random requests, undo restores the saved bytes, and a failed or dry run changes nothing", async ({
  mcp,
  project,
}) => {
  await mcp.mutate('range(20) | call root.AddChild("Sprite2D", "", {hframes: 4, frame: 3})');
  let applied = 0;
  const property = fc.asyncProperty(fc.array(statement, { minLength: 1, maxLength: 5 }), async (statements) => {
    const query = statements.join(";\n");
    const send = (args) => project.api("rql-mutate", { max_targets: 999, ...args });
    const before = await stateOf(project);
    expect((await send({ query: `${query}; 1 / 0` })).success).toBe(false);
    const dry = await send({ query, dry_run: true });
    expect(await stateOf(project)).toEqual(before);
    const real = await send({ query });
    expect(real.data?.results).toEqual(dry.data?.results);
    if (real.data?.files.length > 0) {
      applied++;
      await mcp.mutate("editor | call Undo()");
    }
    await mcp.mutate("editor | call SaveScene()");
    expect(filesOf(project)).toEqual(before[0]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  expect(applied).toBeGreaterThan(25);
});

test("siblings that leave in any order come back in their own, and leave again the same way", async ({
  mcp,
  project,
}) => {
  await mcp.mutate('let row = root | call AddChild("Node", "Row"); range(12) | call row.AddChild("Node", "R" + $)');
  const order = () => answer(project, "nodes | get path");
  const before = await order();
  const leaving = fc.shuffledSubarray([...Array(12).keys()], { minLength: 1 });
  const how = fc.constantFrom("Free()", "Reparent(root)", "Reparent(root, true, 0)", "MoveChild(3)");
  const property = fc.asyncProperty(leaving, how, async (numbers, call) => {
    await mcp.mutate(`[${numbers.join()}] | get godot.find("R" + $) | call ${call}`);
    const after = await order();
    await mcp.mutate("editor | call Undo()");
    expect(await order()).toEqual(before);
    await mcp.mutate("editor | call Redo()");
    expect(await order()).toEqual(after);
    await mcp.mutate("editor | call Undo()");
  });
  await fc.assert(property, { seed: 1, numRuns: 15, endOnFailure: true });
});
