import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { ADDON_FOLDER } from "../../cli/project/places.ts";
import { openDisplay } from "../../cli/system/display.ts";
import { services } from "../../cli/workspace/registry.ts";
import { screenshotCamera, screenshotIsolated, screenshotViewport } from "../../relay/tools/screenshot.ts";
import { Fault } from "../../rql/fault.ts";
import { probedProject, startEditor, startHub } from "../link/support.ts";
import { run, scene, SVG, uses, write } from "./support.ts";

const node = (name, type, parent, ...properties) =>
  [`[node name="${name}" type="${type}"${parent ? ` parent="${parent}"` : ""}]`, ...properties].join("\n");
const cube = (name, x, material) =>
  node(
    name,
    "MeshInstance3D",
    ".",
    `position = Vector3(${x}, 0, 0)`,
    'mesh = SubResource("box")',
    `material_override = ${material}`,
  );
const FILES = {
  "paint.tres":
    '[gd_resource type="StandardMaterial3D" format=3]\n[resource]\nshading_mode = 0\nalbedo_color = Color(1, 0, 0, 1)\n',
  "game.gd": 'extends Node3D\nfunc _ready():\n\tFileAccess.open("res://ran", FileAccess.WRITE)\n',
  "main.tscn": scene(
    uses("Material", "paint.tres"),
    '[ext_resource type="Script" path="res://game.gd" id="2"]',
    '[sub_resource type="BoxMesh" id="box"]',
    '[sub_resource type="StandardMaterial3D" id="lit"]\nalbedo_color = Color(0, 1, 0, 1)',
    node("Main", "Node3D", "", 'script = ExtResource("2")'),
    cube("Painted", -1.5, 'ExtResource("1")'),
    cube("Green", 1.5, 'SubResource("lit")'),
    node("Sun", "DirectionalLight3D", "."),
    node("Ahead", "Camera3D", ".", "position = Vector3(0, 0, 5)"),
    node("Behind", "Camera3D", ".", "position = Vector3(0, 0, -5)", "rotation = Vector3(0, 3.14159, 0)"),
  ),
  "leaf.svg": SVG,
  "disc.gd":
    "@tool\nextends Node2D\n@export var color: Color\nfunc _draw():\n\tdraw_circle(Vector2.ZERO, 100, color)\n",
  "flat.tscn": scene(
    uses("Texture2D", "leaf.svg"),
    '[ext_resource type="Script" path="res://disc.gd" id="2"]',
    node("Flat", "Node2D", ""),
    node(
      "Leaf",
      "Sprite2D",
      ".",
      "position = Vector2(3000, 300)",
      "scale = Vector2(20, 20)",
      'texture = ExtResource("1")',
    ),
    node("Eye", "Camera2D", "Leaf"),
    node(
      "Disc",
      "Node2D",
      ".",
      "position = Vector2(600, 300)",
      'script = ExtResource("2")',
      "color = Color(0, 0, 1, 1)",
    ),
    node("Hud", "CanvasLayer", "."),
    node("Bar", "ColorRect", "Hud", "anchor_right = 0.25", "offset_bottom = 72.0", "color = Color(1, 0, 0, 1)"),
  ),
};

/** The share of a picture that has a primary colour, and its centre, from 0 to 1. */
function find({ png }, color) {
  const channel = ["red", "green", "blue"].indexOf(color);
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < png.width * png.height; at++) {
    const [own, ...others] = [0, 1, 2].map((offset) => png.data[at * 4 + ((channel + offset) % 3)]);
    if (own < 110 || Math.max(...others) > own / 2.5) continue;
    [count, x, y] = [count + 1, x + (at % png.width), y + Math.floor(at / png.width)];
  }
  return { share: count / png.width / png.height, x: x / count / png.width, y: y / count / png.height };
}

