/** Editors that have a project open without the addon: opened before it was installed, or in recovery mode. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Fault } from "../../rql/fault.ts";
import { ADDON_FOLDER, FILE_CACHE } from "../project/places.ts";
import { ageOf, findProcesses, type ProcessInfo } from "../system/pids.ts";

/** An editor that has only just started may need this long to load the addon. */
const LOADING_SECONDS = 45;
const EDITS = /\s(-e|--editor)(\s|$)|project\.godot(\s|$)/;
const ENDS_BY_ITSELF = /\s(--import|--export-\w+|--doctool|--quit|--quit-after|--script|-s)(\s|$)/;

export const RELOAD_HINT = "In that editor choose Project > Reload Current Project, or close it.";

/** Godot makes the project its working folder. Where the system does not tell that, the command line has to name it. */
export function editsProject({ command, folder }: ProcessInfo, project: string): boolean {
  const plain = (text: string): string => text.replaceAll('"', "").replaceAll("\\", "/");
  const line = plain(command);
  const rests = line.split(` ${plain(project)}`).slice(1);
  const isNamed = rests.some((rest) => /^(\/|\/project\.godot)?( -| res:|\s*$)/.test(rest));
  return (folder === project || isNamed) && EDITS.test(line) && !ENDS_BY_ITSELF.test(line);
}

/** The ids of the editors on the project that are not among `known`. */
export function strangers(project: string, known: { pid: number }[]): number[] {
  return findProcesses("godot")
    .filter((one) => editsProject(one, project) && !known.some(({ pid }) => pid === one.pid))
    .map(({ pid }) => pid);
}

/** Waits until no editor is a stranger, or throws: a second editor and the first would overwrite each other's saves. */
export async function refuseStrangers(project: string, known: () => { pid: number }[]): Promise<void> {
  for (; ; await delay(200)) {
    const [pid] = strangers(project, known());
    if (!pid) return;
    const sinceInstall = (Date.now() - statSync(join(project, ADDON_FOLDER, "plugin.cfg")).ctimeMs) / 1000;
    if (ageOf(pid) < Math.min(sinceInstall, LOADING_SECONDS)) continue;
    throw new Fault({
      code: "no-addon",
      message: `Godot (pid ${pid}) has the project open without the addon, so no second editor was started.`,
      hint: `${RELOAD_HINT} If it is still loading, try again.`,
    });
  }
}

/**
 * Makes a function that gives a stranger's id, and is cheap enough to ask before each call. It lists processes only
 * after some editor has scanned the project, which one with the addon does after it has announced itself.
 */
export function strangerWatch(project: string, known: () => { pid: number }[]): () => number | undefined {
  let scanned: number | undefined;
  let stranger: number | undefined;
  return () => {
    const latest = statSync(join(project, FILE_CACHE), { throwIfNoEntry: false })?.mtimeMs;
    if (stranger || latest !== scanned) [stranger] = strangers(project, known());
    scanned = latest;
    return stranger;
  };
}
