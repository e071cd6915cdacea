import { createWriteStream, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { packagePath } from "../../cli/package.ts";
import { installExtension, listExtensions, removeExtension } from "../../cli/setup/extensions.ts";
import { removePlugin } from "../../cli/setup/plugin.ts";
import { updateProject } from "../../cli/setup/update.ts";
import { serve } from "../setup/support.ts";
import { expect, freshProject, test } from "../support/fixtures.ts";
import { examplesIn, ids } from "./support.ts";

const FOLDER = "addons/godot_mcp_extensions";
const moduleOf = (body) => `extends "res://addons/godot_mcp/rql/extension.gd"\n## Mine.\n\n${body}\n`;
const answering = (name, value) => moduleOf(`func source_${name}() -> int:\n\treturn ${value}`);

test("an extension comes and goes in a running editor, and earlier edits still undo", async ({ mcp, cli, project }) => {
  const install = "godot-cli install-extension csg";
  expect(await mcp.error("rql-query", { query: "csgShapes" })).toContain(install);
  expect(await mcp.error("rql-mutate", { query: 'root | call AddCsg("box")' })).toContain(install);
  expect(await mcp.text("rql-schema", { name: "csg" })).toContain(install);
  await mcp.mutate('root | call AddChild("Node3D", "A"); editor | set selection = ["A"]');
  const editors = project.editorPids();

  expect(await cli(["install-extension", "csg"])).toMatchObject({ code: 0 });
  expect(await mcp.query("csgShapes | count")).toBe("0");
  expect((await cli(["install-extension", "--list"])).stdout).toMatch(/^csg +installed +CSG/m);
  await mcp.mutate("editor | call Undo()");
  expect(await mcp.query("nodes | count")).toBe("1");

  expect(await cli(["remove-extension", "csg"])).toMatchObject({ code: 0 });
  expect(await mcp.error("rql-query", { query: "csgShapes | count" })).toContain(install);
  expect(project.editorPids()).toEqual(editors);
  expect(await cli(["install-extension", "tilemaps"])).toMatchObject({ code: 2, stderr: /tilemap\?/ });
});

test("the example of the module page runs as the page says", async ({ mcp, project }) => {
  const page = readFileSync(packagePath("docs", "modules.md"), "utf8");
  const source = /```gdscript\n([^]*?)```/.exec(page)![1]!;
  expect(source.trimEnd().split("\n")).toHaveLength(30);
  project.write({ [`${FOLDER}/patrol/module.gd`]: source });
  const [write, read] = examplesIn(page);
  await mcp.mutate(write!.query, { dry_run: true });
  expect(await mcp.query("routes | count")).toBe("0");
  await mcp.mutate(write!.query);
  expect(await mcp.query(read!.query)).toBe(read!.output);
  await mcp.mutate("editor | call Undo()");
  expect(await mcp.query("nodes | count")).toBe("1");
});

test("a scaffold works as it is, and an edit to it shows at the next query", async ({ mcp, cli, project }) => {
  expect(await cli(["install-extension", "side-quests", "--new"])).toMatchObject({ code: 0 });
  const [example] = examplesIn(project.read(`${FOLDER}/side-quests/guide.md`));
  expect(await mcp.mutate(example!.query)).toContain("First|true");
  for (const value of [1, 2]) {
    project.write({
      [`${FOLDER}/side-quests/module.gd`]: `\uFEFF${answering("answer", value).replaceAll("\n", "\r\n")}`,
    });
    expect(await mcp.query("answer")).toBe(String(value));
  }
  expect((await cli(["install-extension", "side-quests", "--new"])).code).toBe(2);
  expect((await cli(["install-extension", "../up", "--new"])).code).toBe(2);
  expect((await cli(["remove-extension", "side-quests"])).stderr).toContain("user-edits");
});

test("a broken or clashing module is reported, and harms no other", async ({ mcp, cli, project }) => {
  await installExtension(project.path, "csg");
  const source = join(project.root, "bad");
  mkdirSync(source);
  writeFileSync(join(source, "module.gd"), answering("wrong", "nothing_here"));
  const { code, stderr } = await cli(["install-extension", source]);
  expect([code, stderr]).toEqual([6, expect.stringMatching(/bad\/module.gd:5: .*nothing_here/)]);
  expect(await mcp.error("rql-query", { query: "wrong" })).toContain("The extension bad is left out");

  project.write({
    [`${FOLDER}/a-clash/module.gd`]: answering("csg_shapes", 7),
    [`${FOLDER}/core-clash/module.gd`]: moduleOf("func call_delete(_node: Node) -> void:\n\tpass"),
    [`${FOLDER}/no-base/module.gd`]: "extends Node\n",
    [`${FOLDER}/throws/module.gd`]: moduleOf(
      'func call_fail(node: Node) -> void:\n\tNodeBuilder.create("Node", {}, node)\n\tnode.get_node_or_null("None").get_name()',
    ),
  });
  const problems = Object.fromEntries((await listExtensions(project.path)).map(({ id, problem }) => [id, problem]));
  expect(problems).toMatchObject({
    "a-clash": expect.stringContaining("source_csg_shapes clashes with a name of the module csg"),
    "core-clash": expect.stringContaining("call_delete clashes"),
    "no-base": expect.stringContaining("must begin with"),
    csg: undefined,
  });
  expect(await mcp.query("csgShapes | count")).toBe("0");
  const count = await mcp.query("nodes | count");
  expect(await mcp.error("rql-mutate", { query: "root | call Fail()" })).toContain("throws/module.gd:6");
  expect(await mcp.query("nodes | count")).toBe(count);

  project.write({ [`${FOLDER}/bad/module.gd`]: answering("wrong", 3) });
  expect(await mcp.query("wrong")).toBe("3");
  for (const id of ["a-clash", "core-clash", "no-base"]) rmSync(project.file(`${FOLDER}/${id}`), { recursive: true });
});

test.for([
  ["beehave", 'root | call AddBehaviorTree("sequence")', "bitbrain/beehave"],
  ["dialogic", 'editor | call CreateTimeline("res://a.dtl")', "dialogic-godot/dialogic"],
  ["phantomcamera", "root | call AddPhantomCamera()", "ramokz/phantom-camera"],
  ["terrain3d", "terrains", "TokisanGames/Terrain3D"],
])("without its addon, %s says where to get it", async ([id, query, address], { mcp, project }) => {
  await installExtension(project.path, id!);
  expect(await mcp.error("rql-mutate", { query })).toMatch(new RegExp(`^missing-addon[^]*github.com/${address}`));
});

test("zips install from files and URLs, and only bundled extensions are updated or removed with the addon", async () => {
  const project = await freshProject();
  expect((await listExtensions(project.path)).map(({ id }) => id)).toEqual(ids);
  for (const [name, inside] of [
    ["Quests.zip", "module.gd"],
    ["other.zip", "csg/module.gd"],
    ["repo.zip", `repo-main/${FOLDER}/loot/module.gd`],
  ]) {
    const zip = new ZipFile();
    zip.addBuffer(Buffer.from(answering("answer", 1)), inside!);
    zip.end();
    await pipeline(zip.outputStream, createWriteStream(join(project.root, name!)));
    await installExtension(project.path, join(project.root, name!));
  }
  const { url } = await serve({ "/v1/Remote.zip?raw=1": readFileSync(join(project.root, "Quests.zip")) });
  expect((await project.cli(["install-extension", `${url}/v1/Remote.zip?raw=1`])).stderr).not.toContain("error");
  expect(project.read(`${FOLDER}/remote/module.gd`)).toContain("source_answer");
  expect((await project.cli(["install-extension", `${url}/gone.zip`])).stderr).toMatch(/download-failed.*404/s);
  project.write({ "../C#/maps/module.gd": answering("answer", 1) });
  expect((await installExtension(project.path, join(project.root, "C#/maps"))).id).toBe("maps");
  await installExtension(project.path, "tilemap");
  await expect(installExtension(project.path, project.file("addons/godot_mcp"))).rejects.toThrow("does not hold");
  await expect(removeExtension(project.path, "../godot_mcp")).rejects.toThrow("no extension");

  await updateProject(project.path);
  expect(project.read(`${FOLDER}/csg/module.gd`)).toContain("Mine");
  await removePlugin(project.path);
  const kept = ["quests", "csg", "loot", "tilemap"].map((id) => existsSync(project.file(`${FOLDER}/${id}`)));
  expect(kept).toEqual([true, true, true, false]);
  expect(project.editorPids()).toEqual([]);
});
