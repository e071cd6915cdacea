import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, isError, uniqueDiagnostics } from "../../../relay/reports/diagnostic.ts";
import type { Diagnosis, ScriptSource } from "../../../relay/reports/methods.ts";
import { isCSharp } from "../../../relay/scripts/files.ts";
import { Fault } from "../../../rql/fault.ts";
import { usesDotnet } from "../../godot/find.ts";
import { splitPlace } from "../../godot/log.ts";
import { type Job, withDeadline } from "../../godot/run.ts";
import { confinedPath, isInAddons, projectFiles, resPath } from "../../project/files.ts";
import { CLASS_CACHE } from "../../project/places.ts";
import { type Helper, startHelper, WarmHelpers } from "../helper.ts";
import type { Workspace } from "../service.ts";
import { importProject } from "./import.ts";

export const SCRIPT = /\.(gd|gdshader)$/;

/** Errors that scripts which name each other can have in one order of loading, and not in the game's. */
const DEPENDS_ON_ORDER = /Could not resolve|Cyclic reference/;

const startChecker = (job: Job): Promise<Helper> =>
  startHelper(job, "check", ["--headless", "-d", "--ignore-error-breaks"]);

const spareCheckers = new WarmHelpers(startChecker, 120_000);

/** The project's own files. Script templates are not valid scripts until the editor fills them in. */
export function checkableFiles(project: string, addons = false): string[] {
  return projectFiles(project).filter(
    (file) => (addons || !isInAddons(file)) && !file.startsWith("res://script_templates/"),
  );
}

/** Loads files in a Godot of their own. With `settings`, the main scene and the autoloads must exist too. */
export async function loadFiles(job: Job, files: string[], { settings = false } = {}): Promise<Diagnostic[]> {
  const checker = await startChecker(job);
  try {
    return tidy(await checker.ask({ files, texts: {}, settings, asGame: settings }, job), files);
  } finally {
    await checker.stop();
  }
}

/** Like `loadFiles`, for a workspace that is asked again and again: the next call's Godot is started in advance. */
export async function diagnose(workspace: Workspace, sources?: ScriptSource[]): Promise<Diagnosis> {
  const { project } = workspace;
  const texts: Record<string, string> = {};
  const files =
    sources?.map(({ path, content }) => {
      const place = confinedPath(project, path);
      if (content === undefined && !existsSync(place))
        throw new Fault({ code: "not-found", message: `${path} does not exist.` });
      const file = resPath(project, place)!;
      if (content !== undefined) texts[file] = content;
      return file;
    }) ?? checkableFiles(project).filter((file) => SCRIPT.test(file));
  const csharp = !sources && (await usesDotnet(project)) ? checkableFiles(project).filter(isCSharp).length : 0;
  if (files.length === 0) return { checked: 0, diagnostics: [], csharp };
  if (!existsSync(join(project, CLASS_CACHE))) await importProject(workspace);
  const ask = (asGame: boolean): Promise<Diagnostic[]> =>
    withDeadline(workspace, (asGame ? 60_000 : 20_000) + 500 * files.length, (job) =>
      spareCheckers.ask<Diagnostic[]>({ files, texts, settings: false, asGame }, job, workspace, { once: true }),
    );
  let found = await ask(false);
  if (found.some(({ message }) => DEPENDS_ON_ORDER.test(message))) {
    const concerned = new Set([...files, ...found.filter(isError).map(({ file }) => file)]);
    found = (await ask(true)).filter(({ file }) => concerned.has(file));
  }
  return { checked: files.length, diagnostics: tidy(found, files), csharp };
}

/** What Godot adds after it has named the cause. */
const CONSEQUENCE =
  /^Failed to load script|^Failed loading resource|^Error loading resource|^Failed to compile depended scripts|^Shader compilation failed|^Condition |^Parameter |^\[ext_resource\] referenced non-existent/;

/** Keeps each cause once, drops its echoes, and leaves other files' warnings to those files. */
function tidy(found: Diagnostic[], files: string[]): Diagnostic[] {
  const asked = new Set(files);
  // A built-in script is named `scene::id`.
  const all = found.map(normalise).filter((entry) => isError(entry) || asked.has(entry.file!.split("::")[0]!));
  const causes = all.filter(({ message }) => !CONSEQUENCE.test(message));
  const kept = causes.some(isError) ? causes : all;
  return uniqueDiagnostics(kept).sort((a, b) => a.file!.localeCompare(b.file!) || (a.line ?? 0) - (b.line ?? 0));
}

/** Messages that describe the headless engine's insides instead of the mistake. */
const REWORDED: [RegExp, string][] = [
  [
    /^Tokenizer: Unknown character #35/,
    "Preprocessing failed: a directive is malformed, or an #include was not found.",
  ],
  [/^Shader type .* not supported in Dummy/, "Expected shader_type spatial, canvas_item, particles, sky or fog."],
];

function normalise({ severity, message, file, line, code }: Diagnostic): Diagnostic {
  const placed = splitPlace(message);
  const bare = (placed?.message ?? message).replace(/^(Parse|Compile) Error: /, "");
  const text = REWORDED.find(([pattern]) => pattern.test(bare))?.[1] ?? bare;
  const number = placed?.line ?? line ?? 0;
  return {
    severity,
    message: text,
    file: placed?.file ?? file,
    ...(number > 0 && { line: number }),
    ...(code && { code }),
  };
}
