/** What the relay asks of a game (addon/game/services/game.gd) and of the workspace that runs it. */
import { method } from "../peer.ts";
import type { Picture } from "../pictures/picture.ts";
import type { Diagnostic } from "../reports/diagnostic.ts";

/** An error or a warning, with its repeats folded. */
export interface GameProblem extends Diagnostic {
  sequence: number;
  count: number;
  /** The physics frame in which it first occurred. */
  frame: number;
}

export type GameLogEntry = Omit<GameProblem, "severity"> & { severity: GameProblem["severity"] | "log" };

export interface Baseline {
  path: string;
  /** The share of pixels that may differ. */
  tolerance: number;
  /** How far a colour may be off, from 0 to 1. */
  threshold: number;
  /** Areas to ignore, in pixels. */
  mask: [left: number, top: number, right: number, bottom: number][];
}

export interface GameReport {
  frame: number;
  scene: string;
  problems: GameProblem[];
  /** `screenWidth` is in the coordinates that input takes. */
  pictures: { picture: Picture; frame: number; screenWidth: number; savePath?: string; baseline?: Baseline }[];
  remarks: string[];
  /** Whether input was sent that no frame has taken yet. */
  inputWaits: boolean;
}

/** The oldest `most` entries after the sequence number `since`. */
export interface LogRange {
  since: number;
  most: number;
  problems_only: boolean;
}

export interface LogPage<Entry = GameLogEntry> {
  entries: Entry[];
  /** How many there would be without `most`. */
  total: number;
}

/** Each problem, picture and remark is reported once. */
export const gameReport = method<object, GameReport>("game.report");
export const gameEntries = method<LogRange, LogPage>("game.entries");
export const gameClear = method<{ problems_only: boolean }, null>("game.clear");
export const gameQuit = method<object, null>("game.quit");

export interface LaunchOptions {
  name: string;
  /** The main scene unless given. */
  scene?: string;
  /** Unless given, the game renders if the machine can. */
  headless?: boolean;
  seed?: number;
  /** A `stepped` game stands still between calls; a `recording` one runs at full speed in fixed steps. */
  pace: "stepped" | "realtime" | "recording";
  /** What `OS.get_cmdline_user_args()` returns. */
  args?: string[];
  /** Whether `user://` is the player's own folder, as opposed to an empty one that ends with the game. */
  userData?: boolean;
}

export interface Launched {
  pid: number;
  display: "headless" | "window" | "virtual";
  warnings: string[];
  /** What the game logged before its runtime was there to hear it. */
  earlyErrors: Diagnostic[];
}

/** How a game ended by itself. */
export interface Fate {
  code: number | null;
  signal: string | null;
  /** Its last errors, or else its last output. */
  tail: string;
}

export interface Comparison {
  /** Why it does not match; absent if it does. */
  mismatch?: string;
  /** A PNG in base64 that marks the differences. */
  diff?: string;
}

/** Returns once the game is attached to the relay. It replaces a game of the same name. */
export const launchMethod = method<LaunchOptions, Launched>("games.launch");
/** The names of the games that the workspace runs. */
export const listMethod = method<object, string[]>("games.list");
/** Returns once the game and its files are gone. It has `graceMs` to quit by itself. */
export const endMethod = method<{ name: string; graceMs: number }, null>("games.end");
/** Waits up to `waitMs` for the game to end. Null if it runs, was stopped, or is not the workspace's. */
export const fateMethod = method<{ name: string; waitMs: number }, Fate | null>("games.fate");
export const compareMethod = method<{ baseline: Baseline; png: string }, Comparison>("games.compare");
