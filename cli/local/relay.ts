import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { serveProject } from "../../relay/http/serve-project.ts";
import { defaultTimings, type Timings } from "../../relay/limits.ts";
import { isUnattended } from "../../relay/project/editors.ts";
import { Project } from "../../relay/project/project.ts";
import { version } from "../../relay/version.ts";
import { Fault } from "../../rql/fault.ts";
import { binPath } from "../package.ts";
import { type Discovery, discoveryPath, readDiscovery } from "../project/discovery.ts";
import { statePath } from "../project/places.ts";
import { policyFile } from "../project/policy.ts";
import { LocalWorkspace } from "../workspace/workspace.ts";

export interface LocalRelayOptions {
  port?: number;
  token?: string;
  editorPath?: string;
  /** It started by itself, and so exits when nothing needs it. */
  background?: boolean;
  signal: AbortSignal;
  onReady(discovery: Discovery): void;
}

const TICK_MS = 250;
/** How long calls under way may take to finish when the relay is told to stop. */
const DRAIN_MS = 3000;

/** Serves one project on loopback. Returns why it stopped. */
export async function runLocalRelay(folder: string, options: LocalRelayOptions): Promise<string> {
  const { editorPath, background = false, signal } = options;
  const project = new Project(policyFile(folder), timings());
  const { relay, server, url, token } = await serveProject(project, folder, options);
  let lastRequest = performance.now();
  server.on("request", () => (lastRequest = performance.now()));

  const workspace = new LocalWorkspace({ project: folder, editorPath, relay: { url, token } });
  project.roster.join(workspace);
  const discovery: Discovery = { format: 1, url, token, pid: process.pid, version, project: folder };
  if (!background) discovery.foreground = true;
  announce(discovery);
  options.onReady(discovery);

  const build = buildStamp();
  let superseded = false;
  const reasonToStop = (): string | undefined => {
    if (signal.aborted) return "it was told to";
    if (!existsSync(join(folder, "project.godot"))) return "the project is gone";
    const found = readDiscovery(folder);
    superseded = found !== undefined && found.pid !== process.pid;
    if (superseded) return project.jobs.size === 0 ? "another relay serves the project" : undefined;
    // Code that it has yet to load went with the old build, so it leaves the project to the next caller's relay.
    superseded = background && buildStamp() !== build;
    const inUse = project.jobs.size > 0 || project.roster.withRole("game").length > 0;
    if (superseded && !inUse) return "godot-cli was updated";
    const isNeeded = project.jobs.size > 0 || project.roster.members().length > 1;
    // The whole project may be being deleted, which a new file in it would make fail.
    if (!found && background && !isNeeded) return "its discovery file is gone";
    if (!found) reannounce(discovery);
    if (isNeeded) lastRequest = performance.now();
    return background && performance.now() - lastRequest > project.timings.idleMs ? "it was idle" : undefined;
  };
  let reason;
  while (!(reason = reasonToStop())) await delay(TICK_MS);

  if (readDiscovery(folder)?.pid === process.pid) rmSync(discoveryPath(folder), { force: true });
  server.close();
  // A successor takes the editor over. One with unsaved work refuses, and waits for the next relay.
  const editors = superseded ? [] : project.roster.members().filter(isUnattended);
  const closing = Promise.allSettled(editors.map((editor) => project.editors.close(editor, {})));
  await Promise.race([closing, delay(DRAIN_MS)]);
  project.close();
  await workspace.close();
  await relay.close();
  // Lets the last replies and close frames leave.
  await delay(20);
  server.closeAllConnections();
  return reason;
}

function buildStamp(): number | undefined {
  return statSync(binPath, { throwIfNoEntry: false })?.mtimeMs;
}

function announce(discovery: Discovery): void {
  const path = discoveryPath(discovery.project);
  const draft = `${path}.${randomBytes(4).toString("hex")}`;
  mkdirSync(statePath(discovery.project), { recursive: true });
  // Renaming replaces a link that the project put there, where write-file-atomic would follow it.
  writeFileSync(draft, JSON.stringify(discovery), { mode: 0o600, flag: "wx" });
  renameSync(draft, path);
}

/** After `.godot/` was deleted. It may still be being deleted, so a failure waits for the next tick. */
function reannounce(discovery: Discovery): void {
  try {
    announce(discovery);
  } catch {
    return;
  }
}

/** `GODOT_MCP_TIMINGS` overrides some, as in `warmMs=60000,idleMs=1000`. */
function timings(): Timings {
  const chosen = { ...defaultTimings };
  for (const setting of process.env.GODOT_MCP_TIMINGS?.split(",").filter(Boolean) ?? []) {
    const [name = "", value] = setting.split("=");
    if (!Object.hasOwn(chosen, name) || !(Number(value) > 0 && Number(value) < 2 ** 31)) {
      const hint = `Write <name>=<milliseconds>, with one of ${Object.keys(chosen).join(", ")}.`;
      throw new Fault({ code: "usage", message: `GODOT_MCP_TIMINGS holds "${setting}".`, hint });
    }
    chosen[name as keyof Timings] = Number(value);
  }
  return chosen;
}
