import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { changedFiles } from "../../../relay/scripts/methods.ts";
import { Fault } from "../../../rql/fault.ts";
import { checkableFiles } from "../jobs/diagnose.ts";
import { defineService } from "../service.ts";

/** Unlike a diff against HEAD, these two also work before a repository's first commit. */
const EDITED_OR_NEW = ["ls-files", "--modified", "--others", "--exclude-standard", "-z"];
const STAGED = ["diff", "--cached", "--name-only", "--relative", "-z"];

export const changedService = defineService(changedFiles, async (_args, { project, signal }) => {
  const list = async (args: string[]): Promise<string[]> => {
    // A repository's fsmonitor setting names a program to run.
    const run = promisify(execFile)("git", ["-c", "core.fsmonitor=false", ...args], {
      cwd: project,
      signal,
      maxBuffer: Infinity,
      windowsHide: true,
    });
    const { stdout } = await run.catch(({ stderr }: { stderr?: string }) => Promise.reject(noGit(stderr)));
    return stdout.split("\0");
  };
  const files = new Set([...(await list(EDITED_OR_NEW)), ...(await list(STAGED))]);
  return checkableFiles(project).filter((path) => files.has(path.slice("res://".length)));
});

function noGit(stderr = ""): Fault {
  return new Fault({
    code: "no-git",
    message: "git cannot list the project's changed files. It must be installed, and the project in a repository.",
    detail: stderr.split("\n")[0],
    hint: "Leave out `changed` to check every script.",
  });
}
