import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { Fault } from "../../rql/fault.ts";
import {
  installFolders,
  removeFolders,
  type FolderChange,
  type FolderSource,
  type ForceOption,
} from "../installer/folder.ts";
import { readFiles, readManifest } from "../installer/manifest.ts";
import { locate, withSource } from "../installer/source.ts";
import { packagePath } from "../package.ts";
import { ADDON_FOLDER, EXTENSIONS_FOLDER, PLUGIN_CONFIG } from "../project/places.ts";
import {
  disablePlugin,
  enablePlugin,
  readProjectFile,
  writeProjectFile,
  type Addition,
} from "../project/project-file.ts";
import type { TransferOptions } from "../system/download.ts";

export interface InstallPluginOptions extends ForceOption, TransferOptions {
  /** A folder, a zip file or a zip's URL that holds the addon. The default is the one in this package. */
  source?: string;
}

export interface PluginChange extends FolderChange {
  /** Whether project.godot was changed. */
  projectChanged: boolean;
}

/** Reads the addon from a copy of it, a project that has it, or a checkout of this package. */
export async function addonSource(root: string = packagePath()): Promise<FolderSource> {
  const folder = locate(root, [ADDON_FOLDER, "addon", "."], "plugin.cfg");
  const files = folder === undefined ? undefined : await readFiles(folder);
  const version = /^version="(.*)"/m.exec(files?.get("plugin.cfg")?.toString() ?? "")?.[1];
  if (version && files?.has("link/host.gd")) return { folder: ADDON_FOLDER, files, version };
  const hint = `Name a folder or zip that holds ${ADDON_FOLDER}, or that folder itself.`;
  throw new Fault({ code: "invalid-source", message: "The source does not hold this addon.", hint });
}

export function requireAddon(project: string): void {
  if (existsSync(join(project, ADDON_FOLDER))) return;
  throw new Fault({ code: "no-addon", message: `${project} has no addon.`, hint: "Run `godot-cli install-plugin`." });
}

/** Copies the addon into a project and enables it. Safe to repeat. */
export async function installPlugin(project: string, options: InstallPluginOptions = {}): Promise<PluginChange> {
  const { text, added } = enablePlugin(await readProjectFile(project), PLUGIN_CONFIG);
  const addon = await (options.source ? withSource(options.source, options, addonSource) : addonSource());
  const [change] = await installFolders(project, [{ ...addon, notes: added && { added } }], options);
  if (added) await writeProjectFile(project, text);
  return { ...change!, projectChanged: added !== undefined };
}

/** Disables the addon and deletes it with its bundled extensions, which leaves the project as it was before `installPlugin`. */
export async function removePlugin(project: string, options: ForceOption = {}): Promise<PluginChange> {
  const before = await readProjectFile(project);
  const added = (await readManifest(join(project, ADDON_FOLDER)))?.notes?.added as Addition | undefined;
  const after = disablePlugin(before, PLUGIN_CONFIG, added);
  const [change] = await removeFolders(project, [ADDON_FOLDER, ...(await bundledExtensionFolders(project))], options);
  if (after !== before) await writeProjectFile(project, after);
  return { ...change!, projectChanged: after !== before };
}

/** The extensions that were installed from this package, as opposed to the project's own. */
async function bundledExtensionFolders(project: string): Promise<string[]> {
  const folders: string[] = [];
  for (const id of await readdir(join(project, EXTENSIONS_FOLDER)).catch(() => [])) {
    const manifest = await readManifest(join(project, EXTENSIONS_FOLDER, id));
    if (manifest && !manifest.notes?.origin) folders.push(`${EXTENSIONS_FOLDER}/${id}`);
  }
  return folders;
}
