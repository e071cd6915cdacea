import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { plain } from "../../relay/text.ts";
import { Fault } from "../../rql/fault.ts";

/** The `res://` path of every file that Godot's own scan would see, sorted. */
export function projectFiles(project: string): string[] {
  const files: string[] = [];
  const visit = (folder: string, prefix: string, ancestors: string[]): void => {
    const entries = ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    if (folder !== project && entries.some(({ name }) => name === ".gdignore" || name === "project.godot")) return;
    for (const entry of entries) {
      // A name that is not UTF-8 is listed with a replacement character, and neither Node nor Godot can open it by that.
      if (entry.name.startsWith(".") || entry.name.includes("\uFFFD")) continue;
      const path = join(folder, entry.name);
      const kind = entry.isSymbolicLink() ? ifReadable(() => statSync(path)) : entry;
      if (kind?.isFile()) files.push(prefix + entry.name);
      if (!kind?.isDirectory()) continue;
      const real = realpathSync.native(path);
      if (!ancestors.includes(real)) visit(real, `${prefix}${entry.name}/`, [...ancestors, real]);
    }
  };
  visit(project, "res://", [project]);
  return files.sort();
}

/** Undefined for a file that has just gone, is another user's or is a link in a circle. One such must not stop a job. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "EACCES", "EPERM", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

/** A file's text to search, with plain line ends; empty if it cannot be read. */
export function projectText(project: string, file: string): string {
  return plain(ifReadable(() => readFileSync(diskPath(project, file), "utf8")) ?? "");
}

export function diskPath(project: string, path: string): string {
  return resolve(project, path.replace(/^res:\/\//, ""));
}

/** The `res://` form of a path on disk, or undefined if it lies outside the project. */
export function resPath(project: string, path: string): string | undefined {
  const inner = relative(project, path);
  return isAbsolute(inner) || inner.split(sep)[0] === ".." ? undefined : `res://${inner.replaceAll(sep, "/")}`;
}

/** The place on disk of a `res://` or project-relative path, which need not exist. It may not leave the project. */
export function confinedPath(project: string, path: string): string {
  const place = diskPath(project, path);
  if (!/^(?!res:)\w{2,}:\/\//.test(path) && resPath(project, withLinksResolved(place))) return place;
  throw new Fault({ code: "outside-project", message: `${path} is outside the project.`, hint: "Use a res:// path." });
}

function withLinksResolved(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync.native(path);
  return join(withLinksResolved(dirname(path)), basename(path));
}

export function isInAddons(path: string): boolean {
  return path.startsWith("res://addons/");
}
