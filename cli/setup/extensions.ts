import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { bundledExtensions, descriptionOf } from "../../relay/queries/extensions.ts";
import type { ModuleInfo } from "../../rql/catalog.ts";
import { Fault } from "../../rql/fault.ts";
import { didYouMean } from "../../rql/names.ts";
import { callAt } from "../connection/client.ts";
import { findEndpoint } from "../connection/endpoint.ts";
import {
  assertInside,
  type FolderChange,
  type FolderSource,
  type ForceOption,
  installFolders,
  removeFolders,
  writeFiles,
} from "../installer/folder.ts";
import { readFiles } from "../installer/manifest.ts";
import { locate, withSource } from "../installer/source.ts";
import { EXTENSIONS_FOLDER } from "../project/places.ts";
import type { TransferOptions } from "../system/download.ts";
import { requireAddon } from "./plugin.ts";
import { scaffold } from "./scaffold.ts";
import { extensionSource } from "./update.ts";

export interface ExtensionState {
  id: string;
  description: string;
  /** Whether it comes with godot-cli. */
  bundled: boolean;
  installed: boolean;
  /** Why the running editor leaves it out. */
  problem?: string;
}

export interface ExtensionChange extends FolderChange {
  id: string;
  /** Why the running editor leaves it out. */
  problem?: string;
}

const ID = /^[a-z][a-z\d_-]*$/;
const bundledIds = bundledExtensions.map(({ id }) => id);

/** The bundled extensions, and any others that the project has. */
export async function listExtensions(project?: string): Promise<ExtensionState[]> {
  const installed = project ? await installedIds(project) : [];
  const problems = project ? await reload(project) : new Map<string, string>();
  const describe = async (id: string): Promise<string> =>
    installed.includes(id)
      ? descriptionOf(await readFile(join(project!, EXTENSIONS_FOLDER, id, "module.gd"), "utf8"))
      : bundledExtensions.find((each) => each.id === id)!.description;
  return Promise.all(
    [...new Set([...bundledIds, ...installed])].map(async (id) => ({
      id,
      description: await describe(id),
      bundled: bundledIds.includes(id),
      installed: installed.includes(id),
      problem: problems.get(id),
    })),
  );
}

/** Installs a bundled extension by its id, or another from a folder, a zip or a zip's URL. Safe to repeat. */
export async function installExtension(
  project: string,
  source: string,
  options: ForceOption & TransferOptions = {},
): Promise<ExtensionChange> {
  requireAddon(project);
  if (!bundledIds.includes(source) && /^[\w-]+$/.test(source) && !existsSync(source)) throw unknown(source, bundledIds);
  const folder = bundledIds.includes(source)
    ? { ...(await extensionSource(source)), notes: {} }
    : await withSource(source, options, (root) => foreignSource(root, source));
  const [change] = await installFolders(project, [folder], options);
  return loaded(project, change!);
}

/** Deletes an extension. One that the user wrote or edited goes only with `force`, which copies it aside. */
export async function removeExtension(
  project: string,
  id: string,
  options: ForceOption = {},
): Promise<ExtensionChange> {
  const installed = await installedIds(project);
  if (!installed.includes(id) && !bundledIds.includes(id)) throw unknown(id, installed);
  const [change] = await removeFolders(project, [`${EXTENSIONS_FOLDER}/${id}`], options);
  return loaded(project, change!);
}

/** Starts an extension of the project's own: a small working module and its guide. */
export async function createExtension(project: string, id: string): Promise<ExtensionChange> {
  requireAddon(project);
  requireId(id, "Choose another name.");
  const folder = `${EXTENSIONS_FOLDER}/${id}`;
  if (bundledIds.includes(id) || existsSync(join(project, folder)))
    throw new Fault({ code: "usage", message: `There is already an extension "${id}".`, hint: "Choose another name." });
  assertInside(project, join(project, folder));
  await writeFiles(join(project, folder), Object.entries(scaffold(id)));
  return loaded(project, { folder, status: "installed", kept: [] });
}

async function foreignSource(root: string, source: string): Promise<FolderSource> {
  const nested = locate(root, ["."], EXTENSIONS_FOLDER);
  const inner = nested ? await installedIds(nested) : [];
  const folder = inner.length === 1 ? join(nested!, EXTENSIONS_FOLDER, inner[0]!) : locate(root, ["."], "module.gd");
  if (!folder) {
    const hint = "Name a folder or zip that holds one module.gd. `install-extension <name> --new` starts one.";
    throw new Fault({ code: "invalid-source", message: "The source does not hold an extension.", hint });
  }
  const named = existsSync(source) ? resolve(source) : new URL(source).pathname;
  const id = basename(folder === root ? named : folder)
    .replace(/\.zip$/i, "")
    .toLowerCase();
  requireId(id, "An extension is named after its folder or zip, so rename that.");
  const files = new Map([...(await readFiles(folder))].filter(([path]) => !path.startsWith(".git/")));
  return { folder: `${EXTENSIONS_FOLDER}/${id}`, files, version: "", notes: { origin: "custom" } };
}

async function installedIds(project: string): Promise<string[]> {
  const names = await readdir(join(project, EXTENSIONS_FOLDER)).catch(() => []);
  return names.filter((id) => !id.startsWith(".") && existsSync(join(project, EXTENSIONS_FOLDER, id, "module.gd")));
}

async function loaded(project: string, change: FolderChange): Promise<ExtensionChange> {
  const id = basename(change.folder);
  return { id, ...change, problem: (await reload(project)).get(id) };
}

/** The problems that the project's editor finds, if one is running. One that cannot be asked notices by itself. */
async function reload(project: string): Promise<Map<string, string>> {
  const endpoint = await findEndpoint({ path: project }).catch(() => undefined);
  const result = endpoint && (await callAt(endpoint, "extensions-reload", {}, { system: true }));
  const { extensions = [] } = (result?.data ?? {}) as { extensions?: ModuleInfo[] };
  return new Map(extensions.flatMap(({ name, problem }) => (problem ? [[name, problem] as const] : [])));
}

function requireId(id: string, remedy: string): void {
  if (ID.test(id)) return;
  const hint = `Use lower-case letters, digits, - and _, starting with a letter. ${remedy}`;
  throw new Fault({ code: "usage", message: `"${id}" cannot be an extension's name.`, hint });
}

function unknown(id: string, known: string[]): Fault {
  const hint = didYouMean(id, known) ?? "`godot-cli install-extension --list` lists them.";
  return new Fault({ code: "usage", message: `There is no extension "${id}".`, hint });
}
