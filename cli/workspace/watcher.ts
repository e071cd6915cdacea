/** Notes which of a project's files change, so that its editor need not look at them all before each call. */
import { randomUUID } from "node:crypto";
import { type FSWatcher, lstatSync, readdirSync, realpathSync, statfsSync, statSync, watch } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { DiskChanges } from "../../relay/project/disk.ts";

/** Below the 16,384 events that inotify queues before it drops some, which Node does not report. */
const MAX_EVENTS = 10_000;
const COOKIE_MS = 2000;
/** NFS, SMB, CIFS, 9P, FUSE and VirtualBox, on which Linux does not hear of another machine's writes. */
const SHARED_FILE_SYSTEMS = [0x69_69, 0xfe_53_4d_42, 0xff_53_4d_42, 0x01_02_19_97, 0x65_73_55_46, 0x78_6f_42_56];

export class ProjectWatcher {
  readonly #project: string;
  /** Whether the system watches a whole tree, and reports late. Otherwise it is inotify. */
  readonly #recursive: boolean;
  readonly #watchers = new Map<string, FSWatcher>();
  /** The number of each path's last event. */
  readonly #changed = new Map<string, number>();
  readonly #cookies = new Map<string, () => void>();
  /** Names an unbroken stretch of watching. */
  #epoch: string | undefined;
  #events = 0;
  #unwatchable = false;

  constructor(project: string, recursive: boolean = process.platform !== "linux") {
    this.#project = project;
    this.#recursive = recursive;
  }

  /** Includes every write that ended before this call. */
  async changes(since = ""): Promise<DiskChanges> {
    // inotify queues an event during the write itself, so the turn that read the request has also read that.
    if (this.#epoch) await (this.#recursive ? this.#cookie() : nextTurn());
    if (!this.#epoch && !this.#unwatchable) this.#start();
    const [epoch, seen] = since.split(" ");
    const cursor = `${this.#epoch} ${this.#events}`;
    if (!this.#epoch || epoch !== this.#epoch) return { cursor };
    const newer = cursor === since ? [] : [...this.#changed].filter(([, event]) => event > Number(seen));
    return { cursor, paths: newer.map(([path]) => `res://${path}`) };
  }

  close(): void {
    this.#unwatch("");
    this.#changed.clear();
    this.#epoch = undefined;
    this.#events = 0;
  }

  #start(): void {
    this.#epoch = randomUUID();
    this.#unwatchable = process.platform === "linux" && SHARED_FILE_SYSTEMS.includes(statfsSync(this.#project).type);
    if (!this.#unwatchable) this.#watch("", []);
    if (this.#unwatchable) this.close();
  }

  /** `inside` holds the real folders above, so that a link cannot lead in a circle. */
  #watch(folder: string, inside: string[]): void {
    const path = join(this.#project, folder);
    try {
      const isLink = lstatSync(path).isSymbolicLink();
      if (!statSync(path).isDirectory()) return isLink ? this.#watchLinkedFile(folder) : undefined;
      const real = realpathSync.native(path);
      if (inside.some((outer) => join(outer, "/").startsWith(join(real, "/")))) return;
      const below = [...inside, real];
      // A watch of a whole tree covers the folders in it, but does not follow links.
      if (!this.#recursive || isLink || !folder)
        this.#listen(folder, real, this.#recursive, (event, name) => {
          const changed = posix.join(folder, this.#recursive ? name.replaceAll("\\", "/") : name);
          if (!this.#note(changed) || event !== "rename") return;
          const [again, above] = name === ".gdignore" ? [folder, inside] : [changed, below];
          if (this.#watchers.has(again)) this.#unwatch(again);
          this.#watch(again, above);
          if (this.#unwatchable) this.close();
        });
      const entries = readdirSync(path, { withFileTypes: true });
      if (folder && entries.some(({ name }) => name === ".gdignore")) return;
      for (const entry of entries)
        if (!entry.isFile() && !entry.name.startsWith(".")) this.#watch(posix.join(folder, entry.name), below);
    } catch (error) {
      // The editor cannot see into such a folder either. Any other error is the system's limit on watches.
      this.#unwatchable ||= !["ENOENT", "ENOTDIR", "EACCES", "ELOOP"].includes(
        (error as NodeJS.ErrnoException).code ?? "",
      );
    }
  }

  /** In the real file's folder, since a save may put a new file in its place. */
  #watchLinkedFile(link: string): void {
    const real = realpathSync.native(join(this.#project, link));
    this.#listen(link, dirname(real), false, (_, name) => name === basename(real) && this.#note(link));
  }

  #listen(key: string, path: string, recursive: boolean, listener: (event: string, name: string) => void): void {
    const watcher = watch(path, { recursive, persistent: false }, (event, name) =>
      name === null ? this.close() : listener(event, name),
    );
    this.#watchers.get(key)?.close();
    this.#watchers.set(key, watcher.on("error", this.close.bind(this)));
  }

  #unwatch(top: string): void {
    for (const [folder, watcher] of this.#watchers) {
      if (top && folder !== top && !folder.startsWith(`${top}/`)) continue;
      watcher.close();
      this.#watchers.delete(folder);
    }
  }

  /** Returns whether the path is one that Godot sees, and watching goes on. */
  #note(path: string): boolean {
    this.#cookies.get(basename(path))?.();
    const hidden = /(^|\/)\.(?!gdignore$)/.test(path);
    if (hidden && this.#recursive) return false;
    if (++this.#events > MAX_EVENTS) this.close();
    else if (!hidden) this.#changed.set(path, this.#events);
    return !hidden && this.#epoch !== undefined;
  }

  /** Events come in order, so once a file of our own is reported, all earlier writes have been. */
  async #cookie(): Promise<void> {
    const name = `.cookie-${randomUUID()}`;
    const path = join(this.#project, ".godot", name);
    const arrived = await new Promise<boolean>((resolve) => {
      this.#cookies.set(name, () => resolve(true));
      setTimeout(resolve, COOKIE_MS, false).unref();
      writeFile(path, "").catch(() => resolve(false));
    });
    this.#cookies.delete(name);
    rm(path, { force: true }).catch(() => {});
    this.#unwatchable ||= !arrived;
    if (!arrived) this.close();
  }
}
