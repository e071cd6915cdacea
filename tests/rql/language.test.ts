import { expect, testIn } from "../support/fixtures.ts";
import { answer, level, results } from "./support.ts";

const test = testIn({ files: level });

const examples: Record<string, [string, unknown][]> = {
  stages: [
    ["nodes | count", 12],
    ['nodes | where class == "OmniLight3D" | select name props["light_energy"]', [["Lamp", 0.1]]],
    [
      "nodes | where $ is Light3D | select n=name, light_energy * 2 as double",
      [
        ["Lamp", 0.2],
        ["Spot", 5],
      ],
    ],
    ["nodes | sort light_energy desc, name | first 3 | get name", ["Spot", "Lamp", "Bar"]],
    ["nodes | sort light_energy | first 3 | get name", ["Lamp", "Spot", "Main"]],
    ["nodes | skip 1 | limit 2 | get path", ["Lights", "Lights/Lamp"]],
    ["nodes | first", "."],
    ["nodes | first 0", []],
    ['nodes | where name == "Nobody" | first', null],
    ["nodes | get groups", ["enemies", "enemies"]],
    ["nodes | get speed", [2, 5]],
    ["root | get name", "Main"],
    ["root | recurse children max-depth=1 include-self=false | count", 8],
    [
      'godot.find("Lamp") | recurse parent | select name $depth',
      [
        ["Lamp", 0],
        ["Lights", 1],
        ["Main", 2],
      ],
    ],
    ["root | recurse [parent, children[0]] | get name", ["Main", "Lights", "Lamp"]],
    ["nodes | get class | distinct | first 3", ["Node3D", "OmniLight3D", "SpotLight3D"]],
    ["nodes | distinct class | count", 6],
    [
      "nodes | group-by class | sort count desc | first 2",
      [
        ["Node3D", 5],
        ["MeshInstance3D", 3],
      ],
    ],
    [
      "nodes | where has(speed) | group-by class, fast=speed > 3",
      [
        ["Node3D", false, 1],
        ["Node3D", true, 1],
      ],
    ],
    ["nodes | where $ is Enemy | group-by class | select class items.sum(speed) items.speed.max", [["Node3D", 7, 5]]],
    ["nodes | sum speed", 7],
    ["nodes | avg speed", 3.5],
    ["nodes | min light_energy", 0.1],
    ["nodes | get speed | max", 5],
    ["nodes | where $ is Enemy | avg position", [1.5, 0, 2]],
    ['godot.find("Clock") | describe | where name == "wait_time"', [["wait_time", "float", "Timer"]]],
    ["nodes | select name position.y | sort position.y desc | first", [["Spot", 3]]],
    ["{a: 1, b: 2} | where value > 1", [["b", 2]]],
    ["[5, 6, 7] | select $ $index $count | skip 2", [[7, 2, 3]]],
    ["range(1000000) | where $ % 7 == 6 | first", 6],
  ],
  names: [
    ['godot.find("Spot") | select LightEnergy Position.Y', [[2.5, 3]]],
    ['let lamp = godot.find("Lights/Lamp"); let name = "x"; lamp | select name lamp.name', [["x", "Lamp"]]],
    ["nodes | where parent == root | count", 8],
    ['nodes | where children.any(name == $outer.name + "x" or light_energy > 1) | get name', ["Lights"]],
    ["nodes | where (children | where $ is Light3D | count) == 2 | get name", ["Lights"]],
    ["nodes | where $ is Enemy | get (range(1) | get speed + $)", [2, 5]],
    ["nodes | get layers | distinct", [1]],
    ['godot.find("Enemy2") | select $type $path', [["Enemy", "Enemy2"]]],
    ['ref(godot.find("Lamp") | get $ref).name', "Lamp"],
    ['godot.group("enemies").name', ["Enemy1", "Enemy2"]],
    ['NODES | WHERE Name = "Lamp" AND NOT visible = false | COUNT # a "comment', 1],
    ["let a = 5; let b = 3; a-b", 2],
    ['let box = {$type: "BoxMesh", size: [1, 2, 3]}; [box.size.y, box == box, box is Mesh]', [2, true, true]],
    ['godot.find(^"Lights/Lamp").name == &"Lamp"', true],
  ],
  "absent values": [
    ["nodes | where light_energy > 1 | get name", ["Spot"]],
    ["nodes | where not (light_energy > 1) | get name", ["Lamp"]],
    ["nodes | where light_energy != 2.5 | get name", ["Lamp"]],
    ["nodes | where light_energy > 1 or speed > 3 | get name", ["Spot", "Enemy2"]],
    ["nodes | where material_override is not null | get name", ["Wall"]],
    ["nodes | where has(mesh) and material_override == null | count", 2],
    ["nodes | first 3 | select coalesce(light_energy, -1)", [-1, -1, 0.1]],
    ["nodes | where texture != null | count", 0],
    ['nodes | where name == "Nobody" | select speed', []],
  ],
  operators: [
    ["[7 / 2, 7 % 2, -7 + 2 * 3, (1 + 2) * 3, 2 - -1, 1e3, 0xff, 1_000]", [3.5, 1, -1, 9, 3, 1000, 255, 1000]],
    ["9007199254740993 + 2", "9007199254740995"],
    [
      '["Ab" contains "B", "Ab" starts-with "a", "Ab" ends-with "B", "Ab" matches "^a\\w$", "Ab" == "ab"]',
      [true, true, true, true, false],
    ],
    [
      '[1 in [1, 2], 3 not in [1, 2], "a" in {a: 1}, [1, 2] contains 2, "a" in ("a", "b")]',
      [true, true, true, true, true],
    ],
    ["[true && !false, false || true, 1 < 2 ? 10 : 20, if(false, 1 / 0, 2)]", [true, true, 10, 2]],
    ["Vector3(1, 2, 3) * 2 + [1, 1, 1]", [3, 5, 7]],
    ["[4, 2] - Vector2.ONE / 2", [3.5, 1.5]],
    ["Vector2i(3, 4) / 2", [1.5, 2]],
    ["Color.RED * 0.5", [0.5, 0, 0, 0.5]],
    ['"Cube" + 1 + " " + 0.1 * 3', "Cube1 0.3"],
    ["nodes | where light_energy == 0.1 and light_energy <= 0.1 and not (light_energy > 0.1) | get name", ["Lamp"]],
    ['nodes | where position == [0, 3, 0] and light_color == "#ff8800" | get name', ["Spot"]],
    ['nodes | where material_override == "res://red.tres" and process_mode == "Inherit" | get name', ["Wall"]],
    ["nodes | where $ is not Node3D | get name", ["Clock", "Bar"]],
    ["[KEY_SPACE, Node.PROCESS_MODE_ALWAYS, Enemy.Mood.ANGRY, round(PI, 2)]", [32, 3, 1, 3.14]],
  ],
  functions: [
    ["[pad(-7, 4), length(Vector2i(300000, 400000)), round(1.5, 400)]", ["-007", 500000, 1.5]],
    ["[round(rad(Vector3i(90, 0, 0)), 1).x > 1.5, len(round([Vector2(0.2, 1.7)]))]", [true, 1]],
    [
      '[len("abc"), len([1]), lower("A"), "a".upper(), trim(" a "), pad(7, 3), substring("hello", 1, 3)]',
      [3, 1, "a", "A", "a", "007", "ell"],
    ],
    [
      '[replace("a-b", "-", "+"), replace-regex("a12", "(\\d+)", "<$1>"), split("a,b", ",")[-1]]',
      ["a+b", "a<12>", "b"],
    ],
    [
      "[abs(-2), round(2.5), floor(-0.5), ceil(0.2), sqrt(9), pow(2, 3), min(3, 1), max([1, 4]), clamp(5, 0, 2)]",
      [2, 3, -1, 1, 3, 8, 1, 4, 2],
    ],
    [
      "[sin(pi()), cos(0), tan(0), deg(asin(1)), acos(1), deg(atan(1)), deg(atan2(1, 0)), rad(180) == PI]",
      [0, 1, 0, 90, 0, 45, 90, true],
    ],
    [
      "[append([1], 2), insert([1, 3], 1, 2), remove-at([1, 2, 3], -1), without([1, 2, 1], 1), range(5, 0, -2)]",
      [[1, 2], [1, 2, 3], [1, 2], [2], [5, 3, 1]],
    ],
    [
      'let p = godot.find("Enemy2").position; [p.length(), length(p), distance(p, [0, 0, 0]), dot(p, p), p.normalize(), lerp(0, 10, 0.25)]',
      [5, 5, 5, 25, [0.6, 0, 0.8], 2.5],
    ],
    [
      "let l = [3, 1, 2]; [l[-1], l.count, l.sum, l.avg, l.min, l.max, l.first, l.any($ > 2), l.all($ > 2), l.count($ < 3), l.first($ < 3)]",
      [2, 3, 6, 2, 1, 3, 3, true, false, 2, 1],
    ],
    ['let d = {a: 1, "b c": 2}; [d["b c"], d.a, d.keys(), d.values()]', [2, 1, ["a", "b c"], [1, 2]]],
    ['godot.find("Wall") | select get_aabb().size name.begins_with("W") IsInGroup("x")', [[[1, 1, 1], true, false]]],
  ],
};

