/** Where godot-cli and Godot keep their own files in a project. */
import { join } from "node:path";

export const ADDON_FOLDER = "addons/godot_mcp";
export const EXTENSIONS_FOLDER = "addons/godot_mcp_extensions";
export const PLUGIN_CONFIG = `res://${ADDON_FOLDER}/plugin.cfg`;

/** Where Godot lists the project's `class_name`s. */
export const CLASS_CACHE = ".godot/global_script_class_cache.cfg";
/** Each editor writes this once it has scanned the project. */
export const FILE_CACHE = ".godot/editor/filesystem_cache10";
export const UID_CACHE = ".godot/uid_cache.bin";

/** A file in the folder that the relay, the CLI and the addon share, which Godot neither scans nor exports. */
export function statePath(project: string, ...parts: string[]): string {
  return join(project, ".godot", "godot_mcp", ...parts);
}
