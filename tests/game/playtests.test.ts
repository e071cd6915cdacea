import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { PNG } from "pngjs";
import { difference } from "../../cli/workspace/game/baseline.ts";
import { recordedLines } from "../../cli/workspace/game/record.ts";
import { parsePlaytest, playtestText } from "../../relay/game/playtest.ts";
import { limits } from "../../rql/limits.ts";
import { parse } from "../../rql/parse/parse.ts";
import { expect, testIn } from "../support/fixtures.ts";
import { gameFiles, scriptedScene } from "./support.ts";

/** Sends a person's input, if the environment says that one is there, and closes the window. */
const person = `func _physics_process(_delta):
	if not OS.has_environment("PERSON"): return
	var frame := Engine.get_physics_frames()
	if frame in [5, 17]:
		var key := InputEventKey.new()
		key.keycode = KEY_D
		key.physical_keycode = KEY_D
		key.pressed = frame == 5
		Input.parse_input_event(key)
	if frame == 20: get_tree().quit()
func _ready(): add_child(load("res://level.tscn").instantiate())`;

const trap = `var armed := false
func _input(event):
	if event.is_action_pressed("move_right"): armed = randf() < 0.5
	if armed and event.is_action_pressed("jump"): [][randi() % 2]`;

const dying = `func _physics_process(_delta):
	print("godot-cli game over")
	if Engine.get_physics_frames() == 5:
		get_tree().quit()
		[][randi() % 2]`;

const test = testIn({
  addon: false,
  env: { DISPLAY: "", WAYLAND_DISPLAY: "" },
  files: {
    ...gameFiles("sample"),
    ...scriptedScene("watched", person),
    ...scriptedScene("trap", trap),
    ...scriptedScene("dying", dying),
    "plays/coin.play.rql":
      '\uFEFF# scene: res://level.tscn\r\ngame | call Hold("move_right");\r\n# ---\r\nwait godot.find("Score").coins == 1;\r\n',
    "plays/wrong.play.rql": '# It never starts.\nstep 2;\n# ---\n\nassert game.scene == "res://level.tscn"',
    "plays/head.play.rql": "# seed: many\nstep 1",
  },
});

test("`test` runs playtests, with JUnit output and a screenshot of a failure", async ({ cli, project }) => {
  const { code, json } = await cli(["test", "--junit", "junit.xml", "--format", "json"]);
  expect(code).toBe(8);
  expect(json().data.cases).toMatchObject([
    { name: "coin", status: "passed" },
    { name: "head", status: "failed", message: expect.stringContaining("# seed:") },
    { name: "wrong", status: "failed", line: 5, message: expect.stringMatching(/menu.tscn.*level.tscn.*failure.png/s) },
  ]);
  expect(project.read("junit.xml")).toContain('tests="3" failures="2"');
  expect(PNG.sync.read(readFileSync(project.file(".godot/godot_mcp/playtests/plays/wrong.failure.png"))).width).toBe(
    640,
  );
  expect(project.relay()).toBeUndefined();
});

test("random input finds an error, and its script reproduces it", async ({ cli, project }) => {
  const found = await cli(["fuzz", "--scene", "trap.tscn", "--seed", "3", "--out", "plays/found"]);
  expect([found.code, found.stderr]).toEqual([8, expect.stringContaining("res://trap.gd:5")]);
  const { data } = await project.api("project-test", { filter: "found" });
  expect(data.cases).toMatchObject([{ status: "failed", message: expect.stringContaining("res://trap.gd:5") }]);
  expect((await cli(["fuzz", "--out", "plays/found"])).stderr).toContain("exists and was kept");
  expect((await cli(["fuzz", "--frames", "300", "--out", "plays/none"])).stdout).toContain("No errors in 300 frames");
  expect(existsSync(project.file("plays/none.play.rql"))).toBe(false);
});

test("random input reports an error in the frame that the game quits", async ({ cli }) => {
  const { code, stderr } = await cli(["fuzz", "--scene", "dying.tscn"]);
  expect([code, stderr]).toEqual([8, expect.stringContaining("res://dying.gd:6")]);
});

test("a recording replays to the frame", async ({ cli, project }) => {
  expect((await cli(["record", "plays/mine", "--scene", "watched.tscn"], { env: { PERSON: "1" } })).code).toBe(0);
  const recorded = project.read("plays/mine.play.rql");
  expect(recorded).toMatch(/call Hold\("Key:D"\); step 12;\ngame \| call Release\("Key:D"\); step 3;/);
  project.write({ "plays/mine.play.rql": `${recorded}assert round(godot.find("Player").position.x) == 32` });
  expect((await cli(["test", "--filter", "mine"])).stdout).toContain("1 passed");
});

test("a written playtest reads back with all of its frames", () => {
  const input = fc.tuple(
    fc.nat(50),
    fc.constantFrom("Type", "Hold"),
    fc.tuple(fc.string({ unit: "grapheme", maxLength: 400, size: "max" })),
  );
  const property = fc.property(fc.array(input, { maxLength: 50, size: "max" }), fc.integer(), (inputs, seed) => {
    const lines = recordedLines(
      inputs.toSorted((a, b) => a[0] - b[0]),
      60,
    );
    const { parts, ...head } = parsePlaytest(playtestText("A\ntitle", { seed }, lines));
    expect(head).toEqual({ format: "1", seed });
    const steps = parts
      .flatMap(({ script }) => parse(script))
      .flatMap((one: any) => (one.kind === "step" ? [one.frames.value] : []));
    expect(steps.reduce((sum, frames) => sum + frames)).toBe(59);
  });
  fc.assert(property, { seed: 1, numRuns: 15 });
});

test("each request of a long playtest is within the limits", () => {
  const { parts } = parsePlaytest(`${playtestText("Long", {}, Array(50_000).fill("step 1"))}# ---\n`);
  expect(parts.filter(({ script }) => script.length > limits.queryLength || !script.includes("step"))).toEqual([]);
});

test("a changed pixel counts unless it is masked or within the threshold", () => {
  const side = fc.nat(7);
  const property = fc.property(side, side, fc.nat(255), fc.tuple(side, side, side, side), (x, y, off, area) => {
    const [expected, actual] = [0, 1].map(() => ({ width: 8, height: 8, data: Buffer.alloc(256) }));
    actual.data[4 * (8 * y + x) + 1] = off;
    const masked = x >= area[0] && y >= area[1] && x < area[2] && y < area[3];
    expect(difference(expected, actual, { threshold: 0.2, mask: [area] }).changed).toBe(Number(!masked && off > 51));
  });
  fc.assert(property, { seed: 1 });
});
