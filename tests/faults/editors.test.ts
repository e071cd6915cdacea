import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { test } from "vitest";
import { editsProject } from "../../cli/godot/strangers.ts";
import { isRunning } from "../../cli/system/pids.ts";
import { TestProject } from "../support/project.ts";

test.concurrent("an editor that was open before the addon came gets no rival", async ({ expect, onTestFinished }) => {
  const project = await TestProject.create({ addon: false });
  onTestFinished(() => project.dispose());
  const person = project.openAsPerson();
  await expect.poll(() => existsSync(project.file(".godot/editor/filesystem_cache10"))).toBe(true);
  expect((await project.cli(["install-plugin"])).stderr).toContain(`pid ${person}`);
  expect((await project.cli(["exec", "1"])).stderr).toMatch(new RegExp(`no-addon.*pid ${person}[^]*Reload Current`));
  expect(project.editorPids()).toEqual([]);

  // A call that comes while the editor loads waits for it.
  process.kill(person, "SIGKILL");
  const reloaded = project.openAsPerson();
  expect((await project.cli(["exec", "OS.get_process_id()"])).stdout).toBe(`${reloaded}\n`);
  expect(project.editorPids()).toEqual([reloaded]);
});

test.concurrent("a headless editor takes no calls beside one that opens later without the addon", async ({
  expect,
  onTestFinished,
}) => {
  const project = await TestProject.create();
  onTestFinished(() => project.dispose());
  const mutate = async () => (await project.api("rql-mutate", { query: "root | set process_priority += 1" })).errors;
  expect(await mutate()).toEqual([]);
  const person = project.openAsPerson("--recovery-mode");
  await expect.poll(mutate).toMatchObject([{ code: "no-addon", message: expect.stringContaining(`pid ${person}`) }]);
  process.kill(person, "SIGKILL");
  await expect.poll(mutate).toEqual([]);
});

test.for([
  ["godot -e", "/my game", true],
  ["godot project.godot", "/my game", true],
  ["/Godot.app/Contents/MacOS/Godot --path /my game --editor --recovery-mode", undefined, true],
  ['"Godot.exe" "\\my game\\project.godot"', undefined, true],
  ["godot --path /my game 2 --editor", undefined, false],
  ["godot --path /my game/.godot/copy --editor", undefined, false],
  ["godot --path /my game --editor-pid 7 --remote-debug tcp://127.0.0.1:6007", "/my game", false],
  ["godot --headless --editor --quit", "/my game", false],
])("whether %s in %s edits the project", ([command, folder, edits], { expect }) => {
  expect(editsProject({ pid: 1, command, folder }, "/my game")).toBe(edits);
});

test.concurrent("a headless editor keeps unsaved work while a switch of branches takes project.godot away", async ({
  expect,
  onTestFinished,
}) => {
  const project = await TestProject.create();
  onTestFinished(() => project.dispose());
  await project.cli(["mutate", "root | set process_priority = 7", "--no-save"]);
  const [editor] = project.editorPids();
  const relay = project.relay().pid;
  renameSync(project.file("project.godot"), `${project.root}/away`);
  await expect.poll(() => isRunning(relay)).toBe(false);
  // The editor looks every two seconds, and nothing shows that it has.
  await delay(2500);
  renameSync(`${project.root}/away`, project.file("project.godot"));
  expect((await project.cli(["query", "root.process_priority"])).stdout).toBe("7\n");
  expect(project.editorPids()).toEqual([editor]);
});

// What answers for the old Godot is a shell script, which Windows cannot run.
test.skipIf(process.platform === "win32").for([
  ["4.5.1", 0],
  ["3.2.3", 255],
])(
  "Godot %s is refused by each way in, and never opens the project",
  async ([version, exitCode], { expect, onTestFinished }) => {
    const project = await TestProject.create();
    onTestFinished(() => project.dispose());
    project.env.GODOT_BIN = `${project.root}/godot`;
    writeFileSync(
      project.env.GODOT_BIN,
      `#!/bin/sh\necho "$@" >> "$0.runs"\necho ${version}.stable.official\nexit ${exitCode}\n`,
      {
        mode: 0o755,
      },
    );
    const refusal = new RegExp(`no-godot.*is Godot ${version}[^]*install-godot`);
    for (const command of ["open", "check", "init"]) expect((await project.cli([command])).stderr).toMatch(refusal);
    expect(await (await project.agent()).error("rql-query", { query: "root" })).toMatch(refusal);
    expect(readFileSync(`${project.env.GODOT_BIN}.runs`, "utf8")).not.toContain("--path");
  },
);
