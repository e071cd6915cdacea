import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Fault } from "../../../rql/fault.ts";
import type { Godot } from "../../godot/find.ts";
import { templatesFolder } from "../../godot/locations.ts";
import { diskPath } from "../../project/files.ts";

/** A preset's string settings, its options included. */
export type Preset = Record<string, string | undefined>;

export async function findPreset(project: string, name: string): Promise<Preset> {
  const file = join(project, "export_presets.cfg");
  const presets: Record<string, Preset> = {};
  const parts = (existsSync(file) ? await readFile(file, "utf8") : "").split(
    /^\uFEFF?\[preset\.(\d+)(?:\.options)?\]/m,
  );
  for (let at = 1; at < parts.length; at += 2)
    for (const [, key, value] of parts[at + 1]!.matchAll(/^([\w/]+)\s*=\s*"((?:[^"\\]|\\.)*)"/gm))
      (presets[parts[at]!] ??= {})[key!] = value!.replace(/\\(.)/g, "$1");
  const all = Object.values(presets);
  const preset = all.find((candidate) => candidate.name === name);
  if (preset) return preset;
  const names = all.map((candidate) => `"${candidate.name}"`).join(", ");
  throw new Fault({
    code: "unknown-preset",
    message: `There is no export preset "${name}".`,
    hint: names ? `The presets are ${names}.` : "Add one under Project > Export, or with AddExportPreset in RQL.",
  });
}

export function noTemplates(detail: string): Fault {
  return new Fault({
    code: "no-templates",
    message: "The export templates for this preset are not installed.",
    detail,
    hint: "Install them with Editor > Manage Export Templates, or export a .pck, which needs none.",
  });
}

/** Fails at once where no template can be found. Which file of an installed set a preset needs is Godot's to say. */
export function requireTemplates(project: string, preset: Preset, godot: Godot, debug: boolean): void {
  const custom = preset[`custom_template/${debug ? "debug" : "release"}`];
  if (custom) {
    if (!existsSync(diskPath(project, custom))) throw noTemplates(`The custom template ${custom} does not exist.`);
    return;
  }
  // A Gradle build takes its template from the project.
  if (preset.platform === "Android" && existsSync(join(project, "android"))) return;
  // A sandboxed editor has folders of its own.
  if (/\/(flatpak|snap)\//.test(godot.path)) return;
  const folders = templateFolders(godot);
  if (!folders.some(existsSync)) throw noTemplates(`Expected them in ${folders[0]}`);
}

function templateFolders({ path, version }: Godot): string[] {
  const release = /^[\d.]+\.[a-z]+\d*(\.mono)?(\.double)?/.exec(version)?.[0] ?? version;
  // A self-contained editor, such as Steam's, keeps its data beside the executable, or beside the .app.
  const selfContained = [dirname(path), join(path, "../../../..")].map((folder) =>
    join(folder, "editor_data/export_templates"),
  );
  return [templatesFolder(), ...selfContained].map((folder) => join(folder, release));
}
