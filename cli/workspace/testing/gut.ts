import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { parse, type ParseError } from "jsonc-parser";
import type { TestCase } from "../../../relay/reports/methods.ts";
import { Fault } from "../../../rql/fault.ts";
import { projectText, resPath } from "../../project/files.ts";
import { runFramework, scriptsExtending, testNames } from "./framework.ts";
import { type JunitCase, readJunit } from "./junit.ts";
import type { TestRunner } from "./runner.ts";

interface GutConfig {
  dirs?: string[];
  tests?: string[];
  include_subdirs?: boolean;
  prefix?: string;
  suffix?: string;
}

function readConfig(project: string): GutConfig {
  if (!existsSync(join(project, ".gutconfig.json"))) return {};
  const errors: ParseError[] = [];
  const config = parse(projectText(project, ".gutconfig.json"), errors, { allowTrailingComma: true });
  if (errors.length === 0) return config;
  throw new Fault({
    code: "invalid-config",
    message: ".gutconfig.json is not valid JSON.",
    hint: "Repair it or remove it.",
  });
}

const inner = (path: string): string => posix.join("/", path.replace(/^res:\/\//, ""), "/");

function toCase({ name, classname, status, reported, seconds, text }: JunitCase): TestCase {
  // The class name is the script's path, followed by the inner class if there is one.
  const [, script = classname, innerClass] = /^(.*\.gd)(?:\.(\w+))?$/.exec(classname) ?? [];
  // GUT does not count a test that asserts nothing as passing.
  const idle = status === "passed" && /^(no asserts|not run|risky|skipped)$/.test(reported);
  return {
    name: innerClass ? `${innerClass}.${name}` : name,
    file: `res://${script}`,
    status: idle ? "skipped" : status,
    seconds,
    message: text.replace(/\s*at line -?\d+\s*$/, "") || undefined,
    line: Number(/at line (\d+)/.exec(text)?.[1]) || undefined,
  };
}

export const gut: TestRunner = {
  name: "gut",

  /** What `.gutconfig.json` lists or, if it lists nothing, every GUT script that has tests. */
  discover(project, files) {
    const { dirs = [], tests = [], include_subdirs, prefix = "test_", suffix = ".gd" } = readConfig(project);
    const isNamed = (file: string): boolean => posix.basename(file).startsWith(prefix) && file.endsWith(suffix);
    if (dirs.length + tests.length === 0) {
      const scripts = scriptsExtending(project, files, ["GutTest", "res://addons/gut/test.gd"]);
      return scripts.filter((file) => isNamed(file) || testNames(projectText(project, file)).length > 0);
    }
    const isIn = (file: string, dir: string): boolean =>
      include_subdirs ? inner(file).startsWith(inner(dir)) : inner(posix.dirname(inner(file))) === inner(dir);
    return files.filter(
      (file) =>
        tests.some((test) => inner(test) === inner(file)) || (isNamed(file) && dirs.some((dir) => isIn(file, dir))),
    );
  },

  run: (job, files, filter) =>
    runFramework(
      job,
      {
        title: "GUT",
        entry: "res://addons/gut/gut_cmdln.gd",
        async prepare(scratch, tests) {
          const selection = { dirs: [], tests, selected: "", inner_class: "", unit_test_name: filter ?? "" };
          const report = { junit_xml_file: join(scratch, "junit.xml"), junit_xml_timestamp: false };
          const config = join(scratch, "gutconfig.json");
          await writeFile(config, JSON.stringify({ ...readConfig(job.project), ...selection, ...report }));
          return [`-gconfig=${resPath(job.project, config)}`, "-gexit", "-gignore_pause", "-gdisable_colors"];
        },
        read: async (scratch) => (await readJunit(join(scratch, "junit.xml")))?.map(toCase),
      },
      files,
    ),
};
