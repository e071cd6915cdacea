/** The editor is killed in the middle of a request that changes many files. */
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { isRunning } from "../../cli/system/pids.ts";
import { ask, engineErrors, scene, tree } from "../files/support.ts";
import { expect, testIn } from "../support/fixtures.ts";
import { png } from "../support/png.ts";

const test = testIn({
  files: {
    "project.godot": `config_version=5\n\n[application]\n\nconfig/name="Test"\nrun/main_scene="res://main.tscn"\n\n[autoload]\n\nGame="*res://actors/game.gd"\n`,
    "main.tscn": scene(
      '[ext_resource type="PackedScene" path="res://actors/enemy.tscn" id="1"]',
      '[node name="Main" type="Node2D"]',
      '[node name="Enemy" parent="." instance=ExtResource("1")]',
    ),
    "actors/enemy.tscn": scene(
      '[ext_resource type="Script" path="res://actors/enemy.gd" id="1"]',
      '[node name="Enemy" type="Node2D"]\nscript = ExtResource("1")',
    ),
    "actors/enemy.gd": 'class_name Enemy\nextends Node2D\nconst ICON = preload("res://actors/icon.png")\n',
    "actors/game.gd": "extends Node\nvar boss: Enemy\n",
    "actors/icon.png": png(4),
    "unused.gd": "extends Node\n",
    "notes.txt": "old",
  },
});

const REQUEST = `editor | call MoveResource("res://actors", "res://game/foes");
  editor | call DeleteResource("res://unused.gd"); editor | call CreateFile("res://new/made.gd", "extends Node");
  godot.file("notes.txt") | set text = "new"; root | set process_priority = 3`;

const sources = (project) => Object.entries(tree(project)).filter(([path]) => !path.startsWith(".godot"));

/** The scene is the last file that a request saves, and the editor ends as soon as it has. */
async function killedIn(project, query) {
  const [editor] = project.editorPids();
  const code = `var plugin = get_tree().root.find_children("*", "EditorPlugin", true, false)[0]
plugin.scene_saved.connect(func(_path): OS.kill(OS.get_process_id()))`;
  await project.api("script-execute", { code });
  expect((await project.api("rql-mutate", { query })).errors[0].code).toBe("disconnected");
  await expect.poll(() => isRunning(editor)).toBe(false);
}

test("the next editor takes the whole request back, and says so", async ({ project, mcp }) => {
  await mcp.mutate("editor | call SaveScene()");
  const before = sources(project);
  await killedIn(project, REQUEST);
  expect(project.read("project.godot")).toContain("res://game/foes/game.gd");

  expect(await mcp.query("root.process_priority")).toMatch(/^0\n.*killed.*actors\/enemy.gd.*taken back/);
  expect(sources(project)).toEqual(before);
  expect(await ask(project, "files | get missingDeps")).toEqual([]);
  expect(await ask(project, "autoloads | get path")).toEqual(["res://actors/game.gd"]);
  expect(await mcp.exec("Enemy.ICON.get_width()")).toBe("4");
  expect(await project.inGodot("return Enemy.ICON.get_width()")).toBe(4);
  expect(engineErrors(project)).toEqual([]);
  const [kept] = readdirSync(project.file(".godot/godot_mcp/recovered"));
  expect(project.read(`.godot/godot_mcp/recovered/${kept}/after/notes.txt`)).toBe("new");
});

test("one whose files have changed since is left, and listed", async ({ project, mcp }) => {
  await mcp.query("root");
  await killedIn(project, REQUEST);
  project.write({ "notes.txt": "the person's" });
  utimesSync(project.file("notes.txt"), new Date(), new Date(Date.now() + 5000));

  const reply = await mcp.query("root.process_priority");
  const [, kept] = /^3\n.*partly applied, since res:\/\/notes.txt changed since. (\S+)/.exec(reply) ?? [reply];
  expect(project.read(`${kept}/changes.txt`), reply).toMatch(/moved res:\/\/actors\/enemy.gd to [^]*deleted.*unused/);
  expect(project.read(`${kept}/before/notes.txt`)).toBe("old");
  expect(project.read("notes.txt")).toBe("the person's");
});

test("an editor that opens during another's request leaves it alone", async ({ project, mcp }) => {
  const code = `load("res://addons/godot_mcp/editor/disk/trail.gd").before_write("res://under way.txt", null)
FileAccess.open("res://under way.txt", FileAccess.WRITE).close()
while not FileAccess.file_exists("res://go"): OS.delay_msec(20)`;
  const call = mcp.exec(code, { timeout: 100 });
  await expect.poll(() => existsSync(project.file("under way.txt"))).toBe(true);
  const person = project.openAsPerson();
  await expect.poll(project.editorPids).toContain(person);
  project.write({ go: "" });
  await call;
  expect(existsSync(project.file("under way.txt"))).toBe(true);
  expect(readdirSync(project.file(".godot/godot_mcp/unfinished"))).toEqual([]);
});
