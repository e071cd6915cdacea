import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Job, requireDotnetEditor } from "../../godot/run.ts";
import { packagePath } from "../../package.ts";
import { projectFiles } from "../../project/files.ts";
import { ADDON_FOLDER } from "../../project/places.ts";
import { projectSetting } from "../../project/project-file.ts";

interface Run {
  /** The text of project.godot. */
  settings: string;
  scene: string;
  scratch: string;
  /** Whether the game must not see `-s`. The runtime then starts after the autoloads are made. */
  unseen: boolean;
  warnings: string[];
}

/** The arguments that make Godot play the scene with the runtime beside it. */
export async function entrance(job: Job, { settings, scene, scratch, unseen, warnings }: Run): Promise<string[]> {
  const { project } = job;
  let loop = projectSetting(settings, "application", "run/main_loop_type") || "SceneTree";
  const isCSharp = loop !== "SceneTree" && projectFiles(project).some((file) => file.endsWith(`/${loop}.cs`));
  if (isCSharp) await requireDotnetEditor(job, `The main loop ${loop}`);
  if (unseen) return ["--scene", runtimeFile(project, "entry.tscn")];
  if (isCSharp || !/^\p{ID_Continue}+$/u.test(loop)) {
    warnings.push("GDScript cannot extend the project's own main loop, so it is not used in this run.");
    loop = "SceneTree";
  }
  const script = loop === "SceneTree" ? runtimeFile(project, "main.gd") : await extendLoop(project, loop, scratch);
  return ["-s", script, "--scene", scene];
}

/** Writes a main loop that adds the runtime to the project's own. */
async function extendLoop(project: string, own: string, scratch: string): Promise<string> {
  const script = join(scratch, "main_loop.gd");
  const lines = [
    '@warning_ignore_start("unused_private_class_variable")',
    `extends ${own}`,
    `var _godot_mcp_boot: RefCounted = preload(${JSON.stringify(runtimeFile(project, "boot.gd"))}).new(self)`,
  ];
  await writeFile(script, lines.join("\n"));
  return script;
}

/** The project's copy of the addon, which its extensions extend; without one, ours. */
function runtimeFile(project: string, name: string): string {
  const installed = existsSync(join(project, ADDON_FOLDER, "game", name));
  return installed ? `res://${ADDON_FOLDER}/game/${name}` : packagePath("addon", "game", name);
}
