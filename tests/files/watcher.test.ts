import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { access } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ProjectWatcher } from "../../cli/workspace/watcher.ts";

async function watching(recursive?) {
  const root = mkdtempSync(join(tmpdir(), "godot-cli-test-"));
  const at = (path) => join(root, path);
  for (const folder of [".godot", "a/b"]) mkdirSync(at(folder), { recursive: true });
  const watcher = new ProjectWatcher(root, recursive);
  onTestFinished(() => {
    watcher.close();
    rmSync(root, { recursive: true });
  });
  let since = await watcher.changes();
  expect(since.paths).toBeUndefined();
  // In use, the question arrives by I/O after the write.
  const next = async () => {
    await access(root);
    return (since = await watcher.changes(since.cursor)).paths;
  };
  return { at, next };
}

test("reports a write that came just before the question, and only once", async () => {
  const { at, next } = await watching();
  for (let round = 0; round < 200; round++) {
    writeFileSync(at(`a/b/${round % 3}.gd`), "");
    writeFileSync(at(".godot/cache"), "");
    expect(await next()).toContain(`res://a/b/${round % 3}.gd`);
  }
  expect(await next()).toEqual([]);
});

test("follows folders that are made, moved and linked in a circle", async () => {
  const { at, next } = await watching();
  renameSync(at("a"), at("c"));
  symlinkSync(at(""), at("c/loop"), "junction");
  expect(await next()).toEqual(expect.arrayContaining(["res://a", "res://c"]));
  writeFileSync(at("c/b/x.gd"), "");
  expect(await next()).toEqual(["res://c/b/x.gd"]);
});

test("follows a linked file, also when a save replaces it", async () => {
  const { at, next } = await watching();
  writeFileSync(at(".godot/real.gd"), "");
  symlinkSync(at(".godot/real.gd"), at("a/link.gd"));
  await next();
  for (const text of ["one", "two"]) {
    writeFileSync(at(".godot/draft"), text);
    renameSync(at(".godot/draft"), at(".godot/real.gd"));
    expect(await next()).toEqual(["res://a/link.gd"]);
  }
});

test("admits that it has lost track after a flood", async () => {
  const { at, next } = await watching();
  for (let file = 0; file < 10_001; file++) writeFileSync(at(`a/${file}`), "");
  expect(await next()).toBeUndefined();
  expect(await next()).toEqual([]);
});

test("waits for a file of its own where events come late", async () => {
  const { at, next } = await watching(true);
  await next();
  writeFileSync(at("a/b/x.gd"), "");
  expect(await next()).toContain("res://a/b/x.gd");
});
