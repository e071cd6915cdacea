/** Attaches a project on this machine to a hosted relay, and detaches it. */
import { rmSync } from "node:fs";
import type { SessionStatus } from "../../relay/session.ts";
import { hasWorkspace, type Key, type Link, linkPath, readLink, workspacePath } from "../credentials/store.ts";
import { writePrivate } from "../credentials/write.ts";
import { startInBackground } from "../project/background.ts";
import { readDiscovery } from "../project/discovery.ts";
import { policyFile } from "../project/policy.ts";
import { withLock } from "../system/lock.ts";
import { exchange } from "../transport/http.ts";
import { createKey } from "./account.ts";
import { ask, hostedPolicy, revokeKey } from "./api.ts";

/** Gives the project a key of its own at `url`, unless it has one and `renew` is not set. */
export function linkProject(project: string, url: string, renew = false): Promise<Link> {
  return withLock(linkPath(project), async () => {
    const before = readLink(project);
    if (before?.url === url && !renew) return before;
    const made = await createKey(url, "Godot", { path: project, kind: "machine" });
    const link: Link = {
      format: 1,
      url,
      project,
      ...made,
      agents: before?.url === url && before.pin === made.pin ? before.agents : {},
    };
    // The relay enforces the policy, so it must have it before anything can attach. The stricter of the two holds.
    const [own, held] = [policyFile(project).current(), await hostedPolicy(link)];
    await hostedPolicy(link, {
      readOnly: own.readOnly || held.readOnly,
      noCodeExecution: own.noCodeExecution || held.noCodeExecution,
      visible: { ...held.visible, ...own.visible },
    });
    await writePrivate(linkPath(project), link);
    const outdated = link.agents === before?.agents ? [before] : keysOf(before);
    for (const key of outdated) await revokeKey(before?.url ?? url, key).catch(() => {});
    await stopLocalRelay(project);
    return link;
  });
}

/** Revokes the project's keys, which cuts its editor off. With `force` it forgets them even if the relay is away. */
export function unlinkProject(link: Link, force = false): Promise<void> {
  return withLock(linkPath(link.project), async () => {
    await closeHeadlessEditor(link).catch(() => {});
    for (const key of keysOf(link))
      await revokeKey(link.url, key).catch((error: unknown) => force || Promise.reject(error));
    rmSync(linkPath(link.project), { force: true });
  });
}

/** Starts the process that serves the project's files and programs to the relay, unless it runs. */
export function ensureWorkspace(project: string, editorPath?: string): Promise<void> {
  return withLock(workspacePath(project), async () => {
    if (hasWorkspace(project)) return;
    const [command, env] = [["attach", "--foreground"], { GODOT_MCP_CLOUD_URL: undefined }];
    await startInBackground(project, { name: "workspace", command, editorPath, env });
  });
}

function keysOf(link: Link | undefined): Key[] {
  return link ? [...Object.values(link.agents), link] : [];
}

/** An open editor looks for a relay only when it has lost one. */
async function stopLocalRelay(project: string): Promise<void> {
  const local = readDiscovery(project);
  if (!local || local.foreground) return;
  const health = await exchange(`${local.url}/healthz`, { timeoutMs: 5000 }).catch(() => undefined);
  if (health?.pid === local.pid) process.kill(local.pid, "SIGTERM");
}

/** No relay would be left to retire it. One that holds unsaved work refuses. */
async function closeHeadlessEditor({ url, key }: Link): Promise<void> {
  const { editor } = await ask<SessionStatus>(url, key, "/api/system-tools/session-status", {});
  if (editor?.owned && editor.headless) await ask(url, key, "/api/system-tools/session-close", { ownedOnly: true });
}
