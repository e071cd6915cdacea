import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { PNG } from "pngjs";
import { isRunning } from "../../cli/system/pids.ts";
import { expect, testIn } from "../support/fixtures.ts";
import { gameFiles, player, scriptedScene } from "./support.ts";

const files = {
  ...gameFiles("sample"),
  ...scriptedScene(
    "dice",
    "var rolls := []\nfunc _ready(): randomize()\nvar own := RandomNumberGenerator.new()\nvar chosen := RandomNumberGenerator.new()\nfunc _init(): chosen.seed = 42\nfunc _physics_process(_d): rolls.append(randi() + own.randi())",
  ),
};
const test = testIn({ files, addon: false, env: { DISPLAY: "", WAYLAND_DISPLAY: "" } });
const LEVEL = { scene: "res://level.tscn" };

test("the manual's script plays without an editor or the addon, and leaves nothing behind", async ({
  mcp,
  project,
}) => {
  const { pid } = (await project.api("game-run", { headless: true })).data;
  for (const page of ["docs/playtesting.md", "skills/playtesting/SKILL.md"]) {
    const text = readFileSync(new URL(`../../${page}`, import.meta.url), "utf8");
    const scripts = [...text.matchAll(/```play\n(.*?)```/gs)];
    expect(scripts.length).toBeGreaterThan(0);
    for (const [, script] of scripts) expect(await player(mcp).play(script)).toMatch(/frame \d+$/);
    await player(mcp).play('game | call Release() | call ChangeScene("res://menu.tscn"); step 1');
  }
  expect(await mcp.text("game-stop")).toBe("stopped game");
  expect(isRunning(pid)).toBe(false);
  expect(project.editorPids()).toEqual([]);
  expect(project.read("project.godot")).toBe(files["project.godot"]);
  expect(readdirSync(project.file(".godot/godot_mcp")).filter((name) => name.startsWith("run-"))).toEqual([]);
  expect(await mcp.error("game-play", { script: "step 1" })).toContain("no-game");
});

test("the game stands still between calls, and frames are exact", async ({ mcp }) => {
  const { run, play, fail, ask } = player(mcp);
  expect(await run(LEVEL)).toBe("game: res://level.tscn, headless, standing still at frame 1");
  await delay(200);
  expect(await ask('godot.find("Player").ticks; game.paused')).toBe("1\nfalse");
  expect(await play('game | call Hold("move_right"); step 30; round(godot.find("Player").position.x)')).toBe(
    "50\nframe 31",
  );
  expect(await play('game | call Release(); step 0; wait game.frame == 40; godot.find("Player").ticks')).toBe(
    "40\nframe 40",
  );
  expect(await fail("game.frame; wait game.frame < 0 within 5")).toMatch(
    /after 5 frames. Left: 45. Right: 0.*that:\n40/s,
  );
  expect(await fail("step 1000000000", { timeout: 0.2 })).toContain("timeout");

  // The link lives outside the tree's pause and its scene.
  await play("game | set paused = true");
  expect(await play('let t = godot.find("Player").ticks; step 5; godot.find("Player").ticks - t')).toMatch(/^0\n/);
  expect(await play('game | call ChangeScene("res://menu.tscn"); step 1; game.scene')).toContain("res://menu.tscn");

  expect(
    await mcp.error("rql-mutate", { query: "root | set visible = false", target: "game", dry_run: true }),
  ).toContain("no dry run");
  expect(await mcp.error("rql-query", { query: 'game | call Press("jump")', target: "game" })).toContain(
    "permission-denied",
  );
  expect(await ask('root.visible; godot.find("/root/Score").coins')).toBe("true\n0");
  const code =
    "var before := Engine.get_physics_frames()\nawait get_tree().physics_frame\nEngine.get_physics_frames() - before";
  expect(await mcp.exec(code, { target: "game" })).toBe("1");
});

