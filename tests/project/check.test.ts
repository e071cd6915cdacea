import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { githubAnnotations } from "../../cli/commands/shared/jobs.ts";
import { parseGodotLog } from "../../cli/godot/log.ts";
import { diagnose } from "../../cli/workspace/jobs/diagnose.ts";
import { bareProject, run, scene, start, SVG, uses, write } from "./support.ts";

const AUTOLOADS = '\n[autoload]\n\nScore="*res://score.gd"\nHud="*res://hud.tscn"\n';
const SOUND = {
  "score.gd": 'extends Node\nvar points := 0\nfunc _init():\n\tFileAccess.open("res://ran", FileAccess.WRITE)\n',
  "hud.gd": 'extends Node\nfunc title() -> String:\n\treturn ""\n',
  "hud.tscn": scene(uses("Script", "hud.gd"), '[node name="Hud" type="Node"]', 'script = ExtResource("1")'),
  "héros 1.gd":
    "class_name Hero\r\nextends Node\r\nstatic var start = Score.points\r\nfunc f():\r\n\tvar title := Hud.title()\r\n\tprint(title)\r\n",
  "icon.svg": SVG,
  "icon.tscn": scene(uses("Texture2D", "icon.svg"), '[node name="I" type="Sprite2D"]', 'texture = ExtResource("1")'),
  "ok.gdshader": "shader_type canvas_item;\nvoid fragment() { COLOR.r = 1.0; }\n",
  "ignored/.gdignore": "",
  "ignored/draft.gd": "not a script",
  "addons/other/unused.gd": "not a script",
};

function judgeIn(project) {
  const cleanups = new Set();
  onTestFinished(() => Promise.all([...cleanups].map((cleanup) => cleanup())));
  const onClose = (cleanup) => (cleanups.add(cleanup), () => cleanups.delete(cleanup));
  const workspace = { project, signal: new AbortController().signal, progress() {}, onClose };
  return async (...files) => (await diagnose(workspace, files)).diagnostics;
}

describe("a sound project", () => {
  let project, first;
  beforeAll(async () => {
    project = bareProject(SOUND, AUTOLOADS);
    first = await Promise.all([run(project, ["check", "--strict"]), run(project, ["import"])]);
  });

  test("passes from a fresh clone, with two commands at once, and no autoload runs", () => {
    expect(first[0]).toMatchObject({ exitCode: 0, data: { diagnostics: [], checked: { scripts: 3, scenes: 2 } } });
    expect(first[1]).toMatchObject({ exitCode: 0, data: { assets: 1 } });
    expect(existsSync(join(project, "ran"))).toBe(false);
    expect(readdirSync(join(project, ".godot/godot_mcp"))).toEqual(["import.json"]);
  });

  test("a warning fails only a strict check, and a script's body needs no new import", async () => {
    write(project, { "hud.gd": `${SOUND["hud.gd"]}func g():\n\tvar unused = 1\n` });
    onTestFinished(() => write(project, SOUND));
    expect((await run(project, ["import"])).data.ran).toBe(false);
    expect((await run(project, ["check"])).exitCode).toBe(0);
    const { stdout, exitCode } = await start(project, ["check", "--strict", "--format", "github"], {
      GITHUB_WORKSPACE: project,
    });
    expect(stdout).toMatch(/^::warning file=hud.gd,line=5,title=UNUSED_VARIABLE::The local variable "unused"/);
    expect(exitCode).toBe(6);
  });

  test("a new class is known at once, and the person's editor session is left alone", async () => {
    const layout = '[EditorNode]\n\nopen_scenes=PackedStringArray("res://icon.tscn")\n';
    write(project, {
      "foe.gd": "class_name Foe\n",
      "use.gd": "var foe: Foe\n",
      ".godot/editor/editor_layout.cfg": layout,
    });
    const settings = readFileSync(join(project, "project.godot"), "utf8");
    expect((await run(project, ["check"])).data.diagnostics).toEqual([]);
    expect(readFileSync(join(project, ".godot/editor/editor_layout.cfg"), "utf8")).toBe(layout);
    expect(readFileSync(join(project, "project.godot"), "utf8")).toBe(settings);
  });

  test("--addons checks what the project does not use", async () => {
    const { data } = await run(project, ["check", "--addons"]);
    expect(data.diagnostics).toMatchObject([{ file: "res://addons/other/unused.gd", line: 1 }]);
  });

  test("unsaved texts are judged at their real path, each on a fresh Godot", async () => {
    const judge = judgeIn(project);
    const hero = (body) => ({ path: "res://héros 1.gd", content: `class_name Hero\nfunc f():\n\t${body}\n` });

    expect(await judge(hero("print(Score.points, Hero)"))).toEqual([]);
    expect(await judge(hero("nope()"))).toMatchObject([{ severity: "error", file: "res://héros 1.gd", line: 3 }]);
    expect(await judge(hero("print(1 / 2)"))).toMatchObject([{ severity: "warning", code: "INTEGER_DIVISION" }]);
    const shader = { path: "res://new.gdshader", content: "shader_type spatial;\nvoid fragment() { x; }" };
    expect(await judge(shader)).toMatchObject([{ file: "res://new.gdshader", line: 2 }]);
    write(project, { "use.gd": "var foe: Nobody\n" });
    expect(await judge({ path: "use.gd" })).toMatchObject([{ file: "res://use.gd", line: 1 }]);
    await expect(judge({ path: "res://../x.gd", content: "" })).rejects.toMatchObject({ code: "outside-project" });
    expect(readFileSync(join(project, "héros 1.gd"), "utf8")).toBe(SOUND["héros 1.gd"]);
    expect(existsSync(join(project, "new.gdshader"))).toBe(false);
  });
});

