import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { presentEditors } from "../../cli/godot/editor.ts";
import { findGodot } from "../../cli/godot/find.ts";
import { binPath } from "../../cli/package.ts";
import { readDiscovery } from "../../cli/project/discovery.ts";
import { createProject } from "../../cli/setup/create-project.ts";
import { installPlugin } from "../../cli/setup/plugin.ts";
import { isRunning } from "../../cli/system/pids.ts";

type Files = Record<string, string | Uint8Array>;

export interface ProjectOptions {
  /** Written over the new project, whose main scene is res://main.tscn with a Node3D "Main". */
  files?: Files;
  env?: Record<string, string>;
  addon?: boolean;
}

/** A real MCP client on `godot-cli mcp`. */
export class Agent {
  client: Client;

  constructor(client) {
    this.client = client;
  }

  async call(name, args = {}, options = {}) {
    const reply = await this.client.callTool({ name, arguments: args }, undefined, { timeout: 120_000, ...options });
    const content = reply.content as any[];
    return { text: content[0].text, isError: reply.isError === true, images: content.slice(1) };
  }

  /** The text of a call that must succeed. */
  async text(name, args = {}) {
    const { text, isError } = await this.call(name, args);
    if (isError) throw new Error(text);
    return text;
  }

  /** The text of a call that must fail. */
  async error(name, args = {}) {
    const { text, isError } = await this.call(name, args);
    if (!isError) throw new Error(`${name} succeeded: ${text}`);
    return text;
  }

  query = (query, args = {}) => this.text("rql-query", { query, ...args });
  mutate = (query, args = {}) => this.text("rql-mutate", { query, ...args });
  exec = (code, args = {}) => this.text("script-execute", { code, ...args });
}

/** A project with the addon in a temporary folder, with a home of its own. Its relay and editor start on first use. */
export class TestProject {
  root = realpathSync(mkdtempSync(join(tmpdir(), "godot-cli-test-")));
  path = join(this.root, "my gäme");
  env: Record<string, string> = {};
  godot = "";
  #agents: Agent[] = [];
  #pids = new Set<number>();

  static async create({ files = {}, env = {}, addon = true }: ProjectOptions = {}) {
    const project = new TestProject();
    const home = join(project.root, "home");
    mkdirSync(home);
    project.godot = (await findGodot()).path;
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GODOT_MCP_"));
    project.env = {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      GODOT_BIN: project.godot,
      HOME: home,
      APPDATA: join(home, "config"),
      LOCALAPPDATA: join(home, "data"),
      XDG_CONFIG_HOME: join(home, "config"),
      XDG_DATA_HOME: join(home, "data"),
      XDG_CACHE_HOME: join(home, "cache"),
      ...env,
    };
    await createProject(project.path, { name: "Test" });
    project.write(files);
    if (addon) await installPlugin(project.path);
    return project;
  }

  file = (path) => join(this.path, path.replace("res://", ""));
  read = (path) => readFileSync(this.file(path), "utf8");
  /** The relay's discovery file. */
  relay = () => readDiscovery(this.path);
  editorPids = () => presentEditors(this.path).map(({ pid }) => pid);

  write(files: Files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.file(path)), { recursive: true });
      writeFileSync(this.file(path), content);
    }
  }

  /** Runs the built `godot-cli` in the project's folder. */
  cli = async (args: string[], options: { input?: string; env?: object; cwd?: string } = {}) => {
    const result = await this.#run(process.execPath, [binPath, ...args], options);
    return { ...result, json: () => JSON.parse(result.stdout.trimEnd().split("\n").at(-1)!) };
  };

  /** Calls a tool over HTTP, for its `data`. */
  async api(name, args = {}, route = "tools") {
    if (!this.relay()) await this.cli(["run-system-tool", "ping"]);
    const { url, token } = this.relay()!;
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(args) };
    return (await (await fetch(`${url}/api/${route}/${name}`, init)).json()) as any;
  }

  async agent(name = "test-agent") {
    const client = new Client({ name, version: "1.0.0" });
    const server = { command: process.execPath, args: [binPath, "mcp"], cwd: this.path, env: this.env };
    await client.connect(new StdioClientTransport(server));
    this.#agents.push(new Agent(client));
    return this.#agents.at(-1)!;
  }

  /** Runs the body of a function in a separate Godot process, which prints "RESULT" and what it returns, as JSON. */
  runInGodot(body: string, flags: string[] = []) {
    const script = join(mkdtempSync(join(this.root, "script-")), "probe.gd");
    const main = 'func _initialize():\n\tprint("RESULT ", JSON.stringify(await run()))\n\tquit()';
    writeFileSync(script, `extends SceneTree\n${main}\nfunc run():\n${body.replace(/^/gm, "\t")}\n`);
    return this.#run(this.godot, ["--headless", "--path", this.path, ...flags, "-s", script], {});
  }

  /** What the body of a function returns in a separate Godot process. */
  async inGodot(body: string) {
    const { stdout, stderr } = await this.runInGodot(body);
    const result = /^RESULT (.*)/m.exec(stdout)?.[1];
    if (!result || stderr.includes("SCRIPT ERROR")) throw new Error(stdout + stderr);
    return JSON.parse(result);
  }

  /** Opens the project as a person would, though with no window. Returns the pid. */
  openAsPerson(...flags: string[]) {
    const args = ["--headless", "--editor", "--path", this.path, "--lsp-port", "0", "--dap-port", "0", ...flags];
    const { pid } = spawn(this.godot, args, { env: this.env, stdio: "ignore" });
    this.#pids.add(pid!);
    return pid!;
  }

  /** Drops unsaved work and opens a new headless editor. */
  async restartEditor() {
    for (const args of [
      ["close", "--discard"],
      ["open", "--headless"],
    ]) {
      const { code, stderr } = await this.cli(args);
      if (code !== 0) throw new Error(stderr);
    }
  }

  async dispose() {
    await Promise.all(this.#agents.map(({ client }) => client.close()));
    const pids = [this.relay()?.pid ?? [], this.editorPids(), [...this.#pids]]
      .flat()
      .filter((pid) => pid !== process.pid && isRunning(pid));
    for (const pid of pids) process.kill(pid, "SIGKILL");
    while (pids.some(isRunning)) await delay(10);
    // Unlike this lists a folder again when it retries, so a late write does not fail it.
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #run(file, args, { input = "", env = {}, cwd = this.path }) {
    return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
      const options = { cwd, env: { ...this.env, ...env }, timeout: 110_000, maxBuffer: 2 ** 28 };
      const child = execFile(file, args, options, (_, stdout, stderr) =>
        resolve({ code: child.exitCode, stdout, stderr }),
      );
      child.stdin!.on("error", () => {}).end(input);
    });
  }
}
