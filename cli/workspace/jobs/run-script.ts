import { readFile } from "node:fs/promises";
import { type Diagnostic, isError } from "../../../relay/reports/diagnostic.ts";
import { Fault } from "../../../rql/fault.ts";
import { usesDotnet } from "../../godot/find.ts";
import { GodotLog } from "../../godot/log.ts";
import { godotFor, type Job, requireDotnetEditor, startGodot, withDeadline, withScratch } from "../../godot/run.ts";
import type { Stream } from "../../system/process.ts";
import { requireBuild } from "./build.ts";
import { importProject } from "./import.ts";

export interface RunScriptOptions {
  /** The script's place on disk. */
  script: string;
  /** What `OS.get_cmdline_user_args()` returns. */
  args?: string[];
  timeoutMs?: number;
  /** Gets what the script prints, as it does. */
  onOutput?: (line: string, stream: Stream) => void;
}

export interface RunScriptReport {
  passed: boolean;
  /** Null if the script was stopped, or crashed. */
  exitCode: number | null;
  output: string[];
  diagnostics: Diagnostic[];
}

/** A script error aborts its function, often before `quit()`. A run that then stays silent this long is over. */
const SILENCE_AFTER_ERROR_MS = 3000;
const KEPT_LINES = 10_000;

/** Runs a `SceneTree` or `MainLoop` script headless, with the project's autoloads. Any logged error fails it. */
export async function runScript(job: Job, options: RunScriptOptions): Promise<RunScriptReport> {
  const { script, args = [], timeoutMs, onOutput } = options;
  await requireMainLoop(script);
  return withDeadline(job, timeoutMs, async (job) => {
    await requireDotnetEditor(job, "Running a script");
    await prepareToRun(job);
    job.progress?.({ message: `Running ${script}` });
    return withScratch(job.project, async (scratch) => {
      const log = new GodotLog();
      const output: string[] = [];
      let silence: NodeJS.Timeout | undefined;
      const onLine = (line: string, stream: Stream): void => {
        if (line.startsWith("SCRIPT ERROR:")) silence ??= setTimeout(() => void godot.stop(), SILENCE_AFTER_ERROR_MS);
        if (stream === "stderr" && log.push(line)) return;
        silence?.refresh();
        if (output.push(line) > 2 * KEPT_LINES) output.splice(0, KEPT_LINES);
        onOutput?.(line, stream);
      };
      const godot = await startGodot(job, scratch, ["--headless", "-s", script, "--", ...args], { onLine });
      const { code } = await godot.exited.finally(() => clearTimeout(silence));
      const diagnostics = log.diagnostics();
      const passed = code === 0 && !diagnostics.some(isError);
      return { passed, exitCode: code, output: output.slice(-KEPT_LINES), diagnostics };
    });
  });
}

/** Builds and imports, as the editor does before it plays. */
export async function prepareToRun(job: Job): Promise<void> {
  if ((await usesDotnet(job.project)) && (await godotFor(job)).dotnet) await requireBuild(job);
  await importProject(job, { trustsEditor: true });
}

/** Godot answers any other script with a message box, which nobody may be there to close. */
async function requireMainLoop(script: string): Promise<void> {
  const source = await readFile(script, "utf8");
  const base = /^(?:[^#\n]*\s)?extends\s+(\S+)/m.exec(source)?.[1] ?? "RefCounted";
  if (!script.endsWith(".gd") || !/^(Node(2D|3D)?|Control|RefCounted|Resource|Object|EditorScript)$/.test(base)) return;
  throw new Fault({
    code: "not-runnable",
    message: `${script} extends ${base}, and Godot runs only a SceneTree or a MainLoop.`,
    hint: "Write `extends SceneTree`, do the work in _initialize() and end with quit(); or use `godot-cli exec`.",
  });
}