test("each kind of fault is named once, at its line", async () => {
  const project = bareProject(
    {
      ...SOUND,
      "broken.gd": "extends Node\nfunc f():\n\tnope()\n",
      "bad.gdshader": "shader_type spatial;\nvoid fragment() {\n ALBEDO = nope;\n}\n",
      "include.gdshader": 'shader_type spatial;\n#include "gone.gdshaderinc"\n',
      "bad.tres": '[gd_resource type="Shader" format=3]\n[resource]\ncode = "shader_type sky; void sky() { no; }"\n',
      "built.tscn": scene(
        '[sub_resource type="GDScript" id="s"]\nscript/source = "func f():\n\tvar unused = 1\n"',
        '[node name="A" type="Node"]\nmetadata/code = SubResource("s")',
      ),
      "junk.png": "not a picture",
      "missing.tscn": scene(
        uses("Texture2D", "gone.png"),
        '[node name="A" type="Sprite2D"]',
        'texture = ExtResource("1")',
      ),
      "outer.tscn": scene(uses("PackedScene", "missing.tscn"), '[node name="A" instance=ExtResource("1")]'),
      "cut.tscn": scene('[node name="A" type="Node2D"]', "position = Vector2(1,"),
      "wired.tscn": scene(
        uses("PackedScene", "hud.tscn"),
        '[node name="A" type="Node"]',
        '[node name="H" parent="." instance=ExtResource("1")]',
        '[node name="B" type="Button" parent="."]',
        '[node name="C" type="Nonesuch" parent="."]',
        '[connection signal="pressed" from="B" to="H" method="title"]',
        '[connection signal="pressed" from="B" to="H" method="_on_gone"]',
        '[connection signal="nonesuch" from="B" to="." method="queue_free"]',
        '[connection signal="pressed" from="B" to="Gone" method="free"]',
      ),
    },
    `run/main_scene="res://gone.tscn"\n${AUTOLOADS}`,
  );
  const { data, exitCode } = await run(project, ["check"]);
  const errors = data.diagnostics.filter(({ severity }) => severity === "error");
  expect(errors.map(({ file, line, code }) => [file.slice(6), line, code].filter(Boolean).join(" "))).toEqual([
    "junk.png import-failed",
    "bad.gdshader 3",
    "bad.tres 1",
    "broken.gd 3",
    "cut.tscn 4",
    "include.gdshader 2",
    "missing.tscn 2 missing-dependency",
    "project.godot 6 missing-dependency",
    "wired.tscn 6 unknown-class",
    "wired.tscn 8 missing-method",
    "wired.tscn 9 missing-signal",
    "wired.tscn 10 missing-node",
  ]);
  expect(data.diagnostics).toContainEqual(
    expect.objectContaining({ file: "res://built.tscn::s", code: "UNUSED_VARIABLE" }),
  );
  expect(exitCode).toBe(6);
  // Godot itself is silent about an asset that failed before.
  rmSync(join(project, ".godot/godot_mcp/import.json"));
  expect(await run(project, ["import"])).toMatchObject({ exitCode: 6, errors: [{ code: "import-failed" }] });
});