for (const [subject, cases] of Object.entries(examples)) {
  test(subject, async ({ project }) => {
    for (const [query, expected] of cases)
      expect.soft(await answer(project, query).catch(String), query).toEqual(expected);
  });
}

test("a stage that is handed to its source gives what it would give alone", async ({ project }) => {
  const names = ["Main", "Lid", "lamp", "Enemy?", "*", ""].map((name) => `where name == "${name}"`);
  const slices = [...Array(14).keys()].map((count) => `first ${count}`);
  for (const stage of [...names, ...slices, 'where name == "Spot" and $ is Light3D'])
    expect
      .soft(await answer(project, `nodes | ${stage} | get path`), stage)
      .toEqual(await answer(project, `nodes | skip 0 | ${stage} | get path`));
});

test("random draws the same sequence in each request", async ({ project }) => {
  const draw = () => answer(project, "range(20) | get random(1, 6)");
  const numbers = await draw();
  expect(await draw()).toEqual(numbers);
  expect(new Set(numbers).size).toBeGreaterThan(2);
  expect(numbers.every((number) => Number.isInteger(number) && number >= 1 && number <= 6)).toBe(true);
});

test("text is a count, a header and rows, and a cut says how to get the rest", async ({ mcp }) => {
  expect(await mcp.query("nodes | where $ is Light3D | select name LightColor position speed")).toBe(
    "2 rows\nname|light_color|position|speed\nLamp|#ffffff|(0, 0, 0)|\nSpot|#ff8800|(0, 3, 0)|",
  );
  expect(await mcp.query('["a|b", "", "x\\ny"]')).toBe('3 rows\nvalue\n"a|b"\n""\n"x\\ny"');
  expect(await mcp.query("nodes | select name", { limit: 1 })).toMatch(/^1 of 12 rows\nname\nMain\n.*skip 1/);
  expect(await mcp.query("range(60)")).toMatch(/^50 of 60 rows\n/);
});

