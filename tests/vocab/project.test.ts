import fc from "fast-check";
import { answer, filesOf, results } from "../rql/support.ts";
import { expect, testIn } from "../support/fixtures.ts";
import { reversibly, rivalClasses } from "./support.ts";

const test = testIn({
  files: {
    ...rivalClasses,
    "score.gd": "extends Node\nvar points := 0\n",
    "loot.gd": "class_name Loot\nextends Resource\nsignal taken(by: Node)\nconst MOST = 3\n@export var worth := 5\n",
  },
});
const STATE = "settings | where changed; audioBuses | select name send volume_db effects; exportPresets";
const change = (context, query, check) => reversibly(context, query, check, STATE);

test("settings are converted by their declared type, and saved", async ({ mcp, project }) => {
  const query = `project | call SetSetting("display/window/size/viewport_width", "640")
    | call SetSetting("display/window/size/mode", "Fullscreen") | call SetSetting("game/lives", 3)
    | call SetSetting("display/window/size/viewport_height.mobile", 320.0) | call NameLayers("3d_physics", ["World"])
    | set name = "Mine", settings["rendering/environment/defaults/default_clear_color"] = "#000000";
    layers | where kind == "2d_render" and number == 3 | set name = "Glow"`;
  await change({ mcp, project }, query, async () => {
    for (const line of ["viewport_width=640", "size/mode=3", "lives=3", "height.mobile=320", "Color(0, 0, 0, 1)"])
      expect(project.read("project.godot")).toContain(`${line}\n`);
    expect(await results(project, "layers | first 2 | get name; project.name")).toEqual([["World", "Glow"], "Mine"]);
  });
});

test("clearing a setting brings its default back", async ({ mcp, project }) => {
  await mcp.mutate('project | set settings = {"physics/2d/default_gravity": 10, "game/lives": 1}');
  await mcp.mutate('settings | where name in ["physics/2d/default_gravity", "game/lives"] | call Remove()');
  expect(project.read("project.godot")).not.toMatch(/gravity|lives/);
  expect(await answer(project, 'project.settings["physics/2d/default_gravity"]')).toBe(980);
});

test.for([
  ['SetSetting("display/window/size/viewport_widht", 1)', "Did you mean display/window/size/viewport_width"],
  ['SetSetting("dispaly/window/size/viewport_width", 1)', "Did you mean display/window/size/viewport_width"],
  ['SetSetting("viewport_width", 1)', "Did you mean display/window/size/viewport_width"],
  ['SetSetting("display/window/stretch/mode", "2d")', "canvas_items"],
  ['SetSetting("application/run/main_scene", "res://mian.tscn")', "main.tscn"],
  ['SetSetting("input/jump", ["Key:A"])', "AddInputAction"],
  ['AddInputAction("jump", ["Space"])', "Key:Ctrl+S"],
  ['AddInputAction("jump", ["Key:Spcae"])', 'no key "Spcae"'],
  ['AddInputAction("jump", ["JoypadButton:Z"])', "LeftShoulder"],
  ['AddInputEvent("ui_acept", "Key:A")', "ui_accept"],
  ['AddAutoload("Loot", "res://score.gd")', "name of a class"],
  ['AddAutoload("Bag", "res://loot.gd")', "extends Node"],
  ['AddAudioBus("A", {send: "Nowhere"})', "Master"],
  ['AddExportPreset("Mine", "Amiga")', "Windows Desktop"],
  ['AddExportPreset("Linux", "Linux", {"binary_format/embed_pk": true})', "binary_format/embed_pck"],
  ['AddExportPreset("Android", "Android", {"keystore/release_password": "x"})', "secret"],
])("refuses %s", async ([call, hint], { mcp, project }) => {
  const before = filesOf(project);
  expect(await mcp.error("rql-mutate", { query: `project | call ${call}` })).toContain(hint);
  expect(filesOf(project)).toEqual(before);
});

