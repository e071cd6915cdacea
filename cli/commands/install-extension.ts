import { Fault } from "../../rql/fault.ts";
import { type CommandResult, defineCommand } from "../command.ts";
import { folderReport } from "../installer/report.ts";
import { enclosingProject, findProject } from "../project/find.ts";
import { createExtension, type ExtensionState, installExtension, listExtensions } from "../setup/extensions.ts";
import { columns } from "../terminal/columns.ts";
import { forceOption } from "./shared/options.ts";

function row({ id, installed, problem, description }: ExtensionState): string[] {
  return [id, problem ? "broken" : installed ? "installed" : "-", problem ?? description];
}

/** The catalog can be listed from outside any project. */
async function list(path: string | undefined): Promise<CommandResult> {
  const extensions = await listExtensions(path === undefined ? enclosingProject() : findProject(path));
  return { text: columns(extensions.map(row)), data: extensions };
}

export default defineCommand({
  description: "Add an extension's vocabulary to a project. A running editor needs no restart.",
  args: { extension: { description: "a bundled extension's id, or a folder, zip or URL", optional: true } },
  options: {
    list: { type: "boolean", description: "list the bundled extensions and the project's own" },
    new: { type: "boolean", description: "start an extension of your own, with this name" },
    ...forceOption,
  },
  examples: [
    "godot-cli install-extension tilemap ./game",
    "godot-cli install-extension --list",
    "godot-cli install-extension ./quests.zip",
    "godot-cli install-extension quests --new",
  ],
  async run(context) {
    const { args, options, path, progress, signal } = context;
    if (options.list) return list(path ?? args.extension);
    if (args.extension === undefined)
      throw new Fault({ code: "usage", message: "Name an extension.", hint: "--list shows those there are." });
    const change = options.new
      ? await createExtension(context.project, args.extension)
      : await installExtension(context.project, args.extension, { force: options.force, progress, signal });
    const report = { ...folderReport([change]), data: change };
    if (!change.problem) return { ...report, text: `${report.text}\nIts guide: godot-cli schema ${change.id}` };
    const hint = `Fix it in ${change.folder}, or run \`godot-cli remove-extension ${change.id}\`.`;
    return { ...report, failure: { code: "broken-extension", message: change.problem, hint } };
  },
});
