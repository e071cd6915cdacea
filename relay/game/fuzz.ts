/** Plays a game at random until something goes wrong, and tells how to make that happen again. */
import { createHash } from "node:crypto";
import type { ResultJson } from "../../rql/format.ts";
import { toFault } from "../faults.ts";
import { isError } from "../reports/diagnostic.ts";
import type { ToolResult } from "../result.ts";
import type { ToolContext } from "../tool.ts";
import { type GameResult, playGame, runGame, stopGames } from "./play.ts";
import { inputCall, playtestText } from "./playtest.ts";
import { problemText } from "./reply.ts";

export interface FuzzOptions {
  scene?: string;
  /** Decides the input, and the game's own random numbers. */
  seed?: number;
  frames?: number;
  headless?: boolean;
}

export interface FuzzReport {
  frames: number;
  /** A playtest that fails as this run did. */
  script?: string;
}

type Random = (count: number) => number;

export const FUZZ_FRAMES = 3600;
const NAME = "fuzz";
const LONGEST_MOVE = 20;
const MOVE_SECONDS = 20;
const PLACED_ERROR = /^res:\/\/.*?: error: /m;
const MENU_ACTIONS = ["ui_accept", "ui_cancel", "ui_left", "ui_right", "ui_up", "ui_down"];
const LOOK = `game.actions; game.size;
  ui | where node.focus_mode != 0 and not disabled | select x=rect.position.x + rect.size.x / 2, y=rect.position.y + rect.size.y / 2`;

export async function fuzzGame(context: ToolContext, options: FuzzOptions): Promise<ToolResult & { data: FuzzReport }> {
  const { scene, seed = 0, frames = FUZZ_FRAMES, headless = true } = options;
  const random = seededRandom(seed);
  const held = new Set<string>();
  const moves: string[] = [];
  let played = 0;
  const play = (script: string): Promise<GameResult> =>
    playGame(context, { script, target: NAME, timeout: MOVE_SECONDS });

  const boot = await runGame(context, { name: NAME, pace: "stepped", scene, seed, headless });
  let trouble = troubleIn(boot);
  try {
    let seen = await play(LOOK);
    while (!trouble && played < frames) {
      const length = Math.min(1 + random(LONGEST_MOVE), frames - played);
      moves.push(`game | ${chooseInput(seen, held, random)}; step ${length}`);
      played += length;
      context.progress({ message: "Playing at random", done: played, total: frames });
      seen = await play(`${moves.at(-1)}; ${LOOK}`);
      trouble = troubleIn(seen);
    }
  } catch (error) {
    const { code, message, detail } = toFault(error);
    // A game that is gone makes no report, so the errors of its last frames are in its last words.
    if (code === "game-quit" && !trouble && !PLACED_ERROR.test(detail ?? ""))
      return { text: `No errors; the game quit within ${played} frames.`, data: { frames: played } };
    if (!["game-quit", "game-crashed", "game-hung"].includes(code)) throw error;
    trouble ??= [message, detail].filter(Boolean).join("\n");
  } finally {
    await stopGames(context, NAME).catch(() => {});
  }
  const { warnings } = boot;
  if (!trouble) return { text: `No errors in ${played} frames with seed ${seed}.`, data: { frames: played }, warnings };
  const script = playtestText(
    "Found by random input",
    { scene, seed, headless },
    moves.length > 0 ? moves : ["step 1"],
  );
  const message = `Within ${played} frames with seed ${seed}: ${trouble}`;
  return {
    text: script.trimEnd(),
    data: { frames: played, script },
    warnings,
    failure: { code: "tests-failed", message },
  };
}

function troubleIn({ data, failure }: GameResult): string | undefined {
  const error = data?.problems?.find(isError);
  return error ? problemText(error) : failure?.message;
}

/** Mostly the game's own actions and its controls; now and then a menu key or a click anywhere. */
function chooseInput({ data }: GameResult, held: Set<string>, random: Random): string {
  const [names, size, controls] = (data as { results: ResultJson[] }).results.slice(-3) as [
    { rows: [string][] },
    { value: [number, number] },
    { rows: [number, number][] },
  ];
  const pick = <T>(items: T[]): T => items[random(items.length)]!;
  const toggle = ([action]: [string]): string =>
    inputCall(held.delete(action) ? "Release" : (held.add(action), "Hold"), action);
  const choices = [
    () => inputCall("Press", pick(MENU_ACTIONS)),
    () => inputCall("Click", size.value.map(random)),
    ...Array<() => string>(names.rows.length > 0 ? 6 : 0).fill(() => toggle(pick(names.rows))),
    ...Array<() => string>(controls.rows.length > 0 ? 4 : 0).fill(() => inputCall("Click", pick(controls.rows))),
  ];
  return pick(choices)();
}

function seededRandom(seed: number): Random {
  let drawn = 0;
  return (count) =>
    Math.floor((createHash("sha1").update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32) * count);
}
