import { isInAddons, projectFiles, projectText } from "../../project/files.ts";

/** What addon/game/seeder.gd has to do for a project, and what it cannot. */
export interface Randomness {
  /** A script calls the global `randomize()`. */
  reseeds: boolean;
  /** A script uses a `RandomNumberGenerator`. */
  generators: boolean;
  /** Warnings about numbers that the seed does not decide. */
  leaks: string[];
}

export interface Survey extends Randomness {
  /** A script looks at the engine's own arguments. addon/editor/play.gd asks the same. */
  readsArguments: boolean;
}

/** What the project's own scripts do that bears on a run. */
export function surveyScripts(project: string): Survey {
  const found: Survey = { reseeds: false, generators: false, leaks: [], readsArguments: false };
  for (const file of projectFiles(project).filter((file) => file.endsWith(".gd") && !isInAddons(file))) {
    const source = projectText(project, file);
    found.readsArguments ||= source.includes("get_cmdline_args");
    found.generators ||= source.includes("RandomNumberGenerator");
    for (const { 1: dot, index } of source.matchAll(/^[^#\n]*?(\.?)\brandomize\(\)/gm)) {
      found.reseeds ||= !dot;
      const line = source.slice(0, index).split("\n").length;
      found.leaks.push(`${file}:${line} calls randomize(), so numbers drawn right after it differ from run to run.`);
    }
  }
  return found;
}
