import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathsOf, searchPath, thisMachine, userFolders, type Machine } from "../system/machine.ts";

/** Official downloads and package managers' names. Windows' `_console` wrappers are left out: they hide the real pid. */
const EDITOR_NAME =
  /^(godot4?([-_ ](mono|net|engine))?|godot_v4.*(32|64)|godot\.\w+\.opt\.tools\.\w+|org\.godotengine\.godot(sharp)?)(\.exe|\.app)?$/i;

/** Where `install-godot` puts editors, one folder each. */
export function installsFolder(machine: Machine = thisMachine()): string {
  return pathsOf(machine).join(userFolders(machine).data, "godot-cli", "editors");
}

/** Where an editor that is not self-contained looks for export templates, one folder for each release. */
export function templatesFolder(machine: Machine = thisMachine()): string {
  const { config, data } = userFolders(machine);
  const { platform } = machine;
  const name = platform === "linux" ? "godot" : "Godot";
  return pathsOf(machine).join(platform === "win32" ? config : data, name, "export_templates");
}

/** Where each system's installers, package managers and Steam put the editor. */
export function usualFolders(machine: Machine): string[] {
  const { platform, home, env } = machine;
  const { data } = userFolders(machine);
  const steam = "Steam/steamapps/common/Godot Engine";
  const folders = (...pairs: [string, string][]): string[] => pairs.map((pair) => pathsOf(machine).join(...pair));
  if (platform === "win32") {
    return folders(
      [env.ProgramFiles || "C:\\Program Files", "Godot"],
      [data, "Programs/Godot"],
      [data, "Microsoft/WinGet/Links"],
      [home, "scoop/apps/godot/current"],
      [home, "scoop/apps/godot-mono/current"],
      [env["ProgramFiles(x86)"] || "C:\\Program Files (x86)", steam],
    );
  }
  if (platform === "darwin") {
    return folders(["/", "Applications"], [home, "Applications"], ["/", "opt/homebrew/bin"], [data, steam]);
  }
  return folders(
    [home, ".local/bin"],
    ["/", "usr/local/bin"],
    ["/", "usr/bin"],
    ["/", "opt/godot"],
    [home, "Applications"],
    ["/", "snap/bin"],
    [data, "flatpak/exports/bin"],
    ["/", "var/lib/flatpak/exports/bin"],
    [data, steam],
  );
}

/** A macOS application is a folder; its program is inside. */
export function executableOf(path: string): string {
  return /\.app\/?$/.test(path) ? join(path, "Contents", "MacOS", "Godot") : path;
}

/** Entries of a folder, highest version first. A folder that cannot be read holds no editor. */
function entries(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => /godot|^\d/i.test(name))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The programs in a folder that are named like an editor. The .NET downloads unpack into a subfolder of that name. */
export function editorsIn(folder: string): string[] {
  return entries(folder)
    .filter((path) => EDITOR_NAME.test(basename(path)))
    .map(executableOf)
    .flatMap((path) => {
      const found = statSync(path, { throwIfNoEntry: false });
      if (found?.isFile()) return [path];
      return found && /^godot_v/i.test(basename(path)) ? editorsIn(path) : [];
    });
}

/** Editors on `PATH`, then our own installs, then the usual folders. Lazy, since the first is usually the answer. */
export function* installedEditors(machine: Machine): Generator<string> {
  for (const folder of searchPath(machine)) yield* editorsIn(folder);
  for (const folder of entries(installsFolder(machine))) yield* editorsIn(folder);
  for (const folder of usualFolders(machine)) yield* editorsIn(folder);
}
