import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Progress } from "../../relay/peer.ts";
import { Fault } from "../../rql/fault.ts";
import { statePath } from "../project/places.ts";
import { type Exit, type ProcessOptions, type RunningProcess, startProcess } from "../system/process.ts";
import { findGodot, type Godot, usesDotnet } from "./find.ts";

/** What work on a project needs to know. A service passes its workspace; a command or a program makes its own. */
export interface Job {
  /** The project's canonical folder. */
  readonly project: string;
  /** The `--editor-path`, for `findGodot`. */
  readonly editorPath?: string;
  readonly signal?: AbortSignal;
  readonly progress?: (progress: Progress) => void;
}

export const DEFAULT_TIMEOUT_MS = 600_000;

/** The job, with a signal that also aborts when the time for all of its steps is up. */
export async function withDeadline<Result>(
  job: Job,
  timeoutMs: number = DEFAULT_TIMEOUT_MS,
  work: (job: Job) => Promise<Result>,
): Promise<Result> {
  const deadline = AbortSignal.timeout(timeoutMs);
  const { project, editorPath, signal } = job;
  let step = "";
  const progress: Job["progress"] = (update) => {
    step = update.message;
    job.progress?.(update);
  };
  try {
    return await work({
      project,
      editorPath,
      progress,
      signal: AbortSignal.any(signal ? [deadline, signal] : [deadline]),
    });
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Fault({
      code: "timeout",
      message: `Not finished after ${timeoutMs / 1000} s, so it was stopped.`,
      detail: step && `Last step: ${step}`,
      hint: "Look for an endless loop or a script that never calls quit(), or raise the timeout.",
    });
  }
}

/** The editor for this project: a .NET build, if it has C# and there is one. */
export async function godotFor({ project, editorPath }: Job): Promise<Godot> {
  return findGodot({ editorPath, dotnet: await usesDotnet(project) });
}

/** For work that would go wrong without the project's C#. `what` starts a sentence. */
export async function requireDotnetEditor(job: Job, what: string): Promise<void> {
  const godot = await godotFor(job);
  if (godot.dotnet || !(await usesDotnet(job.project))) return;
  throw needsDotnet(what, `this project uses C#. ${godot.path} is the standard build`);
}

export function needsDotnet(what: string, cause: string): Fault {
  return new Fault({
    code: "needs-dotnet",
    message: `${what} needs the .NET build of Godot, since ${cause}.`,
    hint: "Run `godot-cli install-godot --dotnet`, or point GODOT_BIN at a .NET editor.",
  });
}

export async function makeScratch(project: string): Promise<string> {
  await mkdir(statePath(project), { recursive: true, mode: 0o700 });
  return mkdtemp(statePath(project, "run-"));
}

export async function withScratch<Result>(project: string, work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await makeScratch(project);
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Port 0 leaves the language server's and the debug adapter's usual ports to the person's editor. */
export const SECOND_EDITOR_ARGS = ["--lsp-port", "0", "--dap-port", "0"];

/**
 * Starts Godot on the project as a bystander: the addon stays off, and the log goes to `godot.log` in `scratch`
 * instead of pushing the game's own logs out of their rotation.
 */
export async function startGodot(
  job: Job,
  scratch: string,
  args: string[],
  options: ProcessOptions = {},
): Promise<RunningProcess> {
  const { path } = await godotFor(job);
  const common = ["--no-header", "--path", job.project, "--log-file", join(scratch, "godot.log")];
  const env = { GODOT_MCP_DISABLED: "1", ...options.env };
  return startProcess(path, [...common, ...args], { signal: job.signal, ...options, env });
}

export function crashed(doing: string, { code, signal, tail }: Exit): Fault {
  return new Fault({
    code: "godot-crashed",
    message: `Godot ended with ${signal ?? `exit code ${code}`} while ${doing}.`,
    detail: tail,
  });
}
