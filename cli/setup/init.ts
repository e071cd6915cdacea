import { readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { localServer } from "../agents/local-server.ts";
import { asAgent } from "../agents/probe.ts";
import { listAgents, setupMcp } from "../agents/setup-mcp.ts";
import { installSkills } from "../agents/skills.ts";
import { agents, type AgentId } from "../agents/table.ts";
import { findGodot, GODOT_VARIABLES, usesDotnet } from "../godot/find.ts";
import { DEFAULT_GODOT, installGodot } from "../godot/install.ts";
import type { FolderChange } from "../installer/folder.ts";
import { folderReport } from "../installer/report.ts";
import { findProject } from "../project/find.ts";
import type { TransferOptions } from "../system/download.ts";
import { createProject } from "./create-project.ts";
import { check, checkGodot, checkLink, type Check } from "./doctor.ts";
import { installPlugin } from "./plugin.ts";
import { updateProject } from "./update.ts";

export interface InitOptions extends TransferOptions {
  /** The default is the agents that the user seems to have. */
  agents?: AgentId[];
  editorPath?: string;
  /** Asked before Godot is downloaded. Without it, a missing Godot is an error. */
  confirm?: (question: string) => Promise<boolean>;
  /** A mirror of Godot's official downloads. */
  baseUrl?: string;
}

/** What a folder holds when a repository has just been made for a game. */
const BOILERPLATE = /^(\.|readme|licen[cs]e)/i;

function outcome(message: string, changes: FolderChange[]): Omit<Check, "name"> {
  const { warnings } = folderReport(changes);
  return { status: warnings.length > 0 ? "warning" : "ok", message: [message, ...warnings].join("\n") };
}

async function ensureGodot(dotnet: boolean, options: InitOptions): Promise<void> {
  const { editorPath, confirm } = options;
  await findGodot({ editorPath, dotnet }).catch(async (error: unknown) => {
    const isNamed = editorPath || GODOT_VARIABLES.some((variable) => process.env[variable]);
    if (isNamed || !(await confirm?.(`Godot was not found. Download ${DEFAULT_GODOT}${dotnet ? " .NET" : ""}?`)))
      throw error;
    await installGodot({ ...options, dotnet });
  });
}

/** Takes a project, or an empty folder, to a working agent. Each step's verdict is returned, and it is safe to repeat. */
export async function initProject(path = ".", options: InitOptions = {}): Promise<Check[]> {
  const { editorPath, progress } = options;
  const found = statSync(path, { throwIfNoEntry: false });
  const isNew = !found || (found.isDirectory() && readdirSync(path).every((name) => BOILERPLATE.test(name)));
  await ensureGodot(!isNew && (await usesDotnet(findProject(path))), options);
  if (isNew) await createProject(path);
  const project = findProject(path);
  const addon = await installPlugin(project);
  const checks: Check[] = [
    await check("godot", () => checkGodot(project, editorPath)),
    { name: "project", status: "ok", message: `${project}${isNew ? ", created" : ""}` },
    { name: "addon", ...outcome(addon.status, await updateProject(project)) },
  ];

  const server = await localServer(project, { editorPath });
  const detected = (await listAgents(project)).filter((state) => state.detected).map(({ agent }) => agent);
  const ids = options.agents?.length ? options.agents : detected;
  for (const id of ids) {
    checks.push(
      await check(id, async () => ({ status: "ok", message: (await setupMcp(id, project, { server })).file })),
    );
  }
  if (ids.length === 0) {
    const fix = "Run `godot-cli init --agent <id>`; `godot-cli setup-mcp --list` names them.";
    checks.push({ name: "agents", status: "warning", message: "none was detected", fix });
  }

  progress?.({ message: "Asking the editor; a large project's first import takes a while" });
  let vocabulary: string | undefined;
  const link = await check("link", () =>
    asAgent(server, async (call) => {
      vocabulary = await call("rql-schema", {});
      return checkLink(call);
    }),
  );
  const skills = await check("skills", async () => {
    const changes = await installSkills(project, { agents: ids.filter((id) => agents[id].skills), vocabulary });
    return outcome([...new Set(changes.map(({ folder }) => dirname(folder)))].join(", "), changes);
  });
  return [...checks, skills, link];
}
