import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { Fate, Launched, LaunchOptions } from "../../../relay/game/methods.ts";
import { ended } from "../../../relay/game/reply.ts";
import { type Diagnostic, diagnosticText, isError } from "../../../relay/reports/diagnostic.ts";
import { Fault } from "../../../rql/fault.ts";
import { parseGodotLog } from "../../godot/log.ts";
import { makeScratch, needsDotnet, startGodot } from "../../godot/run.ts";
import { confinedPath, isInAddons, projectFiles, resPath } from "../../project/files.ts";
import { projectSetting, readProjectFile } from "../../project/project-file.ts";
import { type Display, openDisplay } from "../../system/display.ts";
import { prepareToRun } from "../jobs/run-script.ts";
import type { Workspace } from "../service.ts";
import { entrance } from "./entrance.ts";
import { type Randomness, surveyScripts } from "./survey.ts";

/** What only this machine may add to a launch. */
export interface LaunchExtras {
  /** For Godot itself, such as `--remote-debug`. */
  engineArgs?: string[];
  /** Gets what the runtime tells its launcher (addon/game/launcher.gd). */
  onMessage?: (topic: string, data: unknown) => void;
  /** Resolves if a debugger stops the game, which cannot attach until it goes on. The launch then returns. */
  held?: Promise<void>;
  /** Whether the debugger may stop the game in its first line, which needs the runtime to be there already. */
  mayBreak?: boolean;
}

export interface RunningGame extends Launched {
  /** Settles, and never rejects, once the process, its display and its files are gone. */
  gone: Promise<Fate>;
  stop: () => Promise<Fate>;
}

/** What addon/game/game_host.gd is told. */
interface GameSetup extends Pick<LaunchOptions, "name" | "pace">, Omit<Randomness, "leaks"> {
  seed: number;
  virtualDisplay: boolean;
  /** The project treats some GDScript warnings as errors. */
  strict: boolean;
}

/** A line of addon/game/launcher.gd. */
const TOLD = /^godot-cli game (\["\w+",.*\])$/s;
/** What a standard build logs for a script that is in C#. */
const UNLOADED_CSHARP = /^ERROR: No loader found for resource: (res:\/\/.*\.cs) /;
const BOOT_MS = 120_000;
const KEPT_LINES = 200;
const SHOWN_LINES = 8;

/** Imports the project if need be, starts the game, and returns once that is attached to the workspace's relay. */
export async function launchGame(
  workspace: Workspace,
  options: LaunchOptions,
  { engineArgs = [], onMessage, held, mayBreak }: LaunchExtras = {},
): Promise<RunningGame> {
  const { project, relay, signal } = workspace;
  const { name, pace, seed = 0, args = [] } = options;
  const settings = Buffer.from(await readProjectFile(project), "latin1").toString();
  const scene = sceneToRun(project, options.scene || projectSetting(settings, "application", "run/main_scene"));
  await prepareToRun(workspace);
  workspace.progress({ message: "Starting the game" });

  const { leaks, readsArguments, ...randomness } = surveyScripts(project);
  const warnings = options.seed === undefined ? [] : leaks.slice(0, 3);
  const display = await displayFor(options, warnings);
  const scratch = await makeScratch(project);
  const cleanUp = async (): Promise<void> => {
    await display?.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  };
  const setup: GameSetup = {
    name,
    pace,
    seed,
    ...randomness,
    virtualDisplay: display?.virtual ?? false,
    strict: /^gdscript\/warnings\/\w+ *= *2/m.test(settings),
  };
  const ticks = projectSetting(settings, "physics", "common/physics_ticks_per_second") ?? "60";
  const cleanUpAndThrow = (error: unknown): Promise<never> => cleanUp().then(() => Promise.reject(error));
  const run = { settings, scene, scratch, unseen: readsArguments && !mayBreak, warnings };
  const commandLine = [
    ...(display ? [...display.args, ...(display.virtual ? ["--disable-vsync"] : [])] : ["--headless"]),
    ...(pace === "realtime" ? [] : ["--fixed-fps", ticks]),
    ...engineArgs,
    ...(await entrance(workspace, run).catch(cleanUpAndThrow)),
    ...(args.length > 0 ? ["--", ...args] : []),
  ];
  const env = {
    ...display?.env,
    ...(options.userData ? {} : emptyUserData(scratch)),
    GODOT_MCP_GAME: JSON.stringify(setup),
    GODOT_MCP_SCENE: scene,
    GODOT_MCP_CONNECTION_MODE: "Custom",
    GODOT_MCP_HOST: relay.url,
    GODOT_MCP_TOKEN: relay.token,
  };

  const output: string[] = [];
  let earlyErrors: Diagnostic[] = [];
  let attached: (refusal?: Fault) => void;
  const boot = new Promise<Fault | undefined>((resolve) => (attached = resolve));
  void held?.then(() => attached());
  const onLine = (line: string): void => {
    const told = TOLD.exec(line)?.[1];
    if (!told) {
      const csharp = UNLOADED_CSHARP.exec(line)?.[1];
      if (csharp) attached(needsDotnet("Running the game", `it loads ${csharp}`));
      if (output.push(line) > 2 * KEPT_LINES) output.splice(0, KEPT_LINES);
      return;
    }
    const [topic, data] = JSON.parse(told) as [string, unknown];
    if (topic === "entered") earlyErrors = projectErrors(output);
    if (topic === "attached") attached();
    if (topic === "refused") attached(new Fault({ code: "unreachable", message: String(data) }));
    if (topic === "sceneless") attached(unloaded(output) ?? noScene(project, scene));
    onMessage?.(topic, data);
  };
  // The game outlives the call that starts it, so the call's signal ends only the boot.
  const godot = await startGodot(workspace, scratch, commandLine, { env, onLine, signal: undefined }).catch(
    cleanUpAndThrow,
  );
  const gone = godot.exited
    .then(
      ({ code, signal }): Fate => ({ code, signal, tail: lastWords(output) }),
      (error: Error): Fate => ({ code: 1, signal: null, tail: error.message }),
    )
    .then((fate) =>
      cleanUp().then(
        () => fate,
        () => fate,
      ),
    );
  const stop = (): Promise<Fate> => godot.stop().then(() => gone);

  const cancel = (): void => attached(new Fault({ code: "cancelled", message: "The launch was cancelled." }));
  const timer = setTimeout(() => attached(neverAnswered(output)), BOOT_MS);
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  const failure = await Promise.race([boot, gone.then((fate) => ended(fate, " while it started"))]);
  clearTimeout(timer);
  signal.removeEventListener("abort", cancel);
  if (failure) return stop().then(() => Promise.reject(failure));
  const shown = !display ? "headless" : display.virtual ? "virtual" : "window";
  return { pid: godot.pid!, display: shown, warnings, earlyErrors, gone, stop };
}

