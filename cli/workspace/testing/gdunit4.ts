import { join, posix } from "node:path";
import { projectText, resPath } from "../../project/files.ts";
import { runFramework, scriptsExtending, testNames } from "./framework.ts";
import { readJunit } from "./junit.ts";
import type { TestRunner } from "./runner.ts";

export const gdUnit4: TestRunner = {
  name: "gdunit4",

  discover: (project, files) =>
    scriptsExtending(project, files, ["GdUnitTestSuite", "res://addons/gdUnit4/src/GdUnitTestSuite.gd"]).filter(
      (file) => testNames(projectText(project, file)).length > 0,
    ),

  async run(job, files, filter = "") {
    const names = (file: string): string[] => testNames(projectText(job.project, file));
    const matching = files.filter((file) => names(file).some((name) => name.includes(filter)));
    if (matching.length === 0) return [];
    // gdUnit4 can leave tests out by name, but not pick them.
    const select = (file: string): string[] => [
      "-a",
      file,
      ...names(file).flatMap((name) => (name.includes(filter) ? [] : ["-i", `${file}:${name}`])),
    ];
    return runFramework(
      job,
      {
        title: "gdUnit4",
        entry: "res://addons/gdUnit4/bin/GdUnitCmdTool.gd",
        prepare: (scratch, suites) => [
          "--ignoreHeadlessMode",
          "-c",
          "-rd",
          resPath(job.project, scratch)!,
          ...suites.flatMap(select),
        ],
        async read(scratch) {
          const tests = await readJunit(join(scratch, "report_1", "results.xml"));
          return tests?.map(({ name, classname, folder, status, seconds, summary, text }) => ({
            name,
            file: `res://${posix.join(folder, `${classname}.gd`)}`,
            status,
            seconds,
            message: text || undefined,
            line: Number(/:(\d+)$/.exec(summary)?.[1]) || undefined,
          }));
        },
      },
      matching,
    );
  },
};
