import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Fault } from "../../rql/fault.ts";
import { download, unzip, type TransferOptions } from "../system/download.ts";
import { pathsOf, thisMachine, type Machine } from "../system/machine.ts";
import { findGodot, isSupportedVersion, OLDEST_GODOT, type Godot } from "./find.ts";
import { editorsIn, installsFolder, templatesFolder } from "./locations.ts";

export const DEFAULT_GODOT = "4.6.3";
const RELEASES = "https://github.com/godotengine/godot-builds/releases/download";
const SIZE_LIMIT = 8 * 2 ** 30;

export interface InstallGodotOptions extends TransferOptions {
  /** Such as `4.6.3` or `4.7-rc1`. */
  version?: string;
  dotnet?: boolean;
  /** Also install the export templates, where the editor looks for them. */
  templates?: boolean;
  /** A mirror of the official downloads: `<baseUrl>/4.6.3-stable/<file>`. */
  baseUrl?: string;
  machine?: Machine;
}

export interface InstalledGodot extends Godot {
  templates?: string;
  /** The archives that were not there yet. */
  downloaded: string[];
}

/** An official archive, and the folder that it is unpacked into. */
export interface Archive {
  file: string;
  folder: string;
}

const LINUX_ARCHES: Record<string, string> = { x64: "x86_64", ia32: "x86_32", arm64: "arm64", arm: "arm32" };
const WINDOWS_BUILDS: Record<string, string> = { x64: "win64", ia32: "win32", arm64: "windows_arm64" };

function buildName({ platform, arch }: Machine, dotnet: boolean): string {
  if (platform === "darwin") return "macos.universal";
  if (platform === "win32" && WINDOWS_BUILDS[arch]) return WINDOWS_BUILDS[arch] + (dotnet ? "" : ".exe");
  if (platform === "linux" && LINUX_ARCHES[arch]) return `linux${dotnet ? "_" : "."}${LINUX_ARCHES[arch]}`;
  const message = `Godot has no official build for ${platform} on ${arch}.`;
  throw new Fault({ code: "unsupported", message, hint: "Install it from your system's packages and set GODOT_BIN." });
}

/** The official names for a version on a machine. */
export function releaseOf(
  version: string,
  dotnet: boolean,
  machine: Machine,
): { tag: string; editor: Archive; templates: Archive } {
  const [, written, status = "stable"] =
    /^v?(\d+\.\d+(?:\.\d+)?)(?:[-.](stable|(?:dev|beta|rc)\d+))?$/.exec(version) ?? [];
  if (!written || !isSupportedVersion(written)) {
    const message = `"${version}" is not a Godot version from ${OLDEST_GODOT} on.`;
    throw new Fault({ code: "usage", message, hint: `Write it like ${DEFAULT_GODOT} or 4.7-rc1.` });
  }
  const number = written.replace(/^(\d+\.\d+)\.0$/, "$1");
  const tag = `${number}-${status}`;
  const stem = `Godot_v${tag}${dotnet ? "_mono" : ""}`;
  const paths = pathsOf(machine);
  return {
    tag,
    editor: {
      file: `${stem}_${buildName(machine, dotnet)}.zip`,
      folder: paths.join(installsFolder(machine), `${number}-${status}${dotnet ? "-dotnet" : ""}`),
    },
    templates: {
      file: `${stem}_export_templates.tpz`,
      folder: paths.join(templatesFolder(machine), `${number}.${status}${dotnet ? ".mono" : ""}`),
    },
  };
}

/** Downloads an official release into our own installs, where `findGodot` looks. What is there already is kept. */
export async function installGodot(options: InstallGodotOptions = {}): Promise<InstalledGodot> {
  const { version = DEFAULT_GODOT, dotnet = false, baseUrl = RELEASES, machine = thisMachine() } = options;
  const { tag, editor, templates } = releaseOf(version, dotnet, machine);
  const missing = [editor, ...(options.templates ? [templates] : [])].filter(({ folder }) => !existsSync(folder));
  for (const archive of missing) await fetchArchive(`${baseUrl.replace(/\/$/, "")}/${tag}`, archive, options);

  const [editorPath = editor.folder] = editorsIn(editor.folder);
  const godot = await findGodot({ editorPath, machine }).catch(() => {
    const message = `${editor.folder} holds no Godot that runs on this machine.`;
    throw new Fault({ code: "no-godot", message, hint: "Delete that folder and try again, or set GODOT_BIN." });
  });
  return {
    ...godot,
    templates: options.templates ? templates.folder : undefined,
    downloaded: missing.map(({ file }) => file),
  };
}

async function fetchArchive(release: string, { file, folder }: Archive, options: TransferOptions): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  // Beside its final place, so that one rename makes the whole install appear.
  const scratch = await mkdtemp(join(dirname(folder), ".download-"));
  try {
    const [sums, archive, unpacked] = [join(scratch, "sums"), join(scratch, "archive"), join(scratch, "unpacked")];
    await download(`${release}/SHA512-SUMS.txt`, sums, 2 ** 20, { signal: options.signal });
    const lines = (await readFile(sums, "utf8")).split("\n").map((line) => line.trim().split(/\s+\*?/));
    const expected = lines.find(([, name]) => name === file)?.[0];
    if (!expected) {
      throw new Fault({
        code: "download-failed",
        message: `The release has no ${file}.`,
        hint: "Try another version.",
      });
    }
    if ((await download(`${release}/${file}`, archive, SIZE_LIMIT, options)) !== expected) {
      const message = `${file} does not match its published SHA-512, so it was discarded.`;
      throw new Fault({ code: "checksum-mismatch", message, hint: "Try again, or from another network or mirror." });
    }
    options.progress?.({ message: `Unpacking ${file}` });
    await unzip(archive, unpacked, SIZE_LIMIT);
    await rename(file.endsWith(".tpz") ? join(unpacked, "templates") : unpacked, folder).catch((error) =>
      // Another install of the same release finished first.
      existsSync(folder) ? undefined : Promise.reject(error),
    );
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
