import { once } from "node:events";
import { existsSync, renameSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { isRunning } from "../../cli/system/pids.ts";
import { expect, freshProject, testIn } from "../support/fixtures.ts";

const test = testIn({ env: { GODOT_MCP_TIMINGS: "probeMs=2000" } });
const editorPid = async (mcp) => Number.parseInt(await mcp.exec("OS.get_process_id()"));
const markUnsaved = "EditorInterface.mark_scene_as_unsaved()";

/** Starts a call that stays under way, and returns once it has begun in the editor. */
async function midCall(mcp, project) {
  rmSync(project.file("begun.txt"), { force: true });
  const code =
    'FileAccess.open("res://begun.txt", FileAccess.WRITE).close()\nawait Engine.get_main_loop().create_timer(25).timeout';
  const failure = mcp.error("script-execute", { code });
  await expect.poll(() => existsSync(project.file("begun.txt"))).toBe(true);
  return { failure };
}

test("the first call reports progress while the editor starts", async ({ mcp }) => {
  const seen = [];
  await mcp.call("script-execute", { code: "1" }, { onprogress: ({ message }) => seen.push(message) });
  expect(seen).toContain("Starting the editor");
});

test("an editor killed mid-call gives an honest error, and the next call a new editor", async ({ mcp, project }) => {
  const pid = await editorPid(mcp);
  const { failure } = await midCall(mcp, project);
  process.kill(pid, "SIGKILL");
  expect(await failure).toContain("outcome is unknown");
  expect(project.editorPids()).not.toContain(pid);
  expect([await editorPid(mcp)]).toEqual(project.editorPids());
});

test("a relay killed mid-call is replaced, and the agent and the editor carry on", async ({ mcp, project }) => {
  const pid = await editorPid(mcp);
  const { failure } = await midCall(mcp, project);
  process.kill(project.relay().pid, "SIGKILL");
  expect(await failure).toContain("outcome is unknown");
  expect(await editorPid(mcp)).toBe(pid);
});

test("deleting .godot changes nothing for callers", async ({ mcp, project, cli }) => {
  const [pid, relay] = [await editorPid(mcp), project.relay()];
  // In one step: the relay writes its file again so soon that a removal file by file would race with it.
  renameSync(project.file(".godot"), `${project.root}/gone`);
  await expect.poll(project.relay).toEqual(relay);
  expect((await cli(["exec", "OS.get_process_id()"])).stdout).toBe(`${pid}\n`);
  await expect.poll(project.editorPids).toEqual([pid]);
});

test("a hung headless editor is replaced", async ({ mcp, cli }) => {
  const pid = await editorPid(mcp);
  const hung = await cli(["exec", "OS.delay_msec(100000)", "--timeout", "0.1"]);
  expect(hung).toMatchObject({ code: 14, stderr: expect.stringContaining("unknown") });
  expect(await editorPid(mcp)).not.toBe(pid);
  expect(isRunning(pid)).toBe(false);
});

test("the headless editor gives way to a person's, but never drops unsaved work", async ({ mcp, project, cli }) => {
  const owned = await editorPid(mcp);
  await mcp.exec(markUnsaved);
  expect((await cli(["close"])).stderr).toContain("unsaved-changes");
  const person = project.openAsPerson();
  await expect.poll(() => mcp.exec("OS.get_process_id()")).toMatch(new RegExp(`^${person}\nwarning: .*unsaved`));
  expect(isRunning(owned)).toBe(true);
  await cli(["close", "--owned-only", "--discard"]);
  expect(project.editorPids()).toEqual([person]);

  process.kill(project.relay().pid, "SIGKILL");
  expect((await cli(["exec", "OS.get_process_id()"])).stdout).toBe(`${person}\n`);
  expect(project.editorPids()).toEqual([person]);

  project.write({ "red.tres": '[gd_resource type="StandardMaterial3D" format=3]\n\n[resource]\n' });
  await mcp.exec('Engine.set_meta("inspected", load("res://red.tres")); load("res://red.tres").set("metallic", 0.5)');
  expect((await cli(["close"])).stderr).toMatch(/unsaved-changes.*red.tres/);
  expect(await cli(["close", "--save"])).toMatchObject({ code: 0 });
  expect(project.read("red.tres")).toContain("metallic = 0.5");

  await project.restartEditor();
  const second = project.openAsPerson();
  await expect.poll(() => editorPid(mcp)).toBe(second);
  await expect.poll(project.editorPids).toEqual([second]);
});

test("stale files with reused pids and ports are passed over, and idle processes end", async () => {
  const project = await freshProject({ env: { GODOT_MCP_TIMINGS: "warmMs=1000,idleMs=1500" } });
  const requests = [];
  const stranger = createServer(({ url, headers }, response) => {
    requests.push([url, headers.authorization]);
    response.end("hello");
  });
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void stranger.close());
  const { pid } = process;
  const url = `http://127.0.0.1:${stranger.address().port}`;
  project.write({
    ".godot/godot_mcp/relay.json": JSON.stringify({ format: 1, url, token: "old", pid, project: project.path }),
    [`.godot/godot_mcp/editors/${pid}.json`]: JSON.stringify({ format: 1, pid, executable: project.godot }),
  });
  const editor = Number((await project.cli(["exec", "OS.get_process_id()"])).stdout);
  expect(editor).toBeGreaterThan(0);
  expect(new Set(requests.flat())).toEqual(new Set(["/healthz", undefined]));
  const relay = project.relay().pid;
  await expect.poll(() => [editor, relay].filter(isRunning)).toEqual([]);
  expect(project.relay()).toBeUndefined();
});

test("an older relay is replaced, and a newer one is named", async () => {
  const project = await freshProject();
  let version = "99.0.0";
  const other = createServer((_, response) =>
    response.end(`${JSON.stringify({ status: "ok", version, pid: process.pid })}\n`),
  );
  await once(other.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${other.address().port}`;
  const file = ".godot/godot_mcp/relay.json";
  project.write({ [file]: JSON.stringify({ format: 1, url, token: "t", pid: process.pid, project: project.path }) });
  const refused = await project.cli(["run-system-tool", "ping"]);
  version = "0.0.1";
  const replaced = await project.cli(["run-system-tool", "ping"]);
  other.close();
  expect(refused).toMatchObject({ code: 7, stderr: expect.stringContaining("99.0.0") });
  expect(replaced.stdout).toBe("pong\n");
});

test("an addon of another version is named, and installing the right one is enough", async () => {
  const project = await freshProject();
  const config = project.read("addons/godot_mcp/plugin.cfg");
  project.write({ "addons/godot_mcp/plugin.cfg": config.replace(/^version=.*/m, 'version="0.0.1"') });
  expect((await project.cli(["exec", "1"])).stderr).toContain("version-mismatch");
  project.write({ "addons/godot_mcp/plugin.cfg": config });
  expect((await project.cli(["exec", "1"])).stdout).toBe("1\n");
});

test.for(["cli", "mcp"])(
  "GODOT_BIN reaches a relay that lacked it, by %s; deleting the project ends all",
  async (route) => {
    const project = await freshProject();
    const env = { GODOT_BIN: project.file("no-godot") };
    await project.cli(["run-system-tool", "ping"], { env });
    const first = project.relay().pid;
    expect(await project.cli(["exec", "1"], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("no-godot"),
    });
    const answer =
      route === "cli" ? (await project.cli(["exec", "1"])).stdout : await (await project.agent()).exec("1");
    expect(answer.trim()).toBe("1");
    const pids = [first, project.relay().pid, ...project.editorPids()];
    rmSync(project.file("project.godot"));
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  },
);
