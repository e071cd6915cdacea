import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { version } from "../../relay/version.ts";
import { installFolders, type FolderChange, type FolderSource, type ForceOption } from "../installer/folder.ts";
import { readFiles, readManifest } from "../installer/manifest.ts";
import { packagePath } from "../package.ts";
import { EXTENSIONS_FOLDER } from "../project/places.ts";
import { addonSource, requireAddon } from "./plugin.ts";

/** One of this package's extensions, ready for `installFolders`. */
export async function extensionSource(id: string): Promise<FolderSource> {
  return { folder: `${EXTENSIONS_FOLDER}/${id}`, files: await readFiles(packagePath("extensions", id)), version };
}

/** This package's copy of the addon, and of each of its extensions that the project has. */
export async function currentSources(project: string): Promise<FolderSource[]> {
  const entries = await readdir(packagePath("extensions"), { withFileTypes: true }).catch(() => []);
  const sources = [await addonSource()];
  for (const { name } of entries.filter((entry) => entry.isDirectory())) {
    const folder = join(project, EXTENSIONS_FOLDER, name);
    // One that was installed from elsewhere under a bundled extension's name is not ours to replace.
    if (existsSync(folder) && !(await readManifest(folder))?.notes?.origin) sources.push(await extensionSource(name));
  }
  return sources;
}

/** Brings the addon and the bundled extensions in a project to this package's version, all of them or none. */
export async function updateProject(project: string, options: ForceOption = {}): Promise<FolderChange[]> {
  requireAddon(project);
  return installFolders(project, await currentSources(project), options);
}
