import { existsSync } from "node:fs";
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type Diagnostic, diagnosticText, isError } from "../../../relay/reports/diagnostic.ts";
import type { TestCase } from "../../../relay/reports/methods.ts";
import { Fault } from "../../../rql/fault.ts";
import { GodotLog } from "../../godot/log.ts";
import { type Job, startGodot, withScratch } from "../../godot/run.ts";
import { diskPath, isInAddons, projectText } from "../../project/files.ts";
import { loadFiles } from "../jobs/diagnose.ts";

/** A GDScript test framework with a command-line script that writes JUnit. */
export interface Framework {
  title: string;
  /** Its command-line script. */
  entry: string;
  /** Its arguments, for a run that keeps its files in `scratch`. */
  prepare(scratch: string, files: string[]): Promise<string[]> | string[];
  /** Undefined if it wrote no report. */
  read(scratch: string): Promise<TestCase[] | undefined>;
}

export function testNames(source: string): string[] {
  return [...source.matchAll(/^\s*func\s+(test[\p{L}\p{N}_]*)/gmu)].map(([, name]) => name!);
}

/** The scripts outside `addons` that extend one of `bases` (class names or paths), directly or through others. */
export function scriptsExtending(project: string, files: string[], bases: string[]): string[] {
  const scripts = files
    .filter((file) => file.endsWith(".gd"))
    .map((file) => {
      const source = projectText(project, file);
      const [, path, name] = /^(?:(?:@|class_name)[^#\n]*\s)?extends\s+(?:["']([^"']+)["']|(\w+))/m.exec(source) ?? [];
      const relative = path && !path.includes("://") && `res://${posix.join(file.slice(6), "..", path)}`;
      return { file, name: /^(?:@[^#\n]*\s)?class_name\s+(\w+)/m.exec(source)?.[1], base: relative || path || name };
    });
  const family = new Set<string | undefined>(bases);
  for (let size = 0; size !== family.size;) {
    size = family.size;
    for (const { file, name, base } of scripts) if (base && family.has(base)) family.add(file).add(name ?? file);
  }
  return scripts.map(({ file }) => file).filter((file) => family.has(file) && !isInAddons(file));
}

export async function runFramework(job: Job, framework: Framework, files: string[]): Promise<TestCase[]> {
  const { title, entry } = framework;
  if (!existsSync(diskPath(job.project, entry))) {
    const hint = `Install ${title} from the Asset Library.`;
    throw new Fault({
      code: "no-framework",
      message: `${files[0]} is a ${title} test, but ${entry} is missing.`,
      hint,
    });
  }
  // Frameworks pass over a test file that does not compile, and report success for the rest.
  const errors = (await loadFiles(job, files)).filter(isError);
  const sound = files.filter((file) => !errors.some((error) => error.file === file));
  const broken = errors.map((error) => failedCase("(does not compile)", error));
  if (sound.length === 0) return broken;

  return withScratch(job.project, async (scratch) => {
    const log = new GodotLog();
    const args = ["--headless", "-s", entry, ...(await framework.prepare(scratch, sound))];
    const godot = await startGodot(job, scratch, args, {
      onLine: (line, stream) => {
        const message = stripVTControlCharacters(line).trim();
        if (stream === "stderr") log.push(line);
        else if (/res:\/\/|^\* test/.test(message)) job.progress?.({ message });
      },
    });
    const exit = await godot.exited;
    const cases = (await framework.read(scratch))?.map((test) => failIfAborted(test, log.aborts()));
    const logged = log.diagnostics().filter(isError);
    const explained = cases?.some(({ status }) => status === "failed") || broken.length > 0;
    // gdUnit4 exits with 101 when every test passed but some left orphan nodes.
    const clean = (exit.code === 0 || exit.code === 101) && cases !== undefined;
    if (cases && (clean || explained || cases.length === 0)) return [...broken, ...cases];
    const cause = logged.slice(0, 5).map(diagnosticText).join("\n") || stripVTControlCharacters(exit.tail).trim();
    const message = `${title} ended with ${exit.signal ?? `exit code ${exit.code}`}${cases ? "" : " and no report"}.\n${cause}`;
    return [...broken, ...(cases ?? []), failedCase("(did not finish)", { severity: "error", file: entry, message })];
  });
}

/** A script error ends a test before its remaining assertions, and a framework may then count it as passed. */
function failIfAborted(test: TestCase, aborts: Diagnostic[]): TestCase {
  const name = /(?:^|\.)(test[^.:\s]*)/.exec(test.name)?.[1];
  const abort = aborts.find(({ file, stack }) => file === test.file && stack![0]!.startsWith(`${name} (`));
  return abort ? { ...test, status: "failed", message: abort.message, line: abort.line } : test;
}

function failedCase(name: string, { file = "", line, message }: Diagnostic): TestCase {
  return { name, file, line, message, status: "failed", seconds: 0 };
}