/** Godot answers a missing scene with a message box, which nobody may be there to close. */
function sceneToRun(project: string, scene: string | undefined): string {
  if (scene?.startsWith("uid://")) return scene;
  const place = scene && confinedPath(project, scene);
  if (place && /\.(t?scn|escn|res|tres|glb|gltf|blend|fbx)$/i.test(place) && existsSync(place))
    return resPath(project, place)!;
  throw noScene(project, scene);
}

function noScene(project: string, scene: string | undefined): Fault {
  const scenes = projectFiles(project).filter((file) => /\.t?scn$/.test(file) && !isInAddons(file));
  return new Fault({
    code: "no-scene",
    message: scene ? `There is no scene ${scene}.` : "The project has no main scene.",
    hint:
      scenes.length > 0 ? `Pass scene, such as ${scenes.slice(0, 5).join(", ")}.` : "Create and save a scene first.",
  });
}

async function displayFor({ headless }: LaunchOptions, warnings: string[]): Promise<Display | undefined> {
  if (headless) return undefined;
  return openDisplay().catch((error: unknown) => {
    if (headless === false || !(error instanceof Fault)) throw error;
    warnings.push("There is no display and no Xvfb, so the game is headless.");
    return undefined;
  });
}

/** Godot has no option for the place of `user://`, but derives it from one variable on each system. */
function emptyUserData(scratch: string): NodeJS.ProcessEnv {
  const variable = { win32: "APPDATA", darwin: "HOME" }[process.platform as string] ?? "XDG_DATA_HOME";
  return { [variable]: scratch };
}

function lastWords(output: string[]): string {
  const errors = parseGodotLog(output.join("\n")).filter(isError).map(diagnosticText);
  // A verbose game ends with a list of the engine's leftovers.
  const printed = output.filter((line) => line && !/^(Orphan StringName|StringName: \d+ unclaimed)/.test(line));
  return (errors.length > 0 ? errors : printed).slice(-SHOWN_LINES).join("\n");
}

/** Without what the engine says of the machine that it runs on. */
function projectErrors(output: string[]): Diagnostic[] {
  return parseGodotLog(output.join("\n")).filter((one) => isError(one) && diagnosticText(one).includes("res://"));
}

/** Godot's own end for a scene that does not load, where addon/game/entry.gd was the one to load it. */
function unloaded(output: string[]): Fault | undefined {
  if (!output.some((line) => line.startsWith("ERROR: Failed loading scene"))) return undefined;
  return ended({ code: 1, signal: null, tail: lastWords(output) }, " while it started");
}

function neverAnswered(output: string[]): Fault {
  return new Fault({
    code: "game-hung",
    message: `The game did not finish its first frame in ${BOOT_MS / 1000} s, and was stopped.`,
    detail: lastWords(output),
    hint: "Look for an endless loop in _init, _ready or an autoload.",
  });
}
