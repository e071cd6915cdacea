import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, freshProject, test } from "../support/fixtures.ts";
import { ask, scene, tree } from "./support.ts";

const WRITES = [
  "root | set process_priority = 2",
  'godot.scenes("res://other.tscn") | get nodes | set process_priority = 2',
  'godot.resource("red.tres") | set metallic = 0.25',
  'project | set name = "Other"',
  'editor | call CreateFile("res://note.txt", "hi")',
  'editor | call CreateResource("res://blue.tres", "StandardMaterial3D")',
  'editor | call NewScene("res://new.tscn", "Node")',
];
const LONG = JSON.stringify("x".repeat(20_000));
const GROW = `range(0, 10) | call editor.CreateNode("Node", {editor_description: ${LONG}})`;

// A limit on the size of files stands for the disk: writes past it fail in the same way, and setting it needs no root.
async function onLimitedDisk() {
  const project = await freshProject({
    files: {
      "hero.gd": "extends Node\n",
      "other.tscn": scene('[node name="Other" type="Node"]'),
      "red.tres": '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\nmetallic = 0.5\n',
    },
  });
  project.env.GODOT_BIN = join(project.root, "godot");
  writeFileSync(project.env.GODOT_BIN, `#!/bin/sh\ntrap '' XFSZ\nexec "${project.godot}" "$@"\n`, { mode: 0o755 });
  const mcp = await project.agent();
  const pid = await mcp.exec("OS.get_process_id()");
  const leave = (bytes) => execFileSync("prlimit", ["--pid", pid, `--fsize=${bytes}:`]);
  return { project, mcp, leave };
}

test.runIf(process.platform === "linux")("a full disk fails each kind of write, and costs no file", async () => {
  const { project, mcp, leave } = await onLimitedDisk();
  const before = tree(project);

  leave(0);
  for (const query of WRITES) {
    expect(await mcp.error("rql-mutate", { query }), query).toMatch(/cannot be written[^]*disk is not full/);
    expect(tree(project), query).toEqual(before);
  }
  expect(await ask(project, "[root.process_priority, project.name]")).toEqual([0, "Test"]);

  leave(100_000);
  expect(await mcp.error("rql-mutate", { query: GROW })).toContain("res://main.tscn cannot be written");
  expect(tree(project)).toEqual(before);
  expect(await ask(project, "[root.children.count, scenes[0].unsaved]")).toEqual([10, true]);

  leave("unlimited");
  await mcp.mutate("editor | call SaveScene()");
  expect(project.read("main.tscn").match(/editor_description/g)).toHaveLength(10);
  for (const query of WRITES) await mcp.mutate(query);
});

test.runIf(process.platform === "linux")(
  "a person's save on a full disk leaves the file, and the tab unsaved",
  async () => {
    const { project, mcp, leave } = await onLimitedDisk();
    const before = project.read("main.tscn");
    await mcp.mutate(GROW, { save: false });
    const save = () => mcp.exec('EditorInterface.save_scene_as("res://main.tscn", false)').catch(String);
    leave(100_000);
    await save();
    expect(project.read("main.tscn")).toBe(before);
    await expect.poll(() => ask(project, "scenes[0].unsaved")).toBe(true);
    expect(await mcp.text("console-get-logs")).toContain("The disk is full, so res://main.tscn was not saved");

    // It fits, with little to spare.
    leave(205_000);
    await save();
    expect(project.read("main.tscn").match(/editor_description/g)).toHaveLength(10);
    expect(await ask(project, "scenes[0].unsaved")).toBe(false);
  },
);

test.runIf(process.platform === "linux")("nor does it cut the scripts and resources that go with it", async () => {
  const { project, mcp, leave } = await onLimitedDisk();
  const before = tree(project);
  await mcp.exec(`EditorInterface.edit_script(load("res://hero.gd"))
EditorInterface.get_script_editor().get_current_editor().get_base_editor().insert_text("# longer\\n", 0, 0)
Engine.set_meta("red", load("res://red.tres"))
Engine.get_meta("red").metallic = 0.25
EditorInterface.set_object_edited(Engine.get_meta("red"), true)`);
  const save = () => mcp.exec('EditorInterface.save_scene_as("res://main.tscn", false)').catch(String);
  leave(16);
  await save();
  for (const file of ["hero.gd", "red.tres"]) expect(tree(project)[file], file).toBe(before[file]);
  await expect.poll(async () => (await project.cli(["close"])).stderr).toMatch(/unsaved-changes.*hero.gd/);

  leave("unlimited");
  await save();
  expect(project.read("hero.gd")).toBe("# longer\nextends Node\n");
  expect(project.read("red.tres")).toContain("metallic = 0.25");
});
