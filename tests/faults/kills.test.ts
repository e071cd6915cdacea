/** The editor, the relay and the game are each killed in the middle of a call. */
import { readdirSync, readFileSync, rmSync, existsSync, watch } from "node:fs";
import { isRunning } from "../../cli/system/pids.ts";
import { scene } from "../files/support.ts";
import { scriptedScene } from "../game/support.ts";
import { expect, testIn } from "../support/fixtures.ts";

const test = testIn({
  files: {
    ...scriptedScene("idle", ""),
    "other.tscn": scene('[node name="Other" type="Node"]'),
    "count.txt": "0 end",
    "red.tres": '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\n',
  },
});
const linux = test.runIf(process.platform === "linux");

/** Each file ends with the count and a mark, so a cut one shows. */
const FILES = ["main.tscn", "other.tscn", "red.tres", "count.txt", "project.godot"];
const write = (count) => `let t = "${"x".repeat(50_000)} ${count} end";
  root | set editor_description = t; godot.scenes("res://other.tscn") | get root | set editor_description = t;
  godot.resource("red.tres") | set resource_name = t; godot.file("count.txt") | set text = t;
  project | set settings["application/config/description"] = t`;
const counts = (project) => FILES.map((file) => Number(/ (\d+) end/.exec(project.read(file))?.[1]));

/** All that runs with the project's home, which everything that we start inherits. */
const processesOf = (project) =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        return isRunning(pid) && readFileSync(`/proc/${pid}/environ`, "utf8").includes(project.root);
      } catch {
        return false;
      }
    });

let count = 0;

linux.for([
  ["editor", "main.tscn"],
  ["editor", "count.txt"],
  ["relay", "red.tres"],
])("the %s killed while it saves %s costs no acknowledged save, and no file", async ([victim, file], { project }) => {
  const mutate = () => project.api("rql-mutate", { query: write(++count) }).catch(String);
  expect(await mutate()).toMatchObject({ success: true });
  const pid = victim === "editor" ? project.editorPids()[0] : project.relay().pid;
  const watcher = watch(project.path, (_, name) => {
    if (!name.startsWith(file)) return;
    watcher.close();
    process.kill(pid, "SIGKILL");
  });
  let acknowledged = count;
  while ((await mutate()).success) acknowledged = count;
  await expect.poll(() => isRunning(pid)).toBe(false);

  expect((await project.cli(["query", "root.name"])).stdout).toMatch(/^Main\n/);
  expect([acknowledged, count].map((saved) => FILES.map(() => saved))).toContainEqual(counts(project));
  expect((await mutate()).success).toBe(true);
  expect(counts(project)).toEqual(FILES.map(() => count));
});

linux("a file that a killed editor had moved aside comes back", async ({ project }) => {
  const before = project.read("count.txt");
  const disk = (name) => `load("res://addons/godot_mcp/editor/disk/${name}.gd")`;
  // The two renames of a write are microseconds apart, so the snippet makes the first itself.
  const code = `${disk("trail")}.before_write("res://count.txt", FileAccess.get_file_as_bytes("res://count.txt"))
${disk("parking")}.park("res://count.txt", 0)
OS.kill(OS.get_process_id())`;
  expect((await project.api("script-execute", { code })).errors[0].code).toBe("disconnected");
  expect(existsSync(project.file("count.txt"))).toBe(false);
  await project.api("script-execute", { code: "1" });
  expect(project.read("count.txt")).toBe(before);
  expect(readdirSync(project.file(".godot/godot_mcp/replaced"))).toEqual([]);
});

linux.for(["game", "relay"])(
  "the %s killed while a game plays leaves no process behind",
  async (victim, { project }) => {
    await project.cli(["run-system-tool", "ping"]);
    const before = processesOf(project);
    const { pid } = (await project.api("game-run", { scene: "idle.tscn", headless: false })).data;
    rmSync(project.file("playing"), { force: true });
    const code = 'FileAccess.open("res://playing", FileAccess.WRITE).close()\nOS.delay_msec(100000)';
    const call = project.cli(["exec", code, "--target", "game"]);
    await expect.poll(() => existsSync(project.file("playing"))).toBe(true);
    process.kill(victim === "game" ? pid : project.relay().pid, "SIGKILL");
    expect((await call).stderr).toContain(victim === "game" ? "game-crashed" : "outcome is unknown");
    await expect.poll(() => processesOf(project).filter((each) => !before.includes(each))).toEqual([]);
    expect((await project.cli(["query", "root.name"])).stdout).toBe("Main\n");
  },
);
