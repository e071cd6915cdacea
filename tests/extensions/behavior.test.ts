import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { answer, results } from "../rql/support.ts";
import { expect } from "../support/fixtures.ts";
import { savedFiles, test, writeUndoably } from "./support.ts";

let scenes = 0;
const start = (mcp, type, then = "") =>
  mcp.mutate(`editor | call NewScene("res://s${++scenes}.tscn", "${type}"); ${then}`);
const MAP = 'let map = root | call AddChild("TileMapLayer", "Map", {tile_set: "res://tiles.tres"});';
const GRID = 'let grid = root | call AddChild("GridMap", "Grid"); grid | call ImportScene("res://blocks.tscn");';
const PLAYER = `root | call AddChild("Sprite2D", "Body"); let player = root | call AddChild("AnimationPlayer", "Player");
  let walk = player | call AddAnimation("walk", {"Body:skew": [[0, 0], [1, 0.1], [2, 0.2]]});`;
/** The last statement's result, from a request that leaves no trace. */
const tried = async (project, query, args = {}) =>
  (await results(project, query, { dry_run: true, ...args }, "rql-mutate")).at(-1);

test("bad input is refused with its cause, and changes nothing", async ({ mcp, project }) => {
  await start(mcp, "Node3D");
  const before = savedFiles(project);
  for (const [query, cause] of [
    [`${MAP} map | call Fill([0, 0, 2, 2], [9, 9])`, "no tile at (9, 9)"],
    [`${MAP} map | call Fill([0, 0, 2, 2], "Gras")`, "Did you mean Grass"],
    [`${MAP} map | call Fill([0, 0, 2, 2], {atlas: [0, 0], flip: true})`, 'no option "flip"'],
    [`${MAP} map | call Fill([0, 0, 100000, 100000], [0, 0])`, "a call takes 1000000"],
    [`${MAP} map | call SetCells([[40000, 0]], [0, 0])`, "cannot save the cell"],
    [`${MAP} map | call Fill([2147483640, 0, 20, 1], [0, 0])`, "cannot save the cell"],
    [`${MAP} map | call Paint(["#?"], {"#": [0, 0]})`, 'legend has no "?"'],
    ['root | call AddChild("TileMapLayer") | call Fill([0, 0, 1, 1], [0, 0])', "has no TileSet"],
    [`${GRID} grid | call SetCells([[0, 0, 0]], "Wal")`, "Did you mean Wall"],
    [`${GRID} grid | call SetCells([[0, 0, 0]], "Wall", 45)`, "steps of 90"],
    [`${GRID} grid | call Fill([0, 0, 0], [999, 999, 999], "Wall")`, "a call takes 1000000"],
    [`${PLAYER} walk | call AddTrack("Bodi:position", [])`, 'no node "Bodi"'],
    [`${PLAYER} walk | call AddTrack("Body:postion", [])`, "Did you mean position"],
    [`${PLAYER} walk | call AddTrack("Body:fly()", [[0]])`, 'no method "fly"'],
    [`${PLAYER} walk | call AddTrack("Body:position", [[0, "left"]])`, "position takes Vector2"],
    [`${PLAYER} walk | call AddTrack("Body:position", [0, 1])`, "is not a key"],
    [`${PLAYER} walk.tracks | get keys | set time = time + 1`, "Another key is at 1"],
    [`${PLAYER} walk.tracks | set target = "Body:position"`, "position takes Vector2"],
    [`${PLAYER} walk | call AddTrack("Body:hide()") | call AddKey(1, {method: "fly", args: []})`, 'no method "fly"'],
    [`${PLAYER} walk | set loop = 7`, 'no loop mode "7"'],
    [`${PLAYER} player | call AddAnimation("a\\\\b")`, "not a valid name"],
    [`${PLAYER} walk | call Retime(0)`, "cannot last"],
    [`${PLAYER} player | call AddAnimation("walk")`, "already has"],
    [`${PLAYER} player | call AddStateMachine(["walk", "fly"])`, 'no animation "fly"'],
    [`${PLAYER} player | call AddStateMachine(["walk"], [["walk", "swim"]])`, 'no state "swim"'],
    ['root | call AddCsg("box", {size: [1, -1, 1]})', "size must be more than 0"],
    ['root | call AddCsg("torus", {inner_radius: 2})', "less than outer_radius"],
    ['root | call AddCsg("polygon", {polygon: [[0, 0], [1, 1], [1, 0], [0, 1]]})', "crosses itself"],
    ['root | call AddCsg("combiner", {parts: [{subtract: "box"}]})', "nothing for"],
    ['root | call AddCsg("box") | call Intersect("box", {position: [9, 0, 0]}) | call Bake()', "is empty"],
    ["root | call AddNavRegion()", "nowhere to walk"],
    ['root | call AddChild("Node2D") | call AddNavRegion()', "needs the outline"],
    ["godot.pathExists([0, 0], [1, 1])", "no 2D navigation mesh"],
    ['root | call AddParticles("fier")', "Did you mean fire"],
    ['root | call AddParticles("fire", {initial_velocity: [3, 1]})', "starts above its end"],
    ['root | call AddParticles("fire", {colors: [[2, "red"]]})', "out of range"],
    ['root | call AddParticles("fire", {sprad: 3})', "spread"],
    ['root | call AddBehaviorTree({cooldown: ["res://ai/shoot.gd", "res://ai/shoot.gd"]})', "needs one child"],
    ['root | call AddBehaviorTree({sequnce: ["res://ai/shoot.gd"]})', "Did you mean sequence"],
    ['editor | call CreateTimeline("../out.dtl")', "outside the project"],
    ['editor | call CreateTimeline("res://.git/a.dtl")', "not the project's own"],
    ['root | call AddTerrain("res://.godot/land")', "not the project's own"],
    ['["a/b.dtl", "c/b.dtl"] | call editor.CreateTimeline($)', "already has the name"],
    ['editor | call CreateTimeline("res://a.dtl") | call Say("nobody", "Hi")', 'no character "nobody"'],
    ['root | call AddPhantomCamera() | call Follow(["."], "none")', "cannot take 1 targets"],
    ['root | call AddTerrain("res://land", {regionSize: 100})', "cannot be 100"],
    ['root | call AddTerrain("res://land", {regionSize: 64}) | call Raise([-99, 0], 2, 1)', "No region is under"],
  ])
    expect.soft((await mcp.call("rql-mutate", { query })).text, query).toContain(cause);
  expect(await mcp.query("nodes | count")).toBe("1");
  expect(savedFiles(project)).toEqual(before);
});

