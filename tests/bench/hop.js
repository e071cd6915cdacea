// A process that does nothing with a message but pass it on: to the port that it is given, or else back.
import { once } from "node:events";
import { WebSocket, WebSocketServer } from "ws";

const next = process.argv[2] && new WebSocket(`ws://127.0.0.1:${process.argv[2]}`);
if (next) await once(next, "open");
const pass = (/** @type {WebSocket} */ from, /** @type {WebSocket} */ to) =>
  from.on("message", (/** @type {Buffer} */ data) => to.send(JSON.stringify(JSON.parse(data.toString()))));

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => console.log(server.address().port));
server.on("connection", (socket) => {
  pass(socket, next || socket);
  if (next) pass(next, socket);
});