test("input actions reach a game's input map", async ({ mcp, project }) => {
  const query = `project | call AddInputAction("save", ["key: ctrl+s", "Mouse:Left"]) | call AddEvent("JoypadMotion:LeftX-")
    | set name = "store", deadzone = 0.5; project | call RemoveInputEvent("store", "Mouse:Left");
    project | call AddInputEvent("ui_accept", "PhysicalKey:E")`;
  await change({ mcp, project }, query, async () => {
    expect(await answer(project, "inputActions | sort name")).toEqual([
      ["store", ["Key:Ctrl+S", "JoypadMotion:LeftX-"], 0.5],
      ["ui_accept", expect.arrayContaining(["Key:Enter", "PhysicalKey:E"]), 0.5],
    ]);
    const press = "var key = InputEventKey.new()\nkey.keycode = KEY_S\nkey.ctrl_pressed = true";
    expect(await project.inGodot(`${press}\nreturn key.is_action("store", true)`)).toBe(true);
  });
});

test("the events that stay in an action keep what their text does not say", async ({ mcp, project }) => {
  const shift = (location) => `{$type: "InputEventKey", keycode: KEY_SHIFT, location: ${location}}`;
  const events = `[${shift(1)}, ${shift(2)}, {$type: "InputEventJoypadButton", device: 1}]`;
  const query = `project | call AddInputAction("second", ${events}) | call AddEvent("Key:A")
    | set events = without(events, "Key:A")`;
  await change({ mcp, project }, query, async () => {
    expect(project.read("project.godot")).toMatch(/"location":1[^]*"location":2[^]*JoypadButton.*"device":1/);
  });
});

test("an event's text reads back as it was written", async ({ project }) => {
  const modifiers = fc.subarray(["Ctrl+", "Shift+", "Alt+", "Meta+"]).map((names) => names.join(""));
  const keys = "A,7,Space,Escape,Shift,F12,PageUp,Kp 0,Kp Add,Plus,Comma,Left,É".split(",");
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
  const event = fc.oneof(
    joined(fc.constantFrom("Key:", "PhysicalKey:", "KeyLabel:"), modifiers, fc.constantFrom(...keys)),
    joined(fc.constant("Mouse:"), modifiers, fc.constantFrom("Left", "WheelDown", "XButton2")),
    joined(fc.constant("JoypadButton:"), fc.constantFrom("A", "DpadLeft", "Touchpad", "40")),
    joined(fc.constant("JoypadMotion:"), fc.constantFrom("LeftY", "TriggerRight", "8"), fc.constantFrom("+", "-")),
  );
  const texts = [...new Set([...fc.sample(event, { seed: 1, numRuns: 200 }), "Key:CmdOrCtrl+Z"])];
  const query = `project | call AddInputAction("all", ${JSON.stringify(texts)}) | get events`;
  expect(await results(project, query, { dry_run: true, limit: 999 }, "rql-mutate")).toEqual([texts]);
});

test("an autoload can be used by a script of the same request", async ({ mcp, project }) => {
  const query = `project | call AddAutoload("Score", "res://score.gd"); project | call AddGlobalGroup("coins", "Shiny");
    editor | call CreateFile("res://coin.gd", "extends Node\\nfunc take():\\n\\tScore.points += 1\\n")`;
  await change({ mcp, project }, query, async () => {
    expect(await results(project, "autoloads; groups")).toEqual([
      [["Score", "res://score.gd", true]],
      [["coins", true, "Shiny"]],
    ]);
  });
});

