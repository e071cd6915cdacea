import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";
import { Fault } from "../../rql/fault.ts";
import { serverOptions } from "../http/request.ts";
import { LOOPBACK_HOSTS } from "../loopback.ts";
import { version } from "../version.ts";
import { Audit } from "./audit.ts";
import type { Cluster } from "./cluster/cluster.ts";
import { solo } from "./cluster/solo.ts";
import { Front, type Site } from "./front.ts";
import { Gate, type TokenReader } from "./gate.ts";
import type { Instance } from "./instance.ts";
import { log, logFailure } from "./log.ts";
import { Meter } from "./meter.ts";
import { Metrics } from "./metrics.ts";
import { establishOwner } from "./owner.ts";
import { Seats } from "./seats.ts";
import { checkSettings, type Settings } from "./settings.ts";
import { deleteLapsedApps } from "./store/credentials.ts";
import { openDatabase } from "./store/database.ts";
import { deleteExpired } from "./store/records.ts";

export interface HostedRelay {
  /** The origin that clients use. */
  url: string;
  port: number;
  /** Lets the calls under way finish, sends everybody to another instance, and closes. */
  stop(): Promise<void>;
}

/** Longer than the usual load balancer's, so that it is never the relay that closes a connection about to be reused. */
const KEEP_ALIVE_MS = 75_000;
const POLL_MS = 50;

/** Starts one instance of a hosted relay. */
export async function startHostedRelay(settings: Settings): Promise<HostedRelay> {
  checkSettings(settings);
  const db = await openDatabase(settings.database);
  const { redisUrl } = settings;
  const cluster: Cluster = redisUrl ? await (await import("./cluster/redis.ts")).RedisCluster.open(redisUrl) : solo;
  const server = await listen(settings);
  // The routes need the port, so they come after it.
  server.on("request", (_, response) => response.writeHead(503, { "retry-after": "1" }).end());
  const { port, address, family } = server.address() as AddressInfo;
  const own = `http${settings.tls ? "s" : ""}://${family === "IPv6" ? `[${address}]` : address}:${port}`;
  const { origin: url, hostname } = new URL(settings.publicUrl ?? own);
  const hosts = [hostname, ...LOOPBACK_HOSTS];

  let readToken: TokenReader;
  let site: Site | undefined;
  const instance: Instance = {
    settings,
    url,
    hosts,
    db,
    cluster,
    draining: false,
    gate: new Gate(db, (token) => readToken(token)),
    seats: new Seats(db, cluster),
    meter: new Meter(settings.quotas),
    metrics: new Metrics(),
    audit: new Audit(db),
  };
  const owner = await establishOwner(db, settings.auth === "token" ? settings.token : undefined);
  if (owner) readToken = owner;
  else ({ site, readToken } = await (await import("./web/site.ts")).createSite(instance));

  const front = new Front(instance, site);
  server.removeAllListeners("request").on("request", front.request).on("upgrade", front.upgrade);
  joinCluster(instance, front);
  observe(instance);
  const chores = startChores(instance);
  log("info", "listening", { url, port, version, auth: settings.auth, pid: process.pid });

  const stop = async (): Promise<void> => {
    await drain(instance);
    server.close();
    for (const chore of chores) clearInterval(chore);
    // Lets the last replies and close frames leave.
    await delay(2 * POLL_MS);
    cluster.close();
    await instance.audit.flush();
    server.closeAllConnections();
    await db.destroy();
    log("info", "stopped");
  };
  return { url, port, stop };
}

async function listen({ host, port, tls }: Settings): Promise<Server> {
  const options = { ...serverOptions, keepAliveTimeout: KEEP_ALIVE_MS };
  try {
    const server = tls ? createSecureServer({ ...options, ...tls }) : createServer(options);
    await once(server.listen({ port, host, backlog: 4096 }), "listening");
    return server;
  } catch (error) {
    const hint = `Check --host and --port${tls ? ", and that the certificate and its key are in PEM" : ""}.`;
    throw new Fault({
      code: "unreachable",
      message: `Cannot listen on port ${port}: ${(error as Error).message}`,
      hint,
    });
  }
}

function joinCluster({ cluster, gate, seats, settings }: Instance, front: Front): void {
  const inner = createServer(front.request).on("upgrade", front.upgrade);
  cluster.listen({
    accept(stream, from) {
      front.tunnels.set(stream, from);
      inner.emit("connection", stream);
    },
    notice(notice) {
      if (notice.kind === "revoked") gate.review().catch(logFailure("review"));
      if (notice.kind === "removed") void seats.drop(notice.pin);
      if (notice.kind !== "draining") return;
      // Only the home knows when a socket that leads through the draining instance has no call on it.
      for (const [socket, { project }] of front.relayed)
        if (front.tunnels.get(socket) === notice.instance)
          void until(() => project.jobs.size === 0, settings.quotas.drainSeconds).then(() => socket.end());
    },
    rejoined() {
      Promise.all([seats.reclaim(), gate.review()]).catch(logFailure("rejoin"));
    },
  });
}

function observe({ metrics, seats, meter, cluster }: Instance): void {
  metrics.gauge("projects", "Projects whose home is this instance.", () => seats.all().length);
  metrics.gauge("calls", "Calls under way.", () => meter.calls);
  metrics.gauge("tunnels", "Open streams to other instances.", () => cluster.outgoing);
  for (const role of ["editor", "game", "workspace", "agent"] as const) {
    const count = (): number => seats.all().flatMap(({ project }) => project.roster.withRole(role)).length;
    metrics.gauge(`${role}s`, `Attached ${role}s of those projects.`, count);
  }
}

function startChores({ db, gate, seats, meter, audit, settings }: Instance): NodeJS.Timeout[] {
  const every = (seconds: number, name: string, chore: () => unknown): NodeJS.Timeout =>
    setInterval(() => void Promise.resolve().then(chore).catch(logFailure(name)), seconds * 1000);
  return [
    every(0.25, "audit", () => audit.flush()),
    every(1, "backlog", () => meter.shedBacklog()),
    every(3, "review", () => gate.review()),
    every(30, "seats", () => seats.dropIdle()),
    every(600, "expiry", () => deleteExpired(db).then(() => deleteLapsedApps(db))),
    every(600, "audit-expiry", () => audit.deleteOlderThan(settings.quotas.auditDays)),
  ];
}

async function drain(instance: Instance): Promise<void> {
  const { cluster, seats, meter, settings } = instance;
  const seconds = settings.quotas.drainSeconds;
  instance.draining = true;
  log("info", "draining", { calls: meter.calls });
  if (cluster.self) cluster.announce({ kind: "draining", instance: cluster.self });
  // Each project moves on as soon as it is quiet, so that one long call holds up no other.
  const leaving = seats.all().map(async ({ project, row }) => {
    await until(() => project.jobs.size === 0, seconds);
    await delay(POLL_MS);
    await seats.drop(row.pin);
  });
  await Promise.all([...leaving, until(() => cluster.outgoing === 0, seconds)]);
}

async function until(holds: () => boolean, seconds: number): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!holds() && Date.now() < deadline) await delay(POLL_MS);
}
