import type { Breaks } from "../../../relay/game/debug-methods.ts";
import { Fault } from "../../../rql/fault.ts";
import type { LaunchExtras, RunningGame } from "../game/launch.ts";
import type { Workspace } from "../service.ts";
import { DebugSession } from "./session.ts";

/** One workspace's debuggers and breakpoints, by the name of their game. Breakpoints outlive a restart. */
export class Debuggers {
  static readonly #all = new WeakMap<object, Debuggers>();
  readonly #sessions = new Map<string, DebugSession>();
  readonly #breaks = new Map<string, Breaks>();

  static of({ relay }: Workspace): Debuggers {
    if (!Debuggers.#all.has(relay)) Debuggers.#all.set(relay, new Debuggers());
    return Debuggers.#all.get(relay)!;
  }

  /** Starts a game with a debugger, which ends with it. */
  async launch(name: string, start: (extras: LaunchExtras) => Promise<RunningGame>): Promise<RunningGame> {
    const breaks = this.#breaksOf(name);
    const session = new DebugSession(breaks);
    const engineArgs = await session.listen();
    this.#sessions.set(name, session);
    const end = (): void => {
      session.close();
      if (this.#sessions.get(name) === session) this.#sessions.delete(name);
    };
    const starting = start({
      engineArgs,
      mayBreak: breaks.errors || breaks.lines.length > 0,
      onMessage: (topic) => topic === "attached" && session.noteAttached(),
      held: new Promise((resolve) => void session.watch("boot").then((stop) => stop && resolve())),
    });
    starting.then(({ gone }) => gone).then(end, end);
    return starting;
  }

  find(target: string): DebugSession | undefined {
    return this.#sessions.get(this.#name(target));
  }

  require(target: string): DebugSession {
    const session = this.find(target);
    if (session) return session;
    const names = [...this.#sessions.keys()];
    throw new Fault({
      code: names.length > 0 ? "unknown-target" : "no-game",
      message: `game-run has started no game${names.length > 0 ? ` named "${target.slice(0, 64)}"` : ""}.`,
      hint: names.length > 0 ? `Set target to one of: ${names.join(", ")}.` : "Start one with game-run.",
    });
  }

  async changeBreaks(target: string, change: (breaks: Breaks) => Breaks): Promise<Breaks> {
    if (target === "game" && this.#sessions.size > 1) this.require(target);
    const name = this.#name(target);
    const breaks = change(this.#breaksOf(name));
    this.#breaks.set(name, breaks);
    await this.#sessions.get(name)?.setBreaks(breaks);
    return breaks;
  }

  forget(target?: string): void {
    if (target === undefined) this.#breaks.clear();
    else this.#breaks.delete(this.#name(target));
  }

  #breaksOf(name: string): Breaks {
    return this.#breaks.get(name) ?? { lines: [], errors: false };
  }

  #name(target: string): string {
    return target === "game" && this.#sessions.size === 1 ? [...this.#sessions.keys()][0]! : target;
  }
}