describe.for(["headless", "rendering"])("a %s editor", (kind) => {
  const cleanups = new Set();
  let project, call, before;

  async function shoot(tool, args = {}, allowed = "execute") {
    const onClose = (cleanup) => (cleanups.add(cleanup), () => cleanups.delete(cleanup));
    const workspace = { project, signal: new AbortController().signal, progress() {}, onClose };
    const result = await tool.run(args, {
      allowed,
      editor: async () => ({ invoke: ({ name }, input) => call(name, input) }),
      workspace: async () => ({ invoke: ({ name }, input) => services.get(name).run(input, workspace) }),
    });
    return { ...result, png: PNG.sync.read(Buffer.from(result.images[0].data, "base64")) };
  }

  beforeAll(async () => {
    const probed = await probedProject();
    project = probed.path;
    write(project, FILES);
    copyFileSync(join(import.meta.dirname, "unsaved.gd"), join(project, ADDON_FOLDER, "services/unsaved.gd"));
    const hub = await startHub(probed);
    call = async (name, args) => {
      const { ok, fault } = await hub.call(name, args);
      if (fault) throw new Fault(fault);
      return ok;
    };
    const display = kind === "rendering" ? await openDisplay() : undefined;
    if (display) cleanups.add(display.close);
    const attached = hub.next("Hello");
    startEditor(probed, display?.args ?? ["--headless"], display?.env);
    await attached;
    await call("unsaved.open", { path: "res://main.tscn", screen: "3D" });
    await call("unsaved.change");
    before = await call("unsaved.state");
  });
  afterAll(() => Promise.all([...cleanups].map((cleanup) => cleanup())));

  if (kind === "headless")
    test("with no display and no Xvfb, the error says so", async () => {
      onTestFinished(() => vi.unstubAllEnvs());
      for (const name of ["PATH", "DISPLAY", "WAYLAND_DISPLAY"]) vi.stubEnv(name, name === "PATH" ? "/nowhere" : "");
      await expect(shoot(screenshotViewport)).rejects.toMatchObject({ code: "no-display" });
    });

  test("a camera shows unsaved changes to nodes and to resource files", async () => {
    const ahead = await shoot(screenshotCamera);
    expect([ahead.png.width, ahead.png.height, ahead.text]).toEqual([1024, 576, "res://main.tscn camera 1024x576"]);
    expect(find(ahead, "red").share).toBe(0);
    expect(find(ahead, "blue").x).toBeLessThan(0.45);
    expect(find(ahead, "green").y).toBeLessThan(0.3);
    const behind = await shoot(screenshotCamera, { nodeRef: "Behind", width: 200, height: 200 });
    expect([behind.png.width, behind.png.height]).toEqual([200, 200]);
    expect((await shoot(screenshotCamera, { height: 1200 })).text).toContain("2000x1125");
    expect(find(behind, "blue").x).toBeGreaterThan(0.55);
  });

  test("the viewport shows the scene, with each label on its node", async () => {
    const [plain, labelled] = [await shoot(screenshotViewport), await shoot(screenshotViewport, { labels: true })];
    const { x, y } = labelled.data.labels.find(({ name }) => name === "Painted");
    const at = (y * plain.png.width + x) * 4;
    expect(plain.png.data[at + 2] - plain.png.data[at]).toBeGreaterThan(150);
    expect(labelled.png.data[at] - labelled.png.data[at + 2]).toBeGreaterThan(150);
  });

  test("a 3D node is alone, centred and lit from every side", async () => {
    const alone = await shoot(screenshotIsolated, { nodeRef: "Green", cameraView: "Back" });
    expect(find(alone, "green")).toEqual({
      share: expect.closeTo(0.8, 1),
      x: expect.closeTo(0.5, 1),
      y: expect.closeTo(0.5, 1),
    });
    const sheet = await shoot(screenshotIsolated, { nodeRef: "Green", cameraView: "left,bottom" });
    expect([sheet.png.width, sheet.png.height]).toEqual([680, 340]);
    expect(sheet.data.labels.map(({ name }) => name)).toEqual(["left", "bottom"]);
    expect(find(sheet, "green").share).toBeGreaterThan(0.7);
    expect(find(sheet, "blue").share).toBe(0);
  });

  test("2D and UI nodes are framed, in a scene that is not open", async () => {
    const flat = { scene: "res://flat.tscn" };
    const isolated = (nodeRef) => shoot(screenshotIsolated, { ...flat, nodeRef });
    expect(find(await isolated("Leaf"), "green").share).toBeGreaterThan(0.85);
    expect(find(await isolated("Disc"), "blue").share).toBeCloseTo(0.7, 1);
    const bar = await isolated("Bar");
    expect(find(bar, "red").share).toBeGreaterThan(0.7);
    expect(bar.png.width).toBeGreaterThan(3 * bar.png.height);

    const whole = await shoot(screenshotViewport, flat);
    expect(find(whole, "green").x).toBeGreaterThan(0.9);
    expect(find(whole, "blue").x).toBeLessThan(0.3);
    const seen = await shoot(screenshotCamera, flat);
    expect([find(seen, "green").x, find(seen, "red").x]).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.125, 1)]);
  });

  test("the whole editor shows the unsaved scene between its docks", async () => {
    const editor = await shoot(screenshotViewport, { mode: "editor" });
    const blue = find(editor, "blue");
    expect(editor.png.width).toBe(1024);
    expect(blue.share).toBeGreaterThan(0.002);
    expect(blue.x).toBeCloseTo(0.45, 0);
  });

  test("savePath writes a new file in the project, and nothing else", async () => {
    const save = (savePath, allowed) => shoot(screenshotCamera, { savePath, width: 32 }, allowed);
    const saved = await save("shots/é 1.png");
    expect(saved.data.saved).toBe("res://shots/é 1.png");
    await expect(save("res://shots/é 1.png")).rejects.toMatchObject({ code: "already-exists" });
    expect(readFileSync(join(project, "shots/é 1.png"), "base64")).toBe(saved.images[0].data);
    symlinkSync(join(project, ".."), join(project, ".out"));
    for (const path of ["../a.png", ".out/a.png"])
      await expect(save(path)).rejects.toMatchObject({ code: "outside-project" });
    await expect(save("a.png", "read")).rejects.toMatchObject({ code: "permission-denied" });
  });

  test.for([
    ["no-match", screenshotIsolated, { nodeRef: "Gren" }],
    ["nothing-to-render", screenshotIsolated, { nodeRef: "Sun" }],
    ["no-camera", screenshotCamera, { nodeRef: "Green" }],
    ["invalid-arguments", screenshotIsolated, { nodeRef: "Green", cameraView: "sideways" }],
  ])("%s", async ([code, tool, args]) => {
    await expect(shoot(tool, args)).rejects.toMatchObject({ code });
  });

  if (kind === "headless")
    test("a check that has to import runs beside the editor, and neither attaches nor raises a dialog", async () => {
      write(project, { "new.svg": SVG, "new.gd": "class_name New\n" });
      expect(await run(project, ["check"])).toMatchObject({ exitCode: 0, data: { diagnostics: [] } });
      expect(await call("session.status")).toMatchObject({ scene: "res://main.tscn", dialogs: [] });
    });

  test("all of that left the scene, its unsaved work and the project untouched", async () => {
    expect(await call("unsaved.state")).toEqual({ ...before, paint_unsaved: true });
    for (const file of ["main.tscn", "paint.tres"]) expect(readFileSync(join(project, file), "utf8")).toBe(FILES[file]);
    expect(["ran", "unsaved"].filter((name) => existsSync(join(project, name)))).toEqual([]);
    expect(readdirSync(join(project, ".godot/godot_mcp")).filter((name) => name.startsWith("snapshot"))).toEqual([]);
  });

  if (kind === "rendering")
    test("the person's own 2D view is what they see", async () => {
      await call("unsaved.open", { path: "res://flat.tscn", screen: "2D" });
      const view = await shoot(screenshotViewport, { labels: true });
      const { x } = view.data.labels.find(({ name }) => name === "Disc");
      expect(find(view, "blue").x).toBeCloseTo(x / view.png.width, 1);
      expect(find(view, "green").share).toBe(0);
    });
});
