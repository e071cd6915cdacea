/** Starting, playing and stopping a game. The tools, the playtest runner and the fuzzer all come through here. */
import { Fault } from "../../rql/fault.ts";
import { limits } from "../../rql/limits.ts";
import { runRql } from "../queries/run.ts";
import { noteImported } from "../reports/methods.ts";
import type { ToolResult } from "../result.ts";
import { editorImported, editorStatus, unsavedWarnings } from "../session.ts";
import type { ToolContext } from "../tool.ts";
import { forgetMethod, releaseMethod } from "./debug-methods.ts";
import { endMethod, gameQuit, type LaunchOptions, launchMethod, listMethod } from "./methods.ts";
import { type GameData, inGame } from "./reply.ts";
import { Stopped } from "./stops.ts";

export type GameResult = ToolResult & { data: GameData | null };

/** Short of the minute after which MCP clients give up. */
const PLAY_SECONDS = 40;
const QUIT_MS = 2000;
const STATUS_MS = 5000;

export async function runGame(context: ToolContext, options: LaunchOptions): Promise<GameResult> {
  const { name, pace } = options;
  if (name === "editor" || !/^[\w-]{1,32}$/.test(name)) {
    const hint = "Use up to 32 letters, digits and hyphens, such as client-2.";
    throw new Fault({ code: "invalid-arguments", message: `A game cannot be named "${name.slice(0, 40)}".`, hint });
  }
  const workspace = await context.workspace();
  const unsaved = await unsavedWork(context);
  await shareImports(context);
  if ((await workspace.invoke(listMethod, {})).includes(name)) await endGame(context, name);
  const { pid, display, warnings, earlyErrors } = await workspace.invoke(launchMethod, options);
  const state = pace === "stepped" ? "standing still" : "running";
  const problems = earlyErrors.map((error) => ({ ...error, sequence: 0, count: 1, frame: 0 }));
  return inGame(
    context,
    name,
    async () => ({ text: "", data: { name, pid, display }, warnings: [...unsaved, ...warnings] }),
    ({ scene, frame }) =>
      `${name}: ${scene}, ${display === "headless" ? display : "rendering"}, ${state} at frame ${frame}`,
    problems,
  ).catch((error: unknown) => Promise.reject(error instanceof Stopped ? new Stopped(error.stop, "boot") : error));
}

export async function playGame(
  context: ToolContext,
  { script, target = "game", timeout = PLAY_SECONDS }: { script: string; target?: string; timeout?: number },
): Promise<GameResult> {
  if (target === "editor")
    throw new Fault({ code: "invalid-arguments", message: "game-play needs a game.", hint: "Leave out target." });
  const request = { query: script, target, timeout, readOnly: false, maxTargets: limits.targets };
  return inGame(
    context,
    target,
    () => runRql(context, request),
    ({ frame }) => `frame ${frame}`,
  );
}

/** Stops one game, or else all that game-run started, or else the one that is attached. Returns their names. */
export async function stopGames(context: ToolContext, target?: string): Promise<string[]> {
  const workspace = await context.workspace();
  const launched = await workspace.invoke(listMethod, {});
  const onlyOne = target === "game" && launched.length === 1;
  const chosen = launched.filter((name) => target === undefined || onlyOne || name === target);
  await workspace.invoke(forgetMethod, { target });
  await Promise.all(chosen.map((name) => endGame(context, name)));
  if (chosen.length > 0) return chosen;
  if (target === "editor")
    throw new Fault({ code: "invalid-arguments", message: "The editor is not a game.", hint: "Leave out target." });
  const { games } = await context.session.status();
  if (games.length === 0) return [];
  await (await context.target(target ?? "game")).invoke(gameQuit, {}, { timeoutMs: STATUS_MS });
  return games.length === 1 ? games : [target ?? "game"];
}

/** Asks first, so that the game can finish what it is writing. One that does not answer is ended all the same. */
async function endGame(context: ToolContext, name: string): Promise<void> {
  const workspace = await context.workspace();
  await workspace.invoke(releaseMethod, { target: name });
  const asked = await context
    .target(name)
    .then((game) => game.invoke(gameQuit, {}, { timeoutMs: QUIT_MS }))
    .then(
      () => true,
      () => false,
    );
  await workspace.invoke(endMethod, { name, graceMs: asked ? QUIT_MS : 0 });
}

/** An open editor imports a change sooner than a second one could start, so it is asked to first. */
export async function shareImports(context: ToolContext): Promise<void> {
  const editor = context.attachedEditor();
  const state = await editor?.invoke(editorStatus, {}, { timeoutMs: STATUS_MS }).catch(() => undefined);
  const pid = state?.dialogs.length === 0 && (await editor!.invoke(editorImported, {}).catch(() => null));
  if (pid) await (await context.workspace()).invoke(noteImported, { editor: pid });
}

/** Games, tests, checks and exports use the files on disk. Returns a warning if the editor holds newer ones. */
export async function unsavedWork(context: ToolContext): Promise<string[]> {
  const state = context.attachedEditor()?.invoke(editorStatus, {}, { timeoutMs: STATUS_MS });
  return state ? unsavedWarnings((await state.catch(() => undefined))?.unsaved) : [];
}
