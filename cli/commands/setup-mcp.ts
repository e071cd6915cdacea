import { Fault } from "../../rql/fault.ts";
import { listAgents, setupMcp, type AgentState } from "../agents/setup-mcp.ts";
import { agentIds } from "../agents/table.ts";
import { defineCommand } from "../command.ts";
import { modeOf } from "../connection/endpoint.ts";
import { enclosingProject } from "../project/find.ts";
import { columns } from "../terminal/columns.ts";
import { connectionOptions, editorPathOption } from "./shared/options.ts";

function row({ agent, detected, configured, problem, file }: AgentState): string[] {
  return [agent, problem ? "unreadable" : configured ? "configured" : detected ? "detected" : "-", file];
}

export default defineCommand({
  description: "Add this project's MCP server to an agent's config.",
  args: { agent: { description: "the MCP client", choices: agentIds, optional: true } },
  options: {
    list: { type: "boolean", description: "list the agents, their config files and their state" },
    remove: { type: "boolean", description: "take the server out of the config" },
    dryRun: { type: "boolean", description: "show the entry and write nothing" },
    scope: {
      type: "string",
      choices: ["project", "user"],
      description: "whose config file (default: the project's, if the agent reads one)",
    },
    ...editorPathOption,
    mode: { type: "string", value: "mode", description: "Local, or Cloud (the default for an attached project)" },
    cloudUrl: connectionOptions.cloudUrl,
    pin: { type: "toggle", description: "Cloud: name the project in the address (the default)" },
    oauth: { type: "boolean", description: "Cloud: let the agent sign in by itself, and make no key" },
    readOnly: { type: "toggle", description: "Cloud: give the agent a key that can only read" },
    regenerateKey: { type: "boolean", description: "Cloud: make a new key, and revoke the agent's old one" },
  },
  examples: [
    "godot-cli setup-mcp claude-code ./game",
    "godot-cli setup-mcp --list",
    "godot-cli setup-mcp codex --scope user --dry-run",
    "godot-cli setup-mcp cursor --remove",
    "godot-cli setup-mcp cursor --mode Cloud --read-only",
  ],
  async run(context) {
    const { args, options, path } = context;
    if (options.list) {
      const states = await listAgents(path ? context.project : (enclosingProject() ?? "."));
      return { text: columns(states.map(row)), data: states };
    }
    if (!args.agent)
      throw new Fault({ code: "usage", message: "Name an agent.", hint: `One of: ${agentIds.join(", ")}.` });
    const { pin, oauth, readOnly, regenerateKey } = options;
    const isCloud = modeOf({ ...options, path }) === "Cloud";
    if (!isCloud && (oauth || regenerateKey || (pin ?? readOnly) !== undefined))
      throw new Fault({
        code: "usage",
        message: "Pins, keys and --oauth are for a hosted relay.",
        hint: "Run `godot-cli login` first. For a local read-only policy, use `godot-cli configure --read-only`.",
      });
    const setUp = isCloud ? (await import("../cloud/setup-mcp.ts")).setupCloudMcp : setupMcp;
    const change = await setUp(args.agent, context.project, options);
    const line = `${change.file}: ${change.name} ${change.status}`;
    const preview = change.entry ? `\n${JSON.stringify(change.entry, null, 2)}` : "";
    return { text: options.dryRun ? `${line} (dry run)${preview}` : line, data: change };
  },
});
