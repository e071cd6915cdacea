/** Tells an editor, with each call, which files may have changed since its last one. */
import { Fault } from "../../rql/fault.ts";
import { method } from "../peer.ts";
import type { Invocation, Member, Roster } from "../roster.ts";
import { editorStatus } from "../session.ts";

export interface DiskChanges {
  /** Stands for this moment, as the next `since`. */
  cursor: string;
  /** `res://` files and folders. Absent if that is unknown, and the editor must look at everything. */
  paths?: string[];
  /** The pid of an editor that has the project open without the addon. */
  stranger?: number;
}

export const diskChanges = method<{ since?: string }, DiskChanges>("disk.changes");

/** Moves only once a call has been answered, since one that failed may not have reached the editor. */
const cursors = new WeakMap<Member, string>();
const PATIENCE_MS = 10_000;

export async function invokeEditor(
  roster: Roster,
  editor: Member,
  name: string,
  args: unknown,
  invocation: Invocation,
): Promise<unknown> {
  // An editor answers this one without looking at the disk.
  if (name === editorStatus.name) return editor.invoke(name, args, invocation);
  const question = { agent: invocation.agent, tool: invocation.tool, effect: "read", timeoutMs: PATIENCE_MS } as const;
  const changes = (await roster
    .withRole("workspace")
    .at(-1)
    ?.invoke(diskChanges.name, { since: cursors.get(editor) }, question)
    .catch(() => undefined)) as DiskChanges | undefined;
  const { pid, owned, headless } = editor.hello;
  // With `.godot/` deleted, the editor itself passes for a stranger until it has announced itself again.
  if (changes?.stranger && changes.stranger !== pid && owned && headless) throw rivalled(changes.stranger);
  const result = await editor.invoke(name, args, { ...invocation, changed: changes?.paths });
  if (changes) cursors.set(editor, changes.cursor);
  return result;
}

function rivalled(pid: number): Fault {
  return new Fault({
    code: "no-addon",
    message: `Godot (pid ${pid}) has the project open without the addon, and would overwrite the headless editor's saves.`,
    hint: "In that editor enable the plugin Godot MCP, or choose Project > Reload Current Project; or close it.",
  });
}