test("audio buses are saved, with each change to an effect", async ({ mcp, project }) => {
  const add = 'project | call AddAudioBus("Music", {volume_db: -6}) | call AddEffect("Reverb", {wet: 0.25})';
  await change({ mcp, project }, add, async () => expect(project.read("default_bus_layout.tres")).toContain("0.25"));
  await mcp.mutate(`${add}; project | call AddAudioBus("Drums", "Music")`);
  const edit = 'audioBuses | get effects | set wet = 0.75; audioBuses | where name == "Music" | set name = "Score"';
  await change({ mcp, project }, edit, async () => {
    expect(project.read("default_bus_layout.tres")).toMatch(/wet = 0.75[^]*bus\/2\/send = &"Score"/);
  });
  project.write({ "default_bus_layout.tres": project.read("default_bus_layout.tres").replace("-6.0", "-9.0") });
  await mcp.mutate('audioBuses | where name == "Drums" | call Remove()');
  expect(project.read("default_bus_layout.tres")).not.toContain("Drums");
  expect(await answer(project, "audioBuses | get volume_db")).toEqual([0, -9]);
});

test("an export preset is one that the editor and an export accept", async ({ mcp, project, cli }) => {
  const add = 'project | call AddExportPreset("Desktop", "linux", {"binary_format/embed_pck": true})';
  await change({ mcp, project }, add, async () => {
    expect(await answer(project, 'exportPresets | select platform options["binary_format/embed_pck"]')).toEqual([
      ["Linux", true],
    ]);
  });
  await mcp.mutate(`project | call AddExportPreset("Web"); ${add} | set options.exclude_filter = "*.md"`);
  await mcp.mutate('exportPresets | where name == "Web" | call Remove()');
  expect(project.read("export_presets.cfg")).toMatch(/^\[preset.0\]\s+name="Desktop"[^]*exclude_filter="\*.md"/);
  expect(await cli(["export", "Desktop", "game.pck", "--pack"])).toMatchObject({ code: 0 });
});

test("a preset keeps its credentials when an earlier one is removed", async ({ mcp, project }) => {
  await mcp.mutate(`exportPresets | call Remove(); ["Web", "Android"] | call project.AddExportPreset($)`);
  const file = ".godot/export_credentials.cfg";
  const secrets = (at, key) => `[preset.${at}]\n\nscript_encryption_key="${key}"\n`;
  const password = (at) => `[preset.${at}.options]\n\nkeystore/release_password="sesame"\n`;
  const before = [secrets(0, "web"), secrets(1, "android"), password(1)].join("\n");
  project.write({ [file]: before });
  await mcp.mutate('exportPresets | where name == "Web" | call Remove()');
  expect(project.read(file)).toBe([secrets(0, "android"), password(0)].join("\n"));
  await mcp.mutate("editor | call Undo()");
  expect(project.read(file)).toBe(before);
});

test("classes lists the engine's and the project's", async ({ project }) => {
  const loot = 'classes | where name == "Loot" | select parent properties.default signals.args constants.value';
  expect(await answer(project, loot)).toEqual([["Resource", [5], [["by: Node"]], [3]]]);
  const timer = 'classes | where name == "Timer" | get methods | where name == "start"';
  expect(await answer(project, timer)).toEqual([["start", ["time_sec: float"], "void"]]);
  expect(await answer(project, "classes | where properties.count > 0 and instantiable | count")).toBeGreaterThan(300);
  expect(await answer(project, 'classes | where "Light2D" in ancestors | count')).toBe(2);
});

test("console holds what scripts report, and nothing of ours", async ({ mcp, project }) => {
  expect(await answer(project, 'console | where logType != "log" | get message')).toEqual([]);
  await mcp.mutate(`editor | call CreateFile("res://loud.gd", "@tool\\nextends Node\\nfunc _ready():\\n\\tpush_warning('hi')");
    root | call AddChild("res://loud.gd")`);
  expect(await answer(project, 'console | where message == "hi" | select logType file line')).toEqual([
    ["warning", "res://loud.gd", 4],
  ]);
  await mcp.mutate("editor | call ClearConsole()");
  expect(await answer(project, "console | count")).toBe(0);
  expect(await answer(project, 'tools | where name == "rql-query" | select title visible')).toEqual([
    ["RQL Query", true],
  ]);
});