test("a painted grid reads back as the same text", async ({ mcp, project }) => {
  await start(mcp, "Node2D");
  const legend = '{"#": [0, 0], "o": [1, 0], "f": {atlas: [0, 0], flipV: true}, "g": "Grass"}';
  const rows = fc.array(fc.stringMatching(/^[#ofg.]{6}$/), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(rows, fc.integer({ min: -50, max: 50 }), async (lines, at) => {
    const paint = `${MAP} map | call Paint(${JSON.stringify(lines)}, ${legend}, [${at}, ${at}]);`;
    expect(await tried(project, `${paint} map.Grid(${legend}, [${at}, ${at}, 6, ${lines.length}]).rows`)).toEqual(
      lines,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
  const copy = `${MAP} map | call Paint("ab\\n.c", {a: [0, 0], b: [1, 0], c: {atlas: [1, 0], transpose: true}}, [-3, 2]);
    let text = map.Grid(); let tiles = map.cells.tile; map | call Erase() | call Paint(text.rows, text.legend, text.origin);
    [map.cells.tile == tiles, map.cellCount]`;
  expect(await tried(project, copy)).toEqual([true, 3]);
});

test("a layer of 250,000 cells is filled, read and undone", async ({ mcp, project }) => {
  await start(mcp, "Node2D", MAP);
  const patient = { timeout: 100, save: false };
  await mcp.mutate("tileLayers | call Fill([0, 0, 500, 500], [0, 0])", patient);
  expect(await answer(project, "tileLayers | get cells | where x == y | count", { timeout: 100 })).toBe(500);
  await mcp.mutate("editor | call Undo()", patient);
  expect(await answer(project, 'godot.find("Map").cellCount')).toBe(0);
});

test("cells that are made one at a time answer as a whole list of them does", async ({ mcp, project }) => {
  await start(mcp, "Node2D", `${MAP} map | call Fill([0, 0, 4, 3], [0, 0]); map | call Duplicate("Twin")`);
  const stages = ["count", "where x == y | get coords", "skip 2 | first 3 | get x", "get $count - $index", "first"];
  for (const stage of stages) {
    const ways = ["map | get cells", "map.cells", 'nodes | where name != "Twin" | get cells', "whole"];
    const piped = ways.map((way) => `${way} | ${stage}`).join("; ");
    const answers = await results(project, `let map = godot.find("Map"); let whole = map.cells; ${piped}`);
    expect(answers.slice(-4), stage).toEqual(Array(4).fill(answers.at(-1)));
  }
  expect(await answer(project, "tileLayers | get (cells | first).layer.name")).toEqual(["Map", "Twin"]);
  expect(await mcp.query("tileLayers | get cells", { limit: 2 })).toMatch(/^2 of 24 rows/);
});

test("removing some tracks removes those, though they have one target", async ({ mcp, project }) => {
  await start(mcp, "Node2D");
  const query = `${PLAYER} range(1, 5) | call walk.AddTrack("Body:rotate()", [[$, $]]);
    walk.tracks | where $index in [0, 1, 3] | call Remove(); walk.tracks | get keys | get time`;
  expect(await tried(project, query)).toEqual([2, 4]);
});

test("a player does not play by itself from a library that has been removed", async ({ mcp, project }) => {
  await start(mcp, "Node2D");
  const query = `${PLAYER} player | call AddAnimation("moves/run", {}, {autoplay: true});
    animationLibraries | where name == "moves" | call Remove(); player.autoplay`;
  expect(await tried(project, query)).toBe("");
});

test("retiming keeps each key, its easing and the markers", async ({ mcp, project }) => {
  await start(mcp, "Node2D", `${PLAYER} walk.resource | call add_marker("step", 1)`);
  await mcp.mutate("animationTracks | get keys | where time == 1 | set transition = 2; animations | call Retime(4)");
  expect(
    await results(
      project,
      'animationTracks | get keys | get [time, transition]; animations | get resource.get_marker_time("step")',
    ),
  ).toEqual([[0, 1, 2, 2, 4, 1], [2]]);
});

test("what the extensions make works in a game", async ({ mcp, project }) => {
  await start(
    mcp,
    "Node2D",
    `${PLAYER} player | call AddAnimation("jump", {"Body:position": [[0, [0, -9]], [1, [0, -9]]]});
    player | call AddStateMachine(["walk", "jump"], [["walk", "jump", "airborne"]]);
    ${MAP} map | call Paint(["nnn", "..n", "n.n"], {n: [3, 0]}); root | call AddParticles("explosion", {emitting: false})`,
  );
  const paths = "[godot.pathExists([8, 8], [40, 40]), godot.pathExists([8, 8], [8, 40])]";
  expect(await answer(project, paths)).toEqual([true, false]);
  await mcp.text("game-run", { scene: `res://s${scenes}.tscn`, headless: true });
  const script = `step 2; godot.find("AnimationTree") | set props["parameters/conditions/airborne"] = true;
    wait godot.find("Body").position.y == -9 within 10; assert ${paths} == [true, false];
    emitters | call Restart(); assert godot.find("Explosion").emitting`;
  await mcp.text("game-play", { script });
  await mcp.text("game-stop");
});

test("every preset makes each kind of emitter, and one that has something to draw", async ({ mcp, project }) => {
  await start(mcp, "Node3D", 'root | call AddChild("Node2D", "Flat")');
  const presets = '["plain", "fire", "smoke", "sparks", "explosion", "rain", "snow", "dust"]';
  const adds = ["root", 'godot.find("Flat")'].flatMap((parent) =>
    [true, false].map((cpu) => `${presets} | call ${parent}.AddParticles($, {cpu: ${cpu}});`),
  );
  const query = `${adds.join("")} emitters | where coalesce(texture, mesh, draw_pass_1) != null | group-by class | get count`;
  expect(await tried(project, query)).toEqual([8, 8, 8, 8]);
});

test("a MeshLibrary file takes a scene's materials and shapes, and keeps its ids", async ({ mcp, project }) => {
  await mcp.mutate(`let library = editor | call CreateResource("res://library.tres", "MeshLibrary");
    library | call CallMethod("create_item", [5]); library | call set_item_name(5, "Wall") | call ImportScene("res://blocks.tscn")`);
  const saved = project.read("library.tres");
  expect(saved).toMatch(/item\/5\/name = "Wall"[^]*item\/5\/shapes = \[SubResource[^]*item\/6\/name = "Floor"/);
  expect(saved).toContain("albedo_color = Color(1, 0, 0, 1)");
  expect(saved).not.toContain("blocks.tscn");
});

test("appending to a timeline keeps its mark and line endings", async ({ mcp, project }) => {
  project.write({ "old.dtl": "\uFEFFzoë: Hé\r\nlabel end" });
  await mcp.mutate('timelines | where name == "old" | call Say("", "set x: 1\\nreturn")');
  expect(project.read("old.dtl")).toBe("\uFEFFzoë: Hé\r\nlabel end\r\n\\set x\\: 1\\\r\nreturn\r\n");
  expect(await answer(project, 'timelines | where name == "old" | get unknownSpeakers')).toEqual(["zoë"]);
});

test("a timeline behind a link out of the project is not read", async ({ project }) => {
  const outside = join(project.root, "outside");
  mkdirSync(outside);
  writeFileSync(join(outside, "private.dtl"), "secret");
  symlinkSync(outside, project.file("addons/linked"), "junction");
  expect(await answer(project, "timelines | get name")).not.toContain("private");
});

test("each region bakes only what is below its own node, whatever that is named", async ({ mcp, project }) => {
  await start(mcp, "Node3D");
  const floor = '{$type: "Node3D", name: "Floor", children: [{$type: "CSGBox3D", size: [10, 1, 10]}]}';
  const query = `[0, 50] | call root.AddChild("Node3D", {position: [$, 0, 0], children: [${floor}]});
    nodes | where name == "Floor" | call AddNavRegion() | get polygonCount`;
  expect(await tried(project, query)).toEqual([2, 2]);
});

test("a solid is measured again after each write", async ({ mcp, project }) => {
  await start(mcp, "Node3D", 'root | call AddCsg("box", {size: [2, 2, 2]})');
  const query = 'csgShapes | where volume == 8 | call Union("box", {position: [volume, 0, 0]}) | get volume';
  expect(await tried(project, query)).toEqual([9]);
});

test("the writes that no guide shows can be undone too", async ({ mcp, project }) => {
  await start(mcp, "Node3D");
  await mcp.mutate(`${PLAYER} player | call AddAnimation("moves/run", {"Body:frame": [[0, 0]]}, {autoplay: true});
    player | call AddAnimation("more/fall"); player | call AddStateMachine(["walk"], [], {name: "Tree", active: false});
    root | call AddChild("Node3D", "Hero"); root | call AddPhantomCamera({follow: "Hero"});
    root | call AddTerrain("res://land", {regionSize: 64, regions: [[0, 0], [1, 0]]}) | call Raise([80, 10], 5, 2)`);
  for (const query of [
    'godot.find("Tree") | call AddState("run", "moves/run") | call AddTransition("walk", "run", {xfade_time: 1})',
    'godot.find("Tree") | get transitions | where to == "run" | set resource.xfade_time = 2',
    'godot.find("Tree") | get transitions | where to == "walk" | call Remove()',
    'godot.find("Tree") | get states | where name == "run" | call Remove()',
    'animations | where name == "walk" | set loop = "pingpong", length = 5',
    'animations | where name == "walk" | get tracks | get keys | where time > 0 | call Remove()',
    'animations | where name == "moves/run" | call Remove()',
    'animationLibraries | where name == "more" | call Remove()',
    "phantomCameras | call Follow(null)",
    "terrains | get regions | where location.x == 1 | call Remove()",
  ])
    await writeUndoably(mcp, project, query);
  const left =
    'godot.find("Tree").states.name; godot.find("Tree").transitions; animations | get name; terrains | get regions | count';
  expect(await results(project, left)).toEqual([["walk"], [], ["RESET", "walk"], 1]);
});

test("a path runs over a GridMap's own navigation", async ({ mcp, project }) => {
  await start(mcp, "Node3D", GRID);
  const square =
    "{vertices: [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1]], polygons: [PackedInt32Array([0, 1, 2, 3])]}";
  const query = `let grid = godot.find("Grid"); grid.mesh_library | call set_item_navigation_mesh(0, ${square});
    grid | set bake_navigation = true | call SetCells([[0, 0, 0], [1, 0, 0], [3, 0, 0]], "Floor");
    [godot.pathExists([1, 1, 1], [3, 1, 1]), godot.pathExists([1, 1, 1], [7, 1, 1])]`;
  expect(await tried(project, query)).toEqual([true, false]);
});

test("a few cells are undone one by one, beside a snapshot of the rest", async ({ mcp, project }) => {
  await start(
    mcp,
    "Node3D",
    `${MAP} ${GRID} map | call Fill([0, 0, 9, 9], [0, 0]); grid | call Fill([0, 0, 0], [9, 0, 9], "Floor")`,
  );
  const [map, grid] = ['godot.find("Map")', 'godot.find("Grid")'];
  for (const query of [
    `${map} | call SetCells([[1, 1], [20, 20], [1, 1]], {atlas: [1, 0], flipH: true})`,
    `${map} | call SetCells([[2, 2]], [1, 0]) | call Erase([2, 2, 2, 1]) | call SetCells([[4, 4]], [1, 0])`,
    `${map} | get cells | set tile = {atlas: [0, 0], flipV: true}`,
    `${grid} | call SetCells([[1, 0, 1], [1, 5, 1]], "Wall", 90)`,
    `${grid} | get cells | set turn = 180`,
  ])
    await writeUndoably(mcp, project, query);
  expect(await mcp.query(`${map} | get cells | first 2 | get x`)).toBe("2 rows\nvalue\n0\n1");
});
