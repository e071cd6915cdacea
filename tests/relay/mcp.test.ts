import { writeFileSync } from "node:fs";
import { Client as Modern, StreamableHTTPClientTransport as ModernHttp } from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client as Old } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { describe, onTestFinished } from "vitest";
import { binPath } from "../../cli/package.ts";
import { expect, freshProject, testIn } from "../support/fixtures.ts";

const test = testIn({ env: { GODOT_MCP_TIMINGS: "patienceMs=1000" } });
const wait = (seconds) => `await Engine.get_main_loop().create_timer(${seconds}).timeout`;
const count = (name) => `Engine.set_meta("${name}", Engine.get_meta("${name}", 0) + 1)`;

async function connect(project, era, route, options = {}) {
  expect((await project.cli(["open", "--headless"])).stderr).toBe("");
  const { url, token } = project.relay();
  const [Client, Http, Stdio] = era === "old" ? [Old, OldHttp, OldStdio] : [Modern, ModernHttp, ModernStdio];
  const versionNegotiation = { mode: { pin: "2026-07-28" } };
  const client = new Client({ name: `${era}-${route}`, version: "1" }, { versionNegotiation, ...options });
  await client.connect(
    route === "http"
      ? new Http(new URL(`${url}/mcp`), { requestInit: { headers: { authorization: `Bearer ${token}` } } })
      : new Stdio({ command: process.execPath, args: [binPath, "mcp"], cwd: project.path, env: project.env }),
  );
  onTestFinished(() => client.close());
  const exec = (code, more = {}) => {
    const request = { name: "script-execute", arguments: { code } };
    return era === "old" ? client.callTool(request, undefined, more) : client.callTool(request, more);
  };
  return { client, exec };
}

describe.for([
  ["old", "stdio"],
  ["old", "http"],
  ["2026-07-28", "stdio"],
  ["2026-07-28", "http"],
])("a client of era %s on %s", ([era, route]) => {
  test("calls tools, hears of policy changes, and is held to them", async ({ project, cli }) => {
    let names;
    const onChanged = (_, tools) => (names = tools.map(({ name }) => name));
    const { exec } = await connect(project, era, route, { listChanged: { tools: { onChanged, debounceMs: 0 } } });
    expect((await exec("6 * 7")).content).toEqual([{ type: "text", text: "42" }]);
    expect((await cli(["status"])).stdout).toContain(`${era}-${route}`);

    await cli(["configure", "--no-code-execution"]);
    expect(await exec("1")).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("permission-denied") }],
    });
    await expect.poll(() => names && !names.includes("script-execute")).toBe(true);
    await cli(["configure", "--reset"]);
    await expect.poll(() => names).toContain("script-execute");
  });

  test("cancels a call", async ({ project }) => {
    const { exec } = await connect(project, era, route);
    await exec("1");
    await expect(exec(wait(25), { signal: AbortSignal.timeout(300) })).rejects.toThrow();
    await expect.poll(async () => (await exec("2")).content[0].text, { timeout: 15_000 }).toBe("2");
  });
});

test("a long call gives a handle, and runs once however it is collected", async ({ mcp, cli }) => {
  await cli(["open", "--headless"]);
  for (const name of ["by_handle", "by_repeating"]) {
    const code = `${count(name)}\n${wait(1.3)}\nEngine.get_meta("${name}")`;
    let text = await mcp.exec(code);
    const [, $handle] = /"\$handle":"(\w+)"/.exec(text);
    while (text.startsWith("Still running")) text = await mcp.exec(code, name === "by_handle" ? { $handle } : {});
    expect(text.split("\n")[0]).toBe("1");
    expect(await mcp.error("script-execute", { code, $handle })).toContain("unknown-handle");
  }
});

test("so does one over HTTP", async ({ project }) => {
  const { exec } = await connect(project, "old", "http");
  expect((await exec(wait(1.3))).content[0].text).toContain('"$handle"');
});

test("five agents write together, and none evicts another", async ({ project }) => {
  const agents = await Promise.all([1, 2, 3, 4, 5].map((n) => project.agent(`agent-${n}`)));
  const write = async (agent) => {
    for (let n = 0; n < 20; n++) await agent.exec(count("shared"));
  };
  await Promise.all(agents.map(write));
  await expect.poll(() => agents[0].exec('Engine.get_meta("shared")')).toBe("100");
});

test("large messages pass both ways, and one past the limit is refused", async ({ project, cli }) => {
  const { text } = await project.api("script-execute", { code: `"${"é".repeat(50_000)}".length()` });
  expect(text).toBe("50000");
  const message = "é".repeat(3_000_000);
  const echo = await cli(["run-system-tool", "ping", "--input", "-"], { input: JSON.stringify({ message }) });
  expect(echo.stdout === `${message}\n`).toBe(true);
  expect((await cli(["exec"], { input: "#".repeat(17 * 2 ** 20) })).stderr).toContain("too-large");
});

test("a policy binds HTTP and the CLI too, lives outside the project, and fails closed", async ({ project, cli }) => {
  const { file } = (await cli(["configure", "--read-only", "--format", "json"])).json().data;
  expect(file.startsWith(project.path)).toBe(false);
  expect((await project.api("script-execute", { code: "1" })).errors[0].message).toContain("read-only");
  expect((await cli(["run-script", "any.gd"])).stderr).toContain("permission-denied");
  await cli(["configure", "--no-read-only", "--hide", "script-execute"]);
  expect((await cli(["exec", "1"])).stderr).toContain("--show script-execute");
  expect((await cli(["configure", "--hide", "script-exec"])).stderr).toContain('Did you mean "script-execute"?');
  writeFileSync(file, '{"format": 2}');
  expect((await cli(["exec", "1"])).stderr).toContain("nothing is permitted");
  await cli(["configure", "--reset"]);
  expect((await cli(["exec", "1"])).stdout).toBe("1\n");
});

test("outside a project the tools are listed, and say what is wrong", async () => {
  const project = await freshProject({ addon: false });
  project.path = project.root;
  const agent = await project.agent();
  expect((await agent.client.listTools()).tools.length).toBeGreaterThan(0);
  expect(await agent.error("script-execute", { code: "1" })).toContain("no-project");
});
