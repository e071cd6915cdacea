import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, isAbsolute, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Fault } from "../../rql/fault.ts";
import { assertInside } from "../installer/folder.ts";
import { searchPath, thisMachine, type Machine } from "../system/machine.ts";
import { ConfigFile, type Table } from "./config-file.ts";
import { localServer, type LocalServerOptions } from "./local-server.ts";
import { agentIds, agents, userPath, type AgentId, type McpServer } from "./table.ts";

export interface SetupMcpOptions extends LocalServerOptions {
  /** The default starts `godot-cli mcp` over stdio. One with `headers` holds a secret, so its scope is always `user`. */
  server?: McpServer;
  /** Whether to write the project's config file or the user's. The default is the project's, if the agent has one. */
  scope?: Scope;
  remove?: boolean;
  dryRun?: boolean;
}

export type Scope = "project" | "user";

export interface McpChange {
  agent: AgentId;
  file: string;
  /** The server's name in the file. */
  name: string;
  status: "added" | "updated" | "unchanged" | "removed" | "absent";
  /** The fields that were set, with header values hidden. */
  entry?: Table;
}

export interface AgentState {
  agent: AgentId;
  name: string;
  /** Whether the user seems to have it. */
  detected: boolean;
  file: string;
  /** The program and arguments of this project's stdio entry, or the URL of its HTTP one. */
  configured?: string[] | string;
  /** Why its config could not be read. */
  problem?: string;
}

const SERVER_NAME = "godot-cli";
/** Every field that says how to reach a server, in any client. All other fields of our entry are the user's. */
const TRANSPORT_FIELDS = ["type", "command", "args", "url", "httpUrl", "serverUrl", "headers", "http_headers"];
const ENVIRONMENT_FIELDS = ["env", "environment"];

/** Where an agent keeps this project's server. A user's file serves many projects, so there the name tells them apart. */
export function placeOf(id: AgentId, project: string, scope: Scope, machine: Machine): { file: string; name: string } {
  const inProject = scope === "project" && agents[id].project?.map((file) => join(project, file));
  const files = inProject || agents[id].user.map((file) => userPath(file, machine));
  const slug = basename(project)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "")
    .slice(0, 12);
  const mark = createHash("sha256").update(project).digest("hex").slice(0, 4);
  return {
    file: files.find(existsSync) ?? files[0]!,
    name: inProject ? SERVER_NAME : `godot-${slug}${slug && "-"}${mark}`,
  };
}

const readConfig = (id: AgentId, file: string): Promise<ConfigFile> =>
  ConfigFile.read(file, agents[id].servers ?? "mcpServers");

function entryFor(id: AgentId, server: McpServer): Table {
  const { name, stdio, http } = agents[id];
  const entry = "url" in server ? http?.(server) : (stdio?.(server) ?? server);
  if (entry) return JSON.parse(JSON.stringify(entry)) as Table;
  const message = `${name}'s config file can only start local programs.`;
  throw new Fault({ code: "unsupported", message, hint: "Use the stdio entry, or add the URL in the app itself." });
}

/** Our fields over what the user added to the entry, such as approved tools or more variables. */
function merged(before: Table | undefined, ours: Table, isHttp: boolean): Table {
  const dropped = isHttp ? [...TRANSPORT_FIELDS, ...ENVIRONMENT_FIELDS] : TRANSPORT_FIELDS;
  const entry = {
    ...Object.fromEntries(Object.entries(before ?? {}).filter(([key]) => !dropped.includes(key))),
    ...ours,
  };
  for (const key of ENVIRONMENT_FIELDS.filter((field) => entry[field])) {
    const earlier = { ...(before?.[key] as Table | undefined) };
    // A Godot that is named is never passed over for another, so one that is gone would fail every call.
    if (isAbsolute(String(earlier.GODOT_BIN)) && !existsSync(String(earlier.GODOT_BIN))) delete earlier.GODOT_BIN;
    entry[key] = { ...earlier, ...(ours[key] as Table | undefined) };
  }
  return entry;
}

function withoutSecrets(entry: Table): Table {
  return Object.fromEntries(
    Object.entries(entry).map(([key, value]) => [key, key.endsWith("headers") ? "hidden" : value]),
  );
}

/** Adds this project's server to an agent's config, or removes it. The rest of the file stays as it is. */
export async function setupMcp(id: AgentId, folder: string, options: SetupMcpOptions = {}): Promise<McpChange> {
  const { machine = thisMachine(), remove, dryRun } = options;
  const project = realpathSync.native(folder);
  const secret = options.server !== undefined && "url" in options.server && options.server.headers !== undefined;
  const { file, name } = placeOf(id, project, secret ? "user" : (options.scope ?? "project"), machine);
  const inProject = name === SERVER_NAME;
  if (inProject) assertInside(project, file);
  const config = await readConfig(id, file);
  const before = config.entry(name);

  const server = remove ? undefined : (options.server ?? (await localServer(project, options)));
  const ours = server && entryFor(id, server);
  const text = config.with(name, ours && merged(before, ours, "url" in server));
  const changed = text !== config.text;
  if (changed && !dryRun) {
    await mkdir(dirname(file), { recursive: true });
    if (text === undefined) await rm(file);
    else await writeFileAtomic(file, text, secret ? { mode: 0o600 } : {});
  }
  const status = remove ? (changed ? "removed" : "absent") : !changed ? "unchanged" : before ? "updated" : "added";
  return { agent: id, file, name, status, entry: ours && withoutSecrets(ours) };
}

function isDetected(id: AgentId, machine: Machine): boolean {
  const { marks, program } = agents[id];
  const endings = machine.platform === "win32" ? [".exe", ".cmd"] : [""];
  const programs = searchPath(machine).flatMap((folder) => endings.map((ending) => join(folder, program + ending)));
  return [...marks.map((mark) => userPath(mark, machine)), ...(program ? programs : [])].some(existsSync);
}

async function stateOf(id: AgentId, project: string, machine: Machine): Promise<AgentState> {
  const places = (["project", "user"] as const).map((scope) => placeOf(id, project, scope, machine));
  const state = { agent: id, name: agents[id].name, detected: isDetected(id, machine), file: places[0]!.file };
  for (const { file, name } of places) {
    const config = await readConfig(id, file).catch((error: Error) => error);
    if (config instanceof Error) return { ...state, file, problem: config.message };
    const entry = config.entry(name);
    if (!entry) continue;
    const url = (entry.url ?? entry.httpUrl ?? entry.serverUrl) as string | undefined;
    return { ...state, file, configured: url ?? ([entry.command, entry.args ?? []].flat() as string[]) };
  }
  return state;
}

/** Every agent that can be set up: whether the user has it, and whether it knows this project. */
export function listAgents(project: string, machine: Machine = thisMachine()): Promise<AgentState[]> {
  return Promise.all(agentIds.map((id) => stateOf(id, realpathSync.native(project), machine)));
}

/** The agents that know this project. Some read the same file, which then stands for the one that the user has. */
export async function configuredAgents(project: string): Promise<AgentState[]> {
  const states = (await listAgents(project)).filter(
    ({ configured, problem, detected }) => configured || (problem && detected),
  );
  const sharing = (state: AgentState): AgentState[] => states.filter(({ file }) => file === state.file);
  return states.filter(
    (state) => state.detected || (sharing(state)[0] === state && !sharing(state).some(({ detected }) => detected)),
  );
}