test("Godot's log gives places, stacks and whole messages, without its noise", () => {
  const log = [
    "ERROR: two",
    "lines",
    "   at: push_error (core/variant/variant_utility.cpp:1024)",
    "   GDScript backtrace (most recent call first):",
    "       [0] inner (res://a (1).gd:7)",
    "       [1] _init (res://b.gd:3)",
    "printed by the game",
    "ERROR: res://c.tscn:4 - Parse Error: Expected ')'.",
    "   at: _parse_node_tag (scene/resources/resource_format_text.cpp:291)",
    "WARNING: ObjectDB instances leaked at exit (run with --verbose for details).",
  ];
  const stack = ["inner (res://a (1).gd:7)", "_init (res://b.gd:3)"];
  expect(parseGodotLog(log.join("\r\n"))).toEqual([
    { severity: "error", message: "two\nlines", file: "res://a (1).gd", line: 7, stack },
    { severity: "error", message: "Parse Error: Expected ')'.", file: "res://c.tscn", line: 4 },
  ]);
});

test("no message can break out of its GitHub annotation", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a%:,\r\n=0A".split("")) });
  const survives = fc.property(text, text, (message, code) => {
    const [line] = githubAnnotations(
      "/game",
      "/",
    )([{ severity: "error", file: "res://a.gd", message, code: `x${code}` }]);
    const [, title, body] = /^::error file=game\/a.gd,title=([^:,\r\n]*)::([^\r\n]*)$/.exec(line);
    expect([title, body].map(decodeURIComponent)).toEqual([`x${code}`, message]);
  });
  fc.assert(survives, { seed: 1 });
});

test("what plays without an error passes: an autoload by id, scripts in a circle, a renamed node, odd files", async () => {
  const project = bareProject(
    {
      "world.gd": 'extends Node\nclass Item:\n\tvar n := 1\nvar card := preload("res://card.tscn")\n',
      "world.gd.uid": "uid://bworldworld1\n",
      "card.tscn": scene(uses("Script", "card.gd"), '[node name="C" type="Node"]', 'script = ExtResource("1")'),
      "card.gd":
        "extends Node\nvar item: World.Item\nvar heir: Heir\nfunc f():\n\tprint(Heir.new().x, World.Item.new())\n",
      "base.gd": "class_name Base\nextends RefCounted\nfunc make():\n\treturn World.card.instantiate()\n",
      "heir.gd": "class_name Heir\nextends Base\nvar x := 1\n",
      "inner.tscn": scene('[node name="I" type="Node"]', '[node name="New" type="Timer" parent="." unique_id=2]'),
      "outer.tscn": scene(
        uses("PackedScene", "inner.tscn"),
        '[node name="O" type="Node"]',
        '[node name="I" parent="." unique_id=7 instance=ExtResource("1")]',
        '[node name="Kid" type="Node" parent="I/Old" parent_id_path=PackedInt32Array(7, 2)]',
        '[connection signal="timeout" from="I/Old" to="." method="queue_free" from_uid_path=PackedInt32Array(7, 2)]',
      ),
      "blur.gdshader":
        "shader_type canvas_item;\nvec4 at(sampler2D t, vec2 p) { return texture(t, p); }\nvoid fragment() { COLOR = at(TEXTURE, UV); }\n",
    },
    '\n[autoload]\n\nWorld="*uid://bworldworld1"\n',
  );
  symlinkSync("loop", join(project, "loop"));
  if (process.platform === "linux") writeFileSync(Buffer.concat([Buffer.from(`${project}/`), Buffer.of(0xe9)]), "");
  expect((await run(project, ["check"])).data.diagnostics).toEqual([]);
  expect(await judgeIn(project)({ path: "res://base.gd" })).toEqual([]);
});
