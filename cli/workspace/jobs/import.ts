import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Diagnostic } from "../../../relay/reports/diagnostic.ts";
import { presentEditors } from "../../godot/editor.ts";
import { parseGodotLog } from "../../godot/log.ts";
import { crashed, godotFor, type Job, SECOND_EDITOR_ARGS, startGodot, withScratch } from "../../godot/run.ts";
import { diskPath, ifReadable, projectFiles, projectText } from "../../project/files.ts";
import { CLASS_CACHE, statePath, UID_CACHE } from "../../project/places.ts";
import { withLock } from "../../system/lock.ts";

export interface ImportReport {
  /** False when nothing had changed since the last import, so Godot was not started. */
  ran: boolean;
  assets: number;
  diagnostics: Diagnostic[];
}

interface Stamp {
  format: 1;
  fingerprint: string;
  logged: Diagnostic[];
  /** The pid of the open editor that did the importing, whose log is unknown. */
  editor?: number;
}

const stampFile = (project: string): string => statePath(project, "import.json");

const readStamp = (project: string): Promise<Stamp | undefined> =>
  readFile(stampFile(project), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);

/**
 * While it starts, the editor loads autoloads, themes and plugins, on a fresh clone before their assets exist. What
 * is really wrong with those files is for `check` to say.
 */
const LOADING_ERROR =
  /\.godot\/imported\/|^Failed (loading resource|to (load|create|instantiate))|^Error loading|^Cannot open file|^Attempt to open script|^Resource file not found|^No loader found|^Unrecognized UID|^(Parse|Compile) Error|[Ss]hader|^Condition |^Parameter /;

/**
 * Brings `.godot` up to date: imported assets, class names and uids. With `trustsEditor`, an open editor's own
 * importing will do, and the report may lack its reasons.
 */
export async function importProject(job: Job, { force = false, trustsEditor = false } = {}): Promise<ImportReport> {
  const { project } = job;
  return withScratch(project, (scratch) =>
    withEditorLock(job, async () => {
      const stamp = await readStamp(project);
      const isCredible =
        !stamp?.editor || (trustsEditor && presentEditors(project).some(({ pid }) => pid === stamp.editor));
      const { version } = await godotFor(job);
      const before = survey(project, version);
      if (!force && isCredible && stamp?.format === 1 && stamp.fingerprint === before.whole)
        return judge(project, false, stamp.logged);

      job.progress?.({ message: "Importing" });
      const onLine = (line: string): void => reportEditorProgress(job, line);
      const godot = await startGodot(job, scratch, ["--headless", "--import", ...SECOND_EDITOR_ARGS], { onLine });
      const exit = await godot.exited;
      // Only the log file has errors and progress in one order. After the layout step the editor opens scenes.
      const [log = "", afterImport] = (await readFile(join(scratch, "godot.log"), "utf8").catch(() => "")).split(
        "loading_editor_layout",
      );
      if ((exit.code !== 0 && afterImport === undefined) || !existsSync(join(project, CLASS_CACHE)))
        throw crashed("importing", exit);
      const logged = parseGodotLog(log).filter(({ message }) => !LOADING_ERROR.test(message));
      const after = survey(project, version);
      const fresh: Stamp = { format: 1, fingerprint: after.sources === before.sources ? after.whole : "", logged };
      await writeFile(stampFile(project), JSON.stringify(fresh));
      return judge(project, true, logged);
    }),
  );
}

/** Notes that an open editor has imported the project as it now is, so that a run need not start another for that. */
export async function creditEditor(job: Job, editor: number): Promise<void> {
  const { project } = job;
  const { whole, isComplete } = survey(project, (await godotFor(job)).version);
  const earlier = await readStamp(project);
  if (!isComplete || !existsSync(join(project, UID_CACHE)) || (earlier?.fingerprint === whole && !earlier.editor))
    return;
  const stamp: Stamp = { format: 1, fingerprint: whole, logged: [], editor };
  await writeFile(stampFile(project), JSON.stringify(stamp));
}

/** Lets one of our own editor processes at a time write to the project's `.godot`. */
export function withEditorLock<Result>(job: Job, work: () => Promise<Result>): Promise<Result> {
  const onWait = (): void => job.progress?.({ message: "Waiting for another import or export" });
  return withLock(statePath(job.project, "import"), work, { waitMs: Infinity, signal: job.signal, onWait });
}

/** Passes on lines such as `[  42% ] reimport | icon.svg`. */
export function reportEditorProgress(job: Job, line: string): void {
  const [, percent, message] = /^\[\s*(\d+)% \] \S+ \| (.*)/.exec(stripVTControlCharacters(line)) ?? [];
  if (message) job.progress?.({ message, done: Number(percent), total: 100 });
}

/** Godot exits 0 after a failed import and is silent about it the next time, so the verdict comes from the files. */
function judge(project: string, ran: boolean, logged: Diagnostic[]): ImportReport {
  const assets = importedAssets(project, projectFiles(project));
  const failed = assets.filter(({ settings }) => /^valid=false/m.test(settings)).map(({ file }) => file);
  const mentions = (file: string) => (entry: Diagnostic) => entry.message.includes(file);
  const errors = failed.map((file): Diagnostic => {
    const reason = logged.find(mentions(file))?.message ?? "Godot could not import it.";
    return { severity: "error", code: "import-failed", file, message: reason };
  });
  const others = logged.filter((entry) => !failed.some((file) => mentions(file)(entry)));
  const warnings = others.map((entry): Diagnostic => ({ ...entry, severity: "warning" }));
  return { ran, assets: assets.length, diagnostics: [...errors, ...warnings] };
}

function importedAssets(project: string, files: string[]): { file: string; settings: string }[] {
  const present = new Set(files);
  return files
    .filter((file) => present.has(`${file}.import`))
    .map((file) => ({ file, settings: projectText(project, `${file}.import`) }));
}

/** Hashes what an import depends on: the person's files alone, and those together with what Godot made of them. */
function survey(project: string, version: string): { sources: string; whole: string; isComplete: boolean } {
  const [sources, made] = [createHash("sha1"), createHash("sha1").update(version)];
  const files = projectFiles(project);
  for (const file of files) {
    const hash = /\.(import|uid|translation)$|^res:\/\/project\.godot$/.test(file) ? made : sources;
    hash.update(`${file}\0${ifReadable(() => importedPart(diskPath(project, file)))}\0`);
  }
  const outputs = importedAssets(project, files).flatMap(
    ({ settings }) => settings.match(/res:\/\/\.godot\/[^"]+/g) ?? [],
  );
  const present = [CLASS_CACHE, ...outputs].map((output) => existsSync(diskPath(project, output)));
  made.update(present.join(""));
  const sourceHash = sources.digest("hex");
  return { sources: sourceHash, whole: sourceHash + made.digest("hex"), isComplete: present.every(Boolean) };
}

/** Editing the body of a script, a shader or a scene changes nothing that an import records. */
function importedPart(path: string): string {
  if (/\.(gdshader|gdshaderinc)$/.test(path)) return "";
  if (path.endsWith(".gd"))
    return String(readFileSync(path, "utf8").match(/^.?(@tool|@abstract|@icon|class_name|extends)\b.*/gm));
  if (/\.(tscn|tres)$/.test(path)) return firstLine(path);
  const { size, mtimeMs } = statSync(path);
  return `${size} ${mtimeMs}`;
}

function firstLine(path: string): string {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(512)];
  const length = readSync(file, head);
  closeSync(file);
  return head.toString("utf8", 0, length).split("\n", 1)[0]!;
}
