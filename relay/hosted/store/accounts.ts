import { Fault } from "../../../rql/fault.ts";
import { hashPassword, isPassword, newId } from "../secrets.ts";
import { credentialsOf, deleteCredential } from "./credentials.ts";
import type { Account, Database } from "./database.ts";
import { deleteOwnedBy } from "./records.ts";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._+@-]{0,99}$/u;
const SHORTEST_PASSWORD = 12;

export const passwordLogin = (name: string): string => `password ${name.normalize().toLowerCase()}`;

export async function addAccount(db: Database, name: string, password: string): Promise<Account> {
  if (!NAME.test(name))
    throw new Fault({ code: "usage", message: "A name is up to 100 letters, digits and any of . _ + @ -" });
  const login = passwordLogin(name);
  const added = await db
    .insertInto("accounts")
    .values({ id: newId(), login, name, password: await checkedHash(password), disabled: 0 })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  if (added) return added;
  throw new Fault({ code: "usage", message: `${name} has an account already.`, hint: "Use reset-password." });
}

/** The account of somebody whom another party vouches for. */
export function ensureAccount(db: Database, login: string, name: string): Promise<Account> {
  return db
    .insertInto("accounts")
    .values({ id: newId(), login, name, disabled: 0 })
    .onConflict((conflict) => conflict.column("login").doUpdateSet({ name }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

export function activeAccount(db: Database, id: string): Promise<Account | undefined> {
  return db.selectFrom("accounts").selectAll().where("id", "=", id).where("disabled", "=", 0).executeTakeFirst();
}

export async function accountWithPassword(db: Database, name: string, password: string): Promise<Account | undefined> {
  const query = db.selectFrom("accounts").selectAll().where("login", "=", passwordLogin(name));
  const account = NAME.test(name) ? await query.executeTakeFirst() : undefined;
  return (await isPassword(password, account?.password)) && !account?.disabled ? account : undefined;
}

/** Whoever knew the old password loses all that it gave them. */
export async function resetPassword(
  db: Database,
  { id, name, password: old }: Account,
  password: string,
): Promise<void> {
  if (!old) throw new Fault({ code: "usage", message: `${name} does not sign in with a password.` });
  await db
    .updateTable("accounts")
    .set({ password: await checkedHash(password) })
    .where("id", "=", id)
    .execute();
  await signOutEverywhere(db, id);
}

export async function setDisabled(db: Database, id: string, disabled: boolean): Promise<void> {
  await db
    .updateTable("accounts")
    .set({ disabled: disabled ? 1 : 0 })
    .where("id", "=", id)
    .execute();
  if (disabled) await signOutEverywhere(db, id);
}

async function signOutEverywhere(db: Database, account: string): Promise<void> {
  await deleteOwnedBy(db, account);
  for (const { id } of await credentialsOf(db, account)) await deleteCredential(db, id);
}

function checkedHash(password: string): Promise<string> {
  if (password.length >= SHORTEST_PASSWORD) return hashPassword(password);
  throw new Fault({ code: "usage", message: `A password needs ${SHORTEST_PASSWORD} characters or more.` });
}
