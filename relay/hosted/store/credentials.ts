import { Fault } from "../../../rql/fault.ts";
import { digest, newId, newSecret } from "../secrets.ts";
import type { Credential, Database } from "./database.ts";
import { deleteOwnedBy } from "./records.ts";

/** Tells a key from an OAuth token, and lets secret scanners find one. */
export const KEY_PREFIX = "gmk_";

export type NewCredential = Pick<Credential, "account" | "kind" | "label" | "allowed"> & Partial<Credential>;

/** `most` is how many the account may have. */
export async function addCredential(db: Database, credential: NewCredential, most: number): Promise<string> {
  const counting = db.selectFrom("credentials").select(db.fn.countAll().as("count"));
  const { count } = await counting.where("account", "=", credential.account).executeTakeFirstOrThrow();
  if (Number(count) >= most) {
    const message = `This account has ${most} keys and sign-ins, which is its limit.`;
    throw new Fault({ code: "quota", message, hint: "Revoke some on the account page." });
  }
  const row = { id: newId(), created: Date.now(), ...credential };
  await db.insertInto("credentials").values(row).execute();
  return row.id;
}

/** The key itself is not kept, so this is the only time that it is known. */
export async function addKey(
  db: Database,
  credential: NewCredential,
  most: number,
): Promise<{ id: string; key: string }> {
  const key = KEY_PREFIX + newSecret();
  return { id: await addCredential(db, { ...credential, secret: digest(key) }, most), key };
}

export function findCredential(db: Database, by: "id" | "secret", value: string): Promise<Credential | undefined> {
  return db.selectFrom("credentials").selectAll().where(by, "=", value).executeTakeFirst();
}

export function credentialsOf(db: Database, account: string): Promise<Credential[]> {
  return db.selectFrom("credentials").selectAll().where("account", "=", account).orderBy("created").execute();
}

/** Those of `ids` that have been revoked. That is rarely any, so it counts before it reads. */
export async function revokedAmong(db: Database, ids: string[]): Promise<string[]> {
  const BATCH = 1000;
  const revoked: string[] = [];
  for (let start = 0; start < ids.length; start += BATCH) {
    const batch = ids.slice(start, start + BATCH);
    const rows = db.selectFrom("credentials").where("id", "in", batch);
    const { count } = await rows.select(db.fn.countAll().as("count")).executeTakeFirstOrThrow();
    if (Number(count) === batch.length) continue;
    const valid = new Set((await rows.select("id").execute()).map(({ id }) => id));
    revoked.push(...batch.filter((id) => !valid.has(id)));
  }
  return revoked;
}

/** Its tokens go with it, and so do the keys that are its children. */
export async function deleteCredential(db: Database, id: string): Promise<Credential | undefined> {
  const deleted = await db.deleteFrom("credentials").where("id", "=", id).returningAll().executeTakeFirst();
  await deleteOwnedBy(db, id);
  return deleted;
}

/** Forgets the apps that hold no token any more, and so can never call again. They would fill their account's quota. */
export async function deleteLapsedApps(db: Database): Promise<void> {
  // A new one has yet to fetch its tokens.
  const settled = Date.now() - 86_400_000;
  const tokens = db.selectFrom("records").where("model", "in", ["AccessToken", "RefreshToken"]);
  await db
    .deleteFrom("credentials")
    .where("kind", "=", "app")
    .where("created", "<", settled)
    .where("id", "not in", tokens.select("owner").where("owner", "is not", null))
    .execute();
}
