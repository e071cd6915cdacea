import { existsSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import * as toml from "@decimalturn/toml-patch";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { setProperty } from "../../cli/agents/jsonc.ts";
import { listAgents, placeOf, setupMcp } from "../../cli/agents/setup-mcp.ts";
import { agentIds } from "../../cli/agents/table.ts";
import { folderWith, machineAt, printsVersion, put, read, snapshot } from "./support.ts";

const server = { command: "C:\\Program Files\\nodejs\\node.exe", args: ['C:\\Users\\Zoë\'s "x"\\bin.js', "mcp"] };
const remote = { url: "https://relay.example/mcp", headers: { Authorization: "Bearer secret-key" } };
const stdio = { type: "stdio", ...server };
const local = { type: "local", command: [server.command, ...server.args] };

function world(files) {
  return { project: folderWith(files), options: { machine: machineAt(folderWith()), server } };
}

describe("each agent", () => {
  const expected = {
    "claude-code": [".mcp.json", "mcpServers", stdio],
    "claude-desktop": ["~/.config/Claude/claude_desktop_config.json", "mcpServers", server],
    cursor: [".cursor/mcp.json", "mcpServers", stdio],
    vscode: [".vscode/mcp.json", "servers", stdio],
    "copilot-cli": [".mcp.json", "mcpServers", stdio],
    codex: [".codex/config.toml", "mcp_servers", server],
    gemini: [".gemini/settings.json", "mcpServers", server],
    antigravity: ["~/.gemini/config/mcp_config.json", "mcpServers", server],
    windsurf: ["~/.codeium/windsurf/mcp_config.json", "mcpServers", server],
    cline: ["~/.cline/data/settings/cline_mcp_settings.json", "mcpServers", server],
    roo: [".roo/mcp.json", "mcpServers", server],
    kilo: [".kilo/kilo.jsonc", "mcp", local],
    opencode: ["opencode.json", "mcp", local],
    zed: [".zed/settings.json", "context_servers", server],
    junie: [".junie/mcp/mcp.json", "mcpServers", server],
  };

  test.each(agentIds)("%s gets its own layout, once, and loses it again", async (id) => {
    const { project, options } = world();
    const [path, key, entry] = expected[id];
    expect(await setupMcp(id, project, { ...options, dryRun: true })).toMatchObject({ status: "added", entry });
    expect({ ...snapshot(project), ...snapshot(options.machine.home) }).toEqual({});

    const { file, name } = await setupMcp(id, project, options);
    expect(file.startsWith(project) ? relative(project, file) : file.replace(options.machine.home, "~")).toBe(path);
    expect(id === "codex" ? toml.parse(read(file)) : JSON.parse(read(file))).toEqual({ [key]: { [name]: entry } });
    expect(await setupMcp(id, project, options)).toMatchObject({ status: "unchanged" });
    expect((await listAgents(project, options.machine)).find(({ agent }) => agent === id).configured).toEqual(
      local.command,
    );
    expect(await setupMcp(id, project, { ...options, remove: true })).toMatchObject({ status: "removed" });
    expect(existsSync(file)).toBe(false);
  });

  test.each(agentIds.filter((id) => id !== "claude-desktop"))(
    "%s keeps a key private and out of the project",
    async (id) => {
      const { project, options } = world();
      await setupMcp(id, project, { ...options, scope: "user" });
      const change = await setupMcp(id, project, { ...options, server: remote });
      expect(snapshot(project)).toEqual({});
      expect(read(change.file)).toContain("Bearer secret-key");
      expect(read(change.file)).not.toContain("command");
      expect(statSync(change.file).mode & 0o077).toBe(0);
      expect(JSON.stringify(change)).not.toContain("secret-key");
    },
  );

  test("Claude Desktop's Windows package has a config of its own", () => {
    const data = folderWith({ "Packages/Claude_pzs8sxrjxfjjc/.keep": "" });
    const machine = { platform: "win32", home: "C:\\Users\\z", env: { LOCALAPPDATA: data } };
    expect(placeOf("claude-desktop", "/game", "user", machine).file).toMatch(
      /Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude\\claude_desktop_config\.json$/,
    );
  });

  test("Windows and macOS files", () => {
    const windows = { platform: "win32", home: "C:\\Users\\Zoë $&", env: { CODEX_HOME: "D:\\codex" } };
    const mac = { platform: "darwin", home: "/Users/z", env: {} };
    const file = (id, machine) => placeOf(id, "/game", "user", machine).file;
    expect(file("claude-desktop", windows)).toBe(
      "C:\\Users\\Zoë $&\\AppData\\Roaming\\Claude\\claude_desktop_config.json",
    );
    expect(file("claude-desktop", mac)).toBe("/Users/z/Library/Application Support/Claude/claude_desktop_config.json");
    expect(file("codex", windows)).toBe("D:\\codex\\config.toml");
    expect(file("zed", mac)).toBe("/Users/z/.config/zed/settings.json");
  });
});

describe("a user's config", () => {
  test.each([
    [
      "zed",
      ".zed/settings.json",
      '\uFEFF// mine\r\n{\r\n\t"context_servers": { // all\r\n\t\t"godot": {"command":"x"}, // b\r\n\t},\r\n}',
    ],
    [
      "codex",
      ".codex/config.toml",
      "\uFEFF# mine\r\nmodel = \"m\"  # why\r\n\r\n[mcp_servers.godot]\r\ncommand = 'x'\r\n",
    ],
    ["codex", ".codex/config.toml", 'when = 1979-05-27\nbig = 1_000.0\n\n[profiles.a]\nmodel = "m" # why\n'],
  ])("%s: every line survives, and removal restores the file", async (id, path, text) => {
    const { project, options } = world({ [path]: text });
    await setupMcp(id, project, options);
    const after = read(project, path);
    expect(after.split("\n")).toEqual(expect.arrayContaining(text.split("\n")));
    if (text.includes("\r\n")) expect(after).not.toMatch(/[^\r]\n/);
    await setupMcp(id, project, { ...options, remove: true });
    expect(read(project, path)).toBe(text);
  });

  test("fields that the user added to our entry stay", async () => {
    const entry = { command: "old", env: { MINE: "1" }, alwaysAllow: ["rql-query"] };
    const { project, options } = world({ ".roo/mcp.json": JSON.stringify({ mcpServers: { "godot-cli": entry } }) });
    await setupMcp("roo", project, { ...options, server: { ...server, env: { GODOT_BIN: "/g" } } });
    expect(JSON.parse(read(project, ".roo/mcp.json")).mcpServers["godot-cli"]).toEqual({
      ...entry,
      ...server,
      env: { MINE: "1", GODOT_BIN: "/g" },
    });
  });

  test.each([
    ["claude-code", ".mcp.json", '{"mcpServers": {'],
    ["claude-code", ".mcp.json", '{"mcpServers": []}'],
    ["claude-code", ".mcp.json", '{"mcpServers": {}, "mcpServers": {}}'],
    ["claude-code", ".mcp.json", Buffer.from('{"a": "é"}', "latin1")],
    ["codex", ".codex/config.toml", 'token = "secret-key'],
  ])("%s: a file that does not parse is named and left alone", async (id, path, text) => {
    const { project, options } = world({ [path]: text });
    const before = snapshot(project);
    const fault = await setupMcp(id, project, options).catch((error) => error);
    expect(fault).toMatchObject({ code: "invalid-config", message: expect.stringContaining(join(project, path)) });
    expect(fault.message).not.toContain("secret-key");
    expect(snapshot(project)).toEqual(before);
  });

  test("two projects share a linked user file", async () => {
    const { project, options } = world();
    const home = put(options.machine.home, { "dotfiles.json": '{"theme": 1}', ".junie/mcp/keep": "" });
    symlinkSync(join(home, "dotfiles.json"), join(home, ".junie/mcp/mcp.json"));
    for (const folder of [project, folderWith()]) await setupMcp("junie", folder, { ...options, scope: "user" });
    expect(Object.keys(JSON.parse(read(home, "dotfiles.json")).mcpServers)).toHaveLength(2);
    expect(lstatSync(join(home, ".junie/mcp/mcp.json")).isSymbolicLink()).toBe(true);
  });

  test("removing the last entry empties a linked file", async () => {
    const { project, options } = world({ "shared.json": "{}" });
    symlinkSync(join(project, "shared.json"), join(project, ".mcp.json"));
    for (const remove of [false, true]) await setupMcp("claude-code", project, { ...options, remove });
    expect(JSON.parse(read(project, ".mcp.json"))).toEqual({ mcpServers: {} });
  });

  test("a Godot that is gone is no longer named", async () => {
    const entry = { ...stdio, env: { GODOT_BIN: "/no/such/godot", MINE: "1" } };
    const { project, options } = world({ ".mcp.json": JSON.stringify({ mcpServers: { "godot-cli": entry } }) });
    await setupMcp("claude-code", project, options);
    expect(JSON.parse(read(project, ".mcp.json")).mcpServers["godot-cli"].env).toEqual({ MINE: "1" });
  });

  test("adding or removing a property keeps all other values and comments", () => {
    const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* note, */ ", " // note }\n");
    const member = fc.tuple(gap, gap, gap);
    const documents = fc.tuple(fc.array(member, { maxLength: 3 }), gap, fc.boolean()).map(([members, last, comma]) => {
      const list = members.map(([a, b, c], index) => `${a}"k${index}":${b.includes("note") ? "" : b}[${index}]${c}`);
      return `{${list.join(",")}${comma && list.length > 0 ? "," : ""}${last}}`;
    });
    const property = fc.property(
      documents,
      fc.nat(3),
      fc.option(fc.constant({ a: [1] }), { nil: undefined }),
      (text, at, value) => {
        const errors = [];
        const edited = setProperty(text, [`k${at}`], value);
        expect(parse(edited, errors, { allowTrailingComma: true })).toEqual({ ...parse(text), [`k${at}`]: value });
        expect(errors).toEqual([]);
        expect(edited.match(/note/g)).toEqual(text.match(/note/g));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

test("Godot is named in the entry only when a desktop app would not find it", async () => {
  const project = folderWith();
  const home = folderWith({ "tools/godot": printsVersion("4.6.stable") });
  const entryWith = async (env) =>
    (await setupMcp("claude-code", project, { machine: machineAt(home, env), dryRun: true })).entry;
  expect((await entryWith({ PATH: join(home, "tools") })).env).toEqual({ GODOT_BIN: join(home, "tools/godot") });
  put(home, { ".local/bin/godot": printsVersion("4.6.stable") });
  expect((await entryWith({})).env).toBeUndefined();
});

test("agents are detected by their folders and programs", async () => {
  const home = folderWith({ ".cursor/x": "", "bin/codex": "" });
  const states = await listAgents(folderWith(), machineAt(home, { PATH: join(home, "bin") }));
  expect(states.filter(({ detected }) => detected).map(({ agent }) => agent)).toEqual(["cursor", "codex"]);
});
