import type { TestCase, TestOptions, TestReport } from "../../../relay/reports/methods.ts";
import { Fault } from "../../../rql/fault.ts";
import { type Job, requireDotnetEditor, withDeadline } from "../../godot/run.ts";
import { projectFiles } from "../../project/files.ts";
import { prepareToRun } from "../jobs/run-script.ts";
import { gdUnit4 } from "./gdunit4.ts";
import { gut } from "./gut.ts";
import { playtest } from "./playtest.ts";
import type { TestRunner } from "./runner.ts";

export const runners: TestRunner[] = [gut, gdUnit4, playtest];

/** Runs every kind of test that the project has. */
export async function testProject(job: Job, options: TestOptions = {}): Promise<TestReport> {
  const { filter, files: wanted = [], framework, timeoutMs } = options;
  const chosen = runners.filter(({ name }) => !framework || name === framework);
  if (chosen.length === 0) {
    const hint = `Use one of ${runners.map(({ name }) => name).join(", ")}.`;
    throw new Fault({ code: "usage", message: `There is no test framework "${framework}".`, hint });
  }
  const all = projectFiles(job.project);
  const isWanted = (file: string): boolean =>
    wanted.length === 0 || wanted.some((part) => file.includes(part.replaceAll("\\", "/").replace(/^\.\//, "")));
  const plan = chosen
    .map((runner) => ({ runner, files: runner.discover(job.project, all).filter(isWanted) }))
    .filter(({ files }) => files.length > 0);

  return withDeadline(job, timeoutMs, async (job) => {
    const cases: TestCase[] = [];
    // A game says for itself whether it needs C#.
    if (plan.some(({ runner }) => runner !== playtest)) await requireDotnetEditor(job, "Running tests");
    if (plan.length > 0) await prepareToRun(job);
    for (const { runner, files } of plan) cases.push(...(await runner.run(job, files, filter)));
    return { frameworks: plan.map(({ runner }) => runner.name), cases };
  });
}
