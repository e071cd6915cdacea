import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { onTestFinished, test } from "vitest";
import { expect, freshProject } from "../support/fixtures.ts";

const hasIpv6 = Object.values(networkInterfaces()).some((all) => all.some(({ address }) => address === "::1"));

/** Another program on that address, which counts who comes to it. */
async function occupy(host, port) {
  const other = { visits: 0 };
  const server = createServer((socket) => (other.visits++, socket.destroy()));
  await once(server.listen(port, host), "listening");
  onTestFinished(() => void server.close());
  return other;
}

async function withRelay() {
  const project = await freshProject({ env: { NODE_OPTIONS: "--dns-result-order=ipv6first" } });
  expect((await project.cli(["run-system-tool", "ping"])).stdout).toBe("pong\n");
  return { project, address: new URL(project.relay().url) };
}

test.runIf(hasIpv6)("callers and the editor reach the relay by IPv4, whoever has its port on IPv6", async () => {
  const { project, address } = await withRelay();
  // What `localhost` means differs between systems, and between Node and Godot.
  expect(address.hostname).toBe("127.0.0.1");
  const other = await occupy("::1", Number(address.port));
  expect((await project.cli(["exec", "6 * 7"])).stdout).toBe("42\n");
  expect(await (await project.agent()).exec("6 * 7")).toBe("42");
  expect(other.visits).toBe(0);
});

// Only Linux has more loopback addresses, and it refuses this one if the relay holds the port on all of them.
test.runIf(process.platform === "linux")("each relay has a port of its own, on one address alone", async () => {
  const [first, second] = [await withRelay(), await withRelay()];
  expect(first.address.port).not.toBe(second.address.port);
  await expect(occupy("127.0.0.2", Number(first.address.port))).resolves.toEqual({ visits: 0 });
});
