// The least that an MCP server on the official SDK could do: send each call to a port, and return what comes back.
import { once } from "node:events";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { WebSocket } from "ws";

const socket = new WebSocket(`ws://127.0.0.1:${process.argv[2]}`);
await once(socket, "open");
process.stdin.on("end", () => socket.close());
serveStdio(() => {
  const server = new Server({ name: "bare", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/call", async ({ params }) => {
    socket.send(JSON.stringify(params.arguments));
    return { content: [{ type: "text", text: String(await once(socket, "message").then(([data]) => data)) }] };
  });
  return server;
});
