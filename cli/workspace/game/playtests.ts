import { readFile, rm } from "node:fs/promises";
import { basename } from "node:path";
import { toFault } from "../../../relay/faults.ts";
import { type GameResult, playGame, runGame, stopGames } from "../../../relay/game/play.ts";
import { parsePlaytest, type Part, type Playtest, PLAYTEST_ENDING } from "../../../relay/game/playtest.ts";
import { problemText } from "../../../relay/game/reply.ts";
import { isError } from "../../../relay/reports/diagnostic.ts";
import type { TestCase } from "../../../relay/reports/methods.ts";
import type { ToolContext } from "../../../relay/tool.ts";
import type { Job } from "../../godot/run.ts";
import { diskPath, resPath } from "../../project/files.ts";
import { evidencePath, writeCreating } from "./baseline.ts";
import { withPrivateRelay } from "./private-relay.ts";

interface Failure extends Pick<TestCase, "message" | "line"> {
  /** Whether the game was still there, in a state worth a look. */
  visible?: boolean;
  png?: string;
}

const SECONDS = 120;
/** The faults that are about the game, as opposed to the test's own text. */
const ABOUT_THE_GAME = ["assertion-failed", "no-match", "call-threw"];

/** Runs each file in a new game. */
export async function runPlaytests(job: Job, files: string[], filter = ""): Promise<TestCase[]> {
  return withPrivateRelay(job, async (context) => {
    const cases: TestCase[] = [];
    for (const file of files) {
      const name = basename(file, PLAYTEST_ENDING);
      if (!name.includes(filter)) continue;
      job.progress?.({ message: `Playing ${file}`, done: cases.length, total: files.length });
      const started = performance.now();
      const failure = await runFile(context, job.project, file);
      job.signal?.throwIfAborted();
      const seconds = (performance.now() - started) / 1000;
      cases.push({ name, file, status: failure ? "failed" : "passed", seconds, ...failure });
    }
    return cases;
  });
}

async function runFile(context: ToolContext, project: string, file: string): Promise<Failure | undefined> {
  const picturePath = evidencePath(project, file, ".failure.png");
  await rm(picturePath, { force: true });
  let test: Playtest;
  try {
    test = parsePlaytest(await readFile(diskPath(project, file), "utf8"));
  } catch (error) {
    return { message: toFault(error).message };
  }
  const headless = test.headless ?? !test.parts.some(({ script }) => /^[^#\n]*screenshot\(/im.test(script));
  const failure = await attempt(context, test, headless);
  if (!failure) return undefined;
  // A playtest repeats, so a second run that renders shows what the headless one could not.
  const pictured =
    headless && test.headless === undefined && failure.visible ? await attempt(context, test, false) : failure;
  if (pictured?.png) await writeCreating(picturePath, Buffer.from(pictured.png, "base64"));
  const notes = [
    failure.message,
    pictured?.png && `Screenshot: ${resPath(project, picturePath)}`,
    !pictured && "It passes with rendering. If the game needs that, add the line `# headless: false`.",
  ];
  return { message: notes.filter(Boolean).join("\n"), line: failure.line };
}

async function attempt(context: ToolContext, test: Playtest, headless: boolean): Promise<Failure | undefined> {
  const { scene, seed, timeout = SECONDS } = test;
  try {
    let failure = judge(await runGame(context, { name: "game", pace: "stepped", scene, seed, headless }), test);
    for (const part of test.parts)
      failure ??= judge(await playGame(context, { script: part.script, timeout }), test, part);
    if (!failure?.visible || headless) return failure;
    const { images } = await playGame(context, { script: "game | call Screenshot()" });
    return { ...failure, png: images?.[0]?.data };
  } catch (error) {
    const { message, detail } = toFault(error);
    return { message: [message, detail].filter(Boolean).join("\n") };
  } finally {
    if (!context.signal.aborted) await stopGames(context);
  }
}

function judge({ failure, data, warnings = [] }: GameResult, test: Playtest, part?: Part): Failure | undefined {
  const errors = test.errors === "allow" ? [] : (data?.problems ?? []).filter(isError).map(problemText);
  if (!failure && errors.length === 0) return undefined;
  const summary = failure ? [`${failure.message} (frame ${data?.frame})`, failure.detail, failure.hint] : [];
  return {
    message: [...summary, ...errors.slice(0, 5), ...warnings].filter(Boolean).join("\n"),
    line: failure?.span && part && part.line + part.script.slice(0, failure.span.start).split("\n").length - 1,
    visible: !failure || ABOUT_THE_GAME.includes(failure.code),
  };
}