test("input is a device's: every callback sees it once", async ({ mcp }) => {
  const { run, play, fail } = player(mcp);
  await run(LEVEL);
  await play('game | call Press("jump"); step 2; game | call Press("Key:Space"); step 2');
  expect(await play('godot.find("Player").seen.values() == [2, 2, 2]')).toMatch(/^true/);
  expect(await play('game | call Axis("move_right", 0.5); step 1; godot.find("Player").velocity.x')).toMatch(/^30\n/);
  expect(await play('game | call Release() | call Hold("Key:D")')).toContain("add `step 1`");
  expect(await fail('game | call Press("jmup")')).toContain("Did you mean jump?");

  // The coin is freed long before the wait begins.
  await play('let coin = godot.find("Coin"); step 200; wait signal(coin, "taken") within 0');
  expect(await fail('wait signal(godot.find("Player"), "jumped") within 2')).toContain("assertion-failed");
  expect(await fail('wait signal(godot.find("Player"), "jumpd")')).toContain("jumped");
});

test("ui leaves out what is beyond the screen, but not what is a scroll away", async ({ mcp }) => {
  const { run, play, ask } = player(mcp);
  await run();
  await play(`root | call AddChild("Button", "Far", {text: "far", position: [5000, 0]});
    root | call AddChild("ScrollContainer", "List", {size: [100, 100], children: [{$type: "VBoxContainer", children: [
      {$type: "Control", custom_minimum_size: [0, 5000]}, {$type: "Button", text: "below"}]}]}); step 2`);
  expect(await ask('ui | where text in ["far", "below"] | get text')).toMatch(/^1 row.*below$/s);
});

test("clicks land through a stretched, letterboxed window", async ({ mcp }) => {
  const { run, play, fail, ask } = player(mcp);
  await run();
  expect(await ask('ui | where text == "Load" | select rect disabled')).toContain("(160, 117, 160, 31)|true");
  await play(`game | call Click([10, 20]) | call Click("your name") | call Type("Åsa 1\\n") | call Touch([5, 5]);
    game | call Drag("Volume", [319, 70], 3); step 3;
    assert root.clicks[0] == Vector2(10, 20); assert root.touches == 2; assert godot.find("Volume").value == 100;
    assert godot.find("Score").player_name == "Åsa 1";
    game | call Scroll(2, "Volume"); step 1; assert godot.find("Volume").value == 98`);
  await play(`let mode = root | call AddChild("OptionButton", "Mode"); mode | call add_item("Easy"); mode | call add_item("Hard");
    game | call Click("Easy"); step 2; game | call Click("Hard"); step 2; assert mode.selected == 1`);
  await play(`let bar = root | call AddChild("MenuBar", "Bar", {position: [0, 150], children: [
      {$type: "PopupMenu", name: "A long title"}, {$type: "PopupMenu", name: "View"}]});
    let view = godot.find("Bar/View"); view | call add_item("Grid"); step 1;
    game | call Click("View"); step 2; assert view.visible;
    game | call Click("Grid"); wait signal(view, "id_pressed") within 5; step 2; bar | call Free()`);
  expect(await fail('game | call Click("Quit")')).toContain('"Start"');
  expect(await fail('game | call Click("Cover")')).toContain("hidden");
  expect(await play('game | call Click("Load"); step 1')).toContain("disabled");
  expect(await play('godot.find("Cover") | set visible = true; game | call Click("Start"); step 1')).toContain(
    "Cover is in the way",
  );
  expect(await ask('(monitors | where name == "object_node_count" | get value | first) > 5')).toBe("true");
});

test("a seed repeats a run exactly, in games that run side by side", async ({ mcp }) => {
  const { run, play } = player(mcp);
  const seeds = { a: 5, b: 5, c: 6 };
  await Promise.all(Object.entries(seeds).map(([target, seed]) => run({ ...LEVEL, target, seed })));
  const look = 'nodes | select position.x position.y rotation; godot.find("Score").luck';
  const whole = `game | call Hold("move_right") | call Press("jump"); step 20; step 50; ${look}`;
  await play('game | call Hold("move_right") | call Press("jump"); step 20', { target: "b" });
  const a = await play(whole, { target: "a" });
  expect(await play(`step 50; ${look}`, { target: "b" })).toBe(a);
  expect(await play(whole, { target: "c" })).not.toBe(a);
  expect(await mcp.text("game-stop", { target: "b" })).toBe("stopped b");
  expect(await mcp.text("game-stop")).toMatch(/^stopped (game, )?a, c$/);

  const rolls = async () => [await run({ scene: "dice.tscn", seed: 1 }), await play("step 3; root.rolls | skip 1")];
  const first = await rolls();
  expect(first[0]).toContain("res://dice.gd:3 calls randomize()");
  expect(await rolls()).toEqual(first);
  expect(await play("root.chosen.seed")).toMatch(/^42\n/);
});

