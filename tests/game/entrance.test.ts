import { test } from "vitest";
/** Games that cannot be started with `-s`, and C# projects on a standard Godot. */
import { isRunning } from "../../cli/system/pids.ts";
import { scene } from "../files/support.ts";
import { expect, freshProject } from "../support/fixtures.ts";
import { player, scriptedScene } from "./support.ts";

const settings = (application = "", rest = "") =>
  `config_version=5\n[application]\nrun/main_scene="res://app.tscn"\n${application}\n[editor]\nrun/main_run_args="--headless"\n${rest}`;

test("a game that reads its arguments finds only scenes there, and loses no error for it", async () => {
  const project = await freshProject({
    addon: false,
    files: {
      "project.godot": settings("", '[autoload]\nEarly="*res://early.gd"\n'),
      "early.gd":
        "extends Node\nvar seen\nfunc _init(): seen = seen.b\nfunc _ready(): seen = get_tree().current_scene.name\n",
      ...scriptedScene("app", "var args := OS.get_cmdline_args()"),
      "broken.tscn": "[gd_scene format=3]\n[node name=",
    },
  });
  const mcp = await project.agent();
  const { run, ask } = player(mcp);
  expect(await run()).toMatch(/^game: res:\/\/app.tscn.*frame 1\nres:\/\/early.gd:3: error.*\n  in _init$/);
  expect(await ask('[len(root.args), root.args[0], godot.find("Early").seen]')).toMatch(/\n2\n--scene\nMain$/);
  expect(await mcp.exec("get_tree().root.get_children().size()", { target: "game" })).toBe("2");
  await expect(run({ scene: "broken.tscn" })).rejects.toThrow(/game-crashed[^]*broken.tscn/);
  await expect(run({ scene: "uid://bnosuchscene" })).rejects.toThrow("no-scene");
});

test("Play keeps a project's own main loop, and ends with a killed editor", async () => {
  const project = await freshProject({
    files: {
      "project.godot": settings('run/main_loop_type="Loop"'),
      "loop.gd": "class_name Loop\nextends SceneTree\n",
      ...scriptedScene("app", ""),
    },
  });
  const mcp = await project.agent();
  await mcp.mutate("editor | call PlayScene()");
  const code = "[get_tree() is Loop, get_tree().current_scene.scene_file_path, OS.get_process_id()]";
  const look = async () => (await project.api("script-execute", { code, target: "game" })).data?.value;
  await expect.poll(look).toEqual([true, "res://app.tscn", expect.any(Number)]);
  const game = (await look())[2];
  process.kill(project.editorPids()[0], "SIGKILL");
  await expect.poll(() => isRunning(game), { timeout: 10_000 }).toBe(false);
});

test("a standard Godot plays a C# project until its start loads a C# script", async () => {
  const project = await freshProject({
    addon: false,
    files: {
      "project.godot": settings(),
      "Game.csproj": "",
      "Loop.cs": "",
      "Player.cs": "",
      ...scriptedScene("app", ""),
      "sharp.tscn": scene(
        '[ext_resource type="Script" path="res://Player.cs" id="1"]',
        '[node name="Main" type="Node"]\nscript = ExtResource("1")',
      ),
    },
  });
  const { run } = player(await project.agent());
  expect(await run()).toMatch(/frame 1$/);
  await expect(run({ scene: "sharp.tscn" })).rejects.toThrow(/needs-dotnet.*res:\/\/Player.cs[^]*--dotnet/);
  project.write({ "project.godot": settings("", '[autoload]\nPlayer="*res://Player.cs"\n') });
  await expect(run()).rejects.toThrow(/needs-dotnet.*res:\/\/Player.cs/);
  project.write({ "project.godot": settings('run/main_loop_type="Loop"') });
  await expect(run()).rejects.toThrow("needs-dotnet: The main loop Loop");
});
