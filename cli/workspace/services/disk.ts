import { diskChanges } from "../../../relay/project/disk.ts";
import { presentEditors } from "../../godot/editor.ts";
import { strangerWatch } from "../../godot/strangers.ts";
import { defineService } from "../service.ts";
import { ProjectWatcher } from "../watcher.ts";

const watches = new Map<string, { files: ProjectWatcher; stranger: () => number | undefined }>();

export const diskService = defineService(diskChanges, async ({ since }, { project, onClose }) => {
  if (!watches.has(project)) {
    const files = new ProjectWatcher(project);
    watches.set(project, { files, stranger: strangerWatch(project, () => presentEditors(project)) });
    onClose(() => {
      files.close();
      watches.delete(project);
    });
  }
  const { files, stranger } = watches.get(project)!;
  return { ...(await files.changes(since)), stranger: stranger() };
});