test("a real-time game runs by itself, and user:// is not the player's", async ({ mcp, project }) => {
  const { run, ask, fail } = player(mcp);
  await run({ ...LEVEL, realtime: true, args: ["--host"] });
  await expect.poll(async () => Number(await ask("game.frame"))).toBeGreaterThan(10);
  await mcp.mutate("game | set paused = true", { target: "game" });
  expect(await ask("game.paused", { timeout: 5 })).toBe("true");
  expect(await mcp.exec("[OS.get_cmdline_user_args(), OS.get_user_data_dir()]", { target: "game" })).toMatch(
    /--host.*godot_mcp.run-/,
  );
  expect(await fail("game | call Screenshot()")).toContain("headless: false");
  expect(await mcp.error("game-run", { scene: "res://nope.tscn", target: "x" })).toContain("res://level.tscn");
  expect(await mcp.error("game-run", { scene: `${project.root}/a.tscn`, target: "x" })).toContain("outside-project");
});

test("a screenshot shows the game as it is now, and is compared with its baseline", async ({ mcp, project }) => {
  const { run, play, fail } = player(mcp);
  await run({ headless: false });
  const pixel = async (script) => {
    const { images } = await mcp.call("game-play", { script: `${script}; game | call Screenshot({width: 320})` });
    const { data, width } = PNG.sync.read(Buffer.from(images[0].data, "base64"));
    return [...data.subarray(4 * (100 * width + 20)).subarray(0, 3)];
  };
  expect(await pixel('godot.find("Cover") | set visible = true')).toEqual([255, 0, 0]);
  expect(await pixel('godot.find("Cover") | set color = "#0000ff"')).toEqual([0, 0, 255]);
  expect(await pixel('godot.find("Cover") | set position.x = 400')).toEqual([77, 77, 77]);

  expect((await mcp.call("rql-query", { query: "game | call Screenshot()", target: "game" })).images).toHaveLength(1);

  const match = (options = "{}") => `game | call MatchScreenshot("res://shots/menu.png", ${options})`;
  expect(await fail(match())).toContain("was written");
  expect(await play(match())).toContain("matches");
  const baseline = readFileSync(project.file("shots/menu.png"));
  expect(await fail(`godot.find("Title") | set text = "Other"; ${match()}`)).toMatch(/pixels .* differ.*menu.diff.png/);
  expect(PNG.sync.read(readFileSync(project.file(".godot/godot_mcp/playtests/shots/menu.diff.png"))).width).toBe(640);
  await play(`${match('{mask: ["Title"]}')}; ${match("{mask: [[160, 0, 160, 25]]}")}; ${match("{tolerance: 0.05}")}`);
  expect(readFileSync(project.file("shots/menu.png")).equals(baseline)).toBe(true);
  await play('game | call Click("Start"); wait game.scene == "res://level.tscn" within 2');

  // Frames go undrawn until something depends on them.
  const drawn = () => mcp.exec("Engine.get_frames_drawn()", { target: "game" });
  expect(await drawn()).toBe("0");
  await play(`let eye = root | call AddChild("VisibleOnScreenNotifier2D", "Eye", {position: [50, 50]});
    wait eye.is_on_screen() within 3`);
  expect(await drawn()).not.toBe("0");
  await mcp.text("game-stop");
});

test("the three tools keep to their share of the tool list", async ({ mcp }) => {
  const ours = (await mcp.client.listTools()).tools.filter(({ name }) => /^game-(run|play|stop)$/.test(name));
  expect(ours).toHaveLength(3);
  expect(countTokens(JSON.stringify(ours))).toBeLessThanOrEqual(430);
});
