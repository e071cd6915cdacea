/** Every answer from a game passes through here, so that none hides an error, a crash, a hang or a stop. */
import { Fault } from "../../rql/fault.ts";
import { failed, toFault } from "../faults.ts";
import type { Peer } from "../peer.ts";
import { pictureResult } from "../pictures/picture.ts";
import { diagnosticText, isError } from "../reports/diagnostic.ts";
import type { ToolResult } from "../result.ts";
import { Unanswered } from "../roster.ts";
import type { ToolContext } from "../tool.ts";
import { compareMethod, type Fate, fateMethod, type GameProblem, type GameReport, gameReport } from "./methods.ts";
import { unlessStopped } from "./stops.ts";

const REPORT_MS = 20_000;
const EXIT_MS = 10_000;
const SHOWN_PROBLEMS = 10;
const SHOWN_FRAMES = 4;
const MESSAGE_LENGTH = 500;

/** What a game's answer adds to a tool's `data`. */
export interface GameData {
  frame?: number;
  scene?: string;
  problems?: GameProblem[];
}

/** Runs `work` on the editor, or on a game with that game's news added to the result. */
export async function onTarget(
  context: ToolContext,
  target: string | undefined,
  work: () => Promise<ToolResult>,
): Promise<ToolResult> {
  return target === undefined || target === "editor" ? work() : inGame(context, target, work);
}

/** `footer` says where the game stands, below the work's own text. `earlier` are problems that it did not hear. */
export async function inGame(
  context: ToolContext,
  target: string,
  work: (game: Peer) => Promise<ToolResult>,
  footer?: (report: GameReport) => string,
  earlier: GameProblem[] = [],
): Promise<ToolResult & { data: GameData | null }> {
  try {
    const { result, report } = await unlessStopped(context, target, async (guard) => {
      const game = await context.target(target);
      const result = await guard(
        work(game).catch((error: unknown) =>
          isLoss(error) || context.signal.aborted ? Promise.reject(error) : failed(error),
        ),
      );
      const report = await guard(game.invoke(gameReport, {}, { timeoutMs: REPORT_MS })).catch((error: unknown) => {
        // An exported game that offers RQL has no report, and captures errors only if it says so.
        if (toFault(error).code !== "unknown-method") throw error;
      });
      return { result, report };
    });
    report?.problems.unshift(...earlier);
    return report ? await withReport(context, result, report, footer) : (result as ToolResult & { data: null });
  } catch (error) {
    throw await explain(context, target, error);
  }
}

export function problemText({ stack = [], count, ...problem }: Omit<GameProblem, "frame">): string {
  const line = diagnosticText({ ...problem, message: problem.message.slice(0, MESSAGE_LENGTH) });
  const frames = stack.slice(0, SHOWN_FRAMES).map((frame) => frame.replace(` (${problem.file}:${problem.line})`, ""));
  return `${line}${count > 1 ? ` (x${count})` : ""}${frames.length > 0 ? `\n  in ${frames.join(" < ")}` : ""}`;
}

async function withReport(
  context: ToolContext,
  result: ToolResult,
  report: GameReport,
  footer?: (report: GameReport) => string,
): Promise<ToolResult & { data: GameData }> {
  const { frame, scene, problems, remarks } = report;
  const pictures: ToolResult[] = [];
  for (const shot of report.pictures) pictures.push(await present(context, shot).catch(failed));
  const ordered = problems.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
  const rest = problems.length - SHOWN_PROBLEMS;
  const lines = [
    footer && result.text === "ok" ? "" : result.text,
    ...pictures.map(({ text }) => text),
    footer?.(report),
    ...ordered.slice(0, SHOWN_PROBLEMS).map(problemText),
    rest > 0 && `${rest} more in gameLog`,
  ];
  const images = pictures.flatMap(({ images = [] }) => images);
  const waiting = report.inputWaits ? ["Input arrives with the next frame: add `step 1`."] : [];
  return {
    text: lines.filter(Boolean).join("\n"),
    data: { ...(result.data as object), frame, scene, problems },
    images: images.length > 0 ? images : undefined,
    warnings: [...(result.warnings ?? []), ...remarks, ...(footer ? waiting : [])],
    failure: result.failure ?? pictures.find(({ failure }) => failure)?.failure,
  };
}

async function present(context: ToolContext, shot: GameReport["pictures"][number]): Promise<ToolResult> {
  const { picture, frame, screenWidth, savePath, baseline } = shot;
  const scale = Number((screenWidth / picture.width).toFixed(3));
  const subject = `screenshot at frame ${frame}${scale === 1 ? "" : ` (position = pixel * ${scale})`}`;
  if (!baseline) return pictureResult(context, picture, subject, savePath || undefined);
  const { mismatch, diff } = await (await context.workspace()).invoke(compareMethod, { baseline, png: picture.png });
  if (!mismatch) return { text: `${baseline.path} matches`, data: null };
  const images = [{ data: diff ?? picture.png, mimeType: "image/png" }];
  return { text: "", data: null, images, failure: { code: "assertion-failed", message: mismatch } };
}

function isLoss(error: unknown): boolean {
  return error instanceof Unanswered || toFault(error).code === "disconnected";
}

/** Says what became of a game that did not answer. */
async function explain(context: ToolContext, name: string, error: unknown): Promise<unknown> {
  if (error instanceof Unanswered)
    return new Fault({
      code: "game-hung",
      message:
        "The game does not answer: a script is in an endless loop, a debugger has stopped it, or another call holds it.",
      hint: "See where with game-debug pause, end it with game-stop, or start it anew with game-run.",
    });
  const { code } = toFault(error);
  if (!["disconnected", "no-game", "unknown-target"].includes(code)) return error;
  const waitMs = code === "disconnected" ? EXIT_MS : 0;
  const fate = await context
    .workspace()
    .then((workspace) => workspace.invoke(fateMethod, { name, waitMs }))
    .catch(() => null);
  return fate ? ended(fate) : error;
}

export function ended({ code, signal, tail }: Fate, when = ""): Fault {
  return new Fault({
    code: code === 0 ? "game-quit" : "game-crashed",
    message: code === 0 ? `The game quit${when}.` : `The game ended with ${signal ?? `exit code ${code}`}${when}.`,
    detail: tail,
    hint: when ? undefined : "Start it again with game-run.",
  });
}
