/** One scene's part of the trial: RQL's answers and edits, beside plain GDScript's and Godot's own save. */
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { results } from "../rql/support.ts";

const ROOT = "EditorInterface.get_edited_scene_root()";
const LIMITS = { max_targets: 100_000, timeout: 120 };

const ASKED = `nodes | select path class name groups $depth position visible script n=len(children)`;
const EXPECTED = `var root := ${ROOT}
var rows := []
for node in [root] + root.find_children("*"):
	var path := str(root.get_path_to(node))
	var depth := 0 if node == root else path.get_slice_count("/")
	var groups = node.get_groups().filter(func(group): return not group.begins_with("_"))
	var owned = node.get_children().filter(func(child): return child.owner != null)
	rows.append([path, node.get_class(), node.name, groups, depth, node.get("position"), node.get("visible"), node.get_script(), owned.size()])
rows`;

const UNDONE = [
  `let own = nodes | where $ == root or owner == root;
own | set editor_description = "edited";
own | where $ is Node2D or $ is Node3D | set visible = not visible;
own | where $ is Sprite2D or $ is MeshInstance3D | set position.x += 1;
own | first 3 | call AddToGroup("trial");
nodes | where $ != root and owner != root | first 1 | set editor_description = "inside an instance";
root | call AddChild("Timer", "TrialTimer")`,
  'root.children | first 2 | set name = name + "Renamed"',
  "root.children | first 2 | call Duplicate()",
  "root.children | first 2 | call Free()",
];

/**
 * Layout follows a change of children, and does not always return with them: a window grows to fit and never shrinks.
 * So a property that the same change and its reversal move in plain GDScript is not compared.
 */
const PLAIN_UNDONE = {
  [UNDONE[2]]: `var copies := ${ROOT}.get_children().filter(func(child): return child.owner).slice(0, 2).map(func(child):
	var copy = child.duplicate()
	child.add_sibling(copy)
	return copy)
await get_tree().process_frame
for copy in copies: copy.free()
await get_tree().process_frame`,
  [UNDONE[3]]: `var root := ${ROOT}
var places := root.get_children().filter(func(child): return child.owner).slice(0, 2).map(func(child):
	var owned = ([child] + child.find_children("*")).filter(func(node): return node.owner == root)
	return [child, child.get_index(), owned])
for place in places: root.remove_child(place[0])
await get_tree().process_frame
for place in places:
	root.add_child(place[0])
	root.move_child(place[0], place[1])
	for node in place[2]: node.owner = root
await get_tree().process_frame`,
};

const edit = (nodes) => `let own = ${nodes} | where owner == null or owner.owner == null;
own | set editor_description = "edited", process_priority += 1;
own | first 3 | call AddToGroup("trial")`;
const PLAIN_EDIT = `var root := ${ROOT}
var own := [root] + root.find_children("*").filter(func(node): return node.owner == root)
for node in own:
	node.editor_description = "edited"
	node.process_priority += 1
for node in own.slice(0, 3):
	node.add_to_group("trial", true)`;

const nameIn = (line) => line.split(" = ")[0];
/** The properties that have other values in the later text. */
function changed(earlier, later) {
  const lines = new Set(earlier.split("\n"));
  return later.split("\n").flatMap((line) => (lines.has(line) ? [] : nameIn(line)));
}

/** The product is right to refuse these, so they are counted and not failed. */
const REFUSALS = ["missing-dependency", "needs-dotnet", "permission-denied"];

/** Each difference fails the test. `nodes` is absent if the scene was refused whole. */
export async function tryScene(project, scene: string) {
  const refusals: { code: string; message: string }[] = [];
  const exec = async (code) => {
    const { errors, data } = await project.api("script-execute", { code, timeout: LIMITS.timeout });
    // A project's own tool scripts may log errors as the scene is saved.
    if (!code.includes("save_scene_as")) expect.soft(errors, `${scene}: ${code}`).toEqual([]);
    return data?.value;
  };
  const mutate = async (query) => {
    const { errors, data } = await project.api("rql-mutate", { query, ...LIMITS });
    for (const { code, message, detail = "" } of errors) {
      expect.soft(REFUSALS, `${scene}: ${query.slice(0, 60)}: ${message} ${detail}`).toContain(code);
      refusals.push({ code, message });
    }
    return errors.length > 0 ? undefined : data;
  };
  const saved = async () => {
    await exec(`EditorInterface.save_scene_as(${ROOT}.scene_file_path, false)`);
    return project.read(scene);
  };
  /** What the request leaves in the file, before it is undone. */
  const written = async (query) => {
    const data = await mutate(query);
    const text = data && project.read(scene);
    if (data?.files.length > 0) await mutate("editor | call Undo()");
    return text;
  };

  if (!(await mutate(`editor | call OpenScene(${JSON.stringify(scene)})`))) return { refusals };
  // An active tree animates its scene in the editor too, so no two looks at it would agree.
  await exec(`for tree in ${ROOT}.find_children("*", "AnimationTree"): tree.active = false`);
  const earlier = await exec(EXPECTED);
  const [asked] = await results(project, ASKED, { limit: 100_000, timeout: LIMITS.timeout });
  const later = await exec(EXPECTED);
  const atRest = (rows) => rows.filter((_, at) => isDeepStrictEqual(earlier[at], later[at]));
  expect.soft(atRest(asked), scene).toEqual(atRest(later));
  const props = await project.api("rql-query", { query: "nodes | distinct class | select props", timeout: 60 });
  expect.soft(props.errors[0]?.message ?? "", scene).toMatch(/^$|more than/);

  // Godot's first save brings the file to its own version's form.
  await saved();
  const first = await saved();
  let before = await saved();
  // Some nodes, such as physical bones, drift from one of Godot's saves to the next.
  const drifting = new Set(changed(first, before));
  const steady = (text) =>
    text
      .split("\n")
      .filter((line) => !drifting.has(nameIn(line)))
      .join("\n");
  for (const query of UNDONE) {
    await written(query);
    const after = await saved();
    if (steady(after) !== steady(before) && PLAIN_UNDONE[query]) {
      project.write({ [scene]: before });
      // Tool scripts may log errors as their nodes return, so only its end is checked.
      const { data } = await project.api("script-execute", { code: `${PLAIN_UNDONE[query]}\ntrue` });
      expect.soft(data?.value, `${scene}: ${PLAIN_UNDONE[query]}`).toBe(true);
      for (const name of changed(before, await saved())) drifting.add(name);
      project.write({ [scene]: after });
    }
    expect.soft(steady(after), `${scene} after undoing: ${query.slice(0, 60)}`).toBe(steady(before));
    before = after;
  }

  const inTab = await written(edit("nodes"));
  await exec(PLAIN_EDIT);
  const byGodot = await saved();
  if (inTab) expect.soft(steady(inTab), `${scene} edited in its tab`).toBe(steady(byGodot));
  await mutate('editor | call CloseScene("", true)');
  if (scene.endsWith(".tscn")) {
    project.write({ [scene]: before });
    const withoutTab = await written(edit(`godot.scenes(${JSON.stringify(scene)}) | get nodes`));
    if (withoutTab) expect.soft(steady(withoutTab), `${scene} edited without a tab`).toBe(steady(byGodot));
    expect.soft(project.read(scene), `${scene} after undoing an edit without a tab`).toBe(before);
  }
  return { nodes: asked.length as number, refusals };
}