test("set converts by the declared type", async ({ project }) => {
  const cases: [string, string, string, unknown][] = [
    ["Enemy1", "position", '"(1, 2, 3)"', [1, 2, 3]],
    ["Enemy1", "position.y", "position.y + 4", 6],
    ["Enemy1", "mood", '"angry"', 1],
    ["Enemy1", "tags", 'append(tags, "a")', ["a"]],
    ["Enemy1", "loot", "{gold: 3}", { gold: 3 }],
    ["Enemy1", 'loot["gem"]', "1", 1],
    ["Enemy1", "target", '"Wall"', "Wall"],
    ["Enemy1", "big", "9223372036854775807", "9223372036854775807"],
    ["Enemy1", "process_mode", "PROCESS_MODE_ALWAYS", 3],
    ["Enemy1", "process_mode", '"When Paused"', 2],
    ["Enemy1", 'props["metadata/rank"]', "2", 2],
    ["Lamp", "light_color", '"#00ff00"', [0, 1, 0, 1]],
    ["Floor", "layers", "[1, 3]", 5],
    ["Floor", "skeleton", 'godot.find("Lamp")', "../Lights/Lamp"],
    ["Floor", "material_override", '"res://red.tres"', "res://red.tres"],
    ["Floor", "mesh", '{$type: "SphereMesh", radius: 2}', { $type: "SphereMesh", radius: 2 }],
    ["Floor", "mesh.radius", "3", 3],
  ];
  for (const [node, member, value, expected] of cases) {
    const query = `godot.find("${node}") | set ${member} = ${value} | select ${member}`;
    expect.soft(await results(project, query, {}, "rql-mutate").catch(String), query).toEqual([[expected]]);
  }
  const saved =
    'var enemy = load("res://main.tscn").instantiate().get_node("Enemy1")\nreturn [enemy.tags.is_typed(), enemy.loot, enemy.target.name]';
  expect(await project.inGodot(saved)).toEqual([true, { gold: 3, gem: 1 }, "Wall"]);
});

test("set computes every value before it writes any", async ({ project }) => {
  const swap = 'let e = godot.group("enemies"); e | set speed = e[1 - $index].speed | get speed';
  expect((await results(project, swap, { dry_run: true }, "rql-mutate")).at(-1)).toEqual([5, 2]);
});
