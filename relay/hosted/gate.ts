import { LRUCache } from "lru-cache";
import { digest } from "./secrets.ts";
import { findCredential, KEY_PREFIX, revokedAmong } from "./store/credentials.ts";
import type { Credential, Database } from "./store/database.ts";

/** Whoever holds a valid token. */
export interface Caller extends Pick<Credential, "id" | "account" | "pin" | "allowed"> {
  /** `owner` holds the one token of `--auth token`. */
  kind: Credential["kind"] | "owner";
  standing: Standing;
}

/** Whether a credential still holds, and the connections that end when it does not. */
export class Standing {
  revoked = false;
  /** When the database last vouched for its token. */
  seen = 0;
  readonly #cuts = new Set<() => void>();

  get inUse(): boolean {
    return this.#cuts.size > 0;
  }

  /** Calls `cut` if the credential is revoked. Returns the function that stops the watching. */
  watch(cut: () => void): () => void {
    this.#cuts.add(cut);
    return () => this.#cuts.delete(cut);
  }

  revoke(): void {
    this.revoked = true;
    for (const cut of this.#cuts) cut();
  }
}

/** Finds the grant that a token other than a key stands for. */
export type TokenReader = (token: string) => Promise<{ id: string; expires: number; owner?: true } | undefined>;

/** How long a token is known without asking the database. A revocation does not wait for that. */
const CACHE_MS = 60_000;

/** Turns tokens into callers, and cuts off those whose credentials have been revoked. */
export class Gate {
  readonly #db: Database;
  readonly #read: TokenReader;
  readonly #callers = new LRUCache<string, Caller>({ max: 16_384, ttl: CACHE_MS });
  /** The credentials that are cached or in use. */
  readonly #live = new Map<string, Standing>();

  constructor(db: Database, read: TokenReader) {
    this.#db = db;
    this.#read = read;
  }

  async identify(token: string): Promise<Caller | undefined> {
    const secret = digest(token);
    const known = this.#callers.get(secret);
    if (known) return known.standing.revoked ? undefined : known;
    const grant = await this.#read(token);
    if (!grant && !token.startsWith(KEY_PREFIX)) return undefined;
    const row = await (grant ? findCredential(this.#db, "id", grant.id) : findCredential(this.#db, "secret", secret));
    if (!row) return undefined;
    const { id, account, pin, allowed } = row;
    const standing = this.#live.get(id) ?? new Standing();
    standing.seen = Date.now();
    this.#live.set(id, standing);
    const caller: Caller = { id, account, pin, allowed, kind: grant?.owner ? "owner" : row.kind, standing };
    const ttl = Math.max(1, Math.min(CACHE_MS, (grant?.expires ?? Infinity) - Date.now()));
    this.#callers.set(secret, caller, { ttl });
    return caller;
  }

  /** Looks for revocations in the database, so it finds those of any instance and of `relay-admin`. */
  async review(): Promise<void> {
    for (const id of await revokedAmong(this.#db, [...this.#live.keys()])) {
      this.#live.get(id)?.revoke();
      this.#live.delete(id);
    }
    const stale = Date.now() - 2 * CACHE_MS;
    for (const [id, { inUse, seen }] of this.#live) if (!inUse && seen < stale) this.#live.delete(id);
  }
}
