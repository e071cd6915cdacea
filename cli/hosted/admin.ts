/** What an operator does to a hosted relay's database, whether or not the relay runs. */
import { closeSync, existsSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { sql } from "kysely";
import { newSecret } from "../../relay/hosted/secrets.ts";
import { isPostgres } from "../../relay/hosted/settings.ts";
import { addAccount, passwordLogin, resetPassword, setDisabled } from "../../relay/hosted/store/accounts.ts";
import { credentialsOf, deleteCredential } from "../../relay/hosted/store/credentials.ts";
import { type Account, type Database, openDatabase } from "../../relay/hosted/store/database.ts";
import { Fault } from "../../rql/fault.ts";
import type { CommandResult } from "../command.ts";
import { columns } from "../terminal/columns.ts";

export interface AdminRequest {
  database: string;
  /** An account's name or id, a key's id, or a file. */
  subject: string | undefined;
  /** Without one, a random one is made and shown. */
  password?: string;
  /** How many audit entries to show. */
  last: number;
}

type Action = (db: Database, request: AdminRequest) => Promise<CommandResult>;

const actions = {
  async "add-account"(db, { subject, password }) {
    const secret = password ?? newSecret(18);
    const account = await addAccount(db, required(subject, "a name"), secret);
    return done(db, "add-account", account, password ? undefined : secret);
  },
  async "reset-password"(db, { subject, password }) {
    const [account, secret] = [await findAccount(db, subject), password ?? newSecret(18)];
    await resetPassword(db, account, secret);
    return done(db, "reset-password", account, password ? undefined : secret);
  },
  disable: switchAccount("disable"),
  enable: switchAccount("enable"),
  async accounts(db) {
    const rows = await db.selectFrom("accounts").select(["id", "name", "login", "disabled"]).orderBy("name").execute();
    return table(
      rows.map(({ login, disabled, ...row }) => ({
        ...row,
        by: login.split(" ")[0],
        state: disabled ? "disabled" : "active",
      })),
    );
  },
  async keys(db, { subject }) {
    const rows = await credentialsOf(db, (await findAccount(db, subject)).id);
    return table(rows.map(({ id, kind, pin, allowed, label }) => ({ id, kind, pin, allowed, label })));
  },
  async revoke(db, { subject }) {
    const row = await deleteCredential(db, required(subject, "a key's id"));
    if (!row)
      throw new Fault({ code: "usage", message: "There is no such key.", hint: "See `relay-admin keys <account>`." });
    const { account, id: credential, pin } = row;
    await db
      .insertInto("audit")
      .values({ at: Date.now(), action: "revoke", account, credential, pin, outcome: "ok" })
      .execute();
    return { text: `Revoked ${row.label}.`, data: { id: credential } };
  },
  async audit(db, { subject, last }) {
    const all = db.selectFrom("audit").selectAll().orderBy("at", "desc").limit(last);
    const rows = await (subject ? all.where("account", "=", (await findAccount(db, subject)).id) : all).execute();
    return table(rows.reverse().map((row) => ({ ...row, at: new Date(row.at).toISOString() })));
  },
  async backup(db, { subject, database }) {
    const file = resolve(required(subject, "a file"));
    if (isPostgres(database)) throw new Fault({ code: "usage", message: "Back PostgreSQL up with pg_dump." });
    if (existsSync(file)) throw new Fault({ code: "usage", message: `${file} exists.`, hint: "Name a new file." });
    closeSync(openSync(file, "wx", 0o600));
    await sql`vacuum into ${file}`.execute(db);
    return { text: `Wrote ${file}.`, data: { file } };
  },
} satisfies Record<string, Action>;

export async function administer(action: keyof typeof actions, request: AdminRequest): Promise<CommandResult> {
  const { database } = request;
  if (action !== "add-account" && !isPostgres(database) && !existsSync(database))
    throw new Fault({
      code: "usage",
      message: `There is no database at ${database}.`,
      hint: "Name its folder with --data-dir.",
    });
  const db = await openDatabase(database);
  return actions[action](db, request).finally(() => db.destroy());
}

function switchAccount(action: "disable" | "enable"): Action {
  return async (db, { subject }) => {
    const account = await findAccount(db, subject);
    await setDisabled(db, account.id, action === "disable");
    return done(db, action, account);
  };
}

async function findAccount(db: Database, subject: string | undefined): Promise<Account> {
  const name = required(subject, "an account");
  const query = db.selectFrom("accounts").selectAll();
  const [account, other] = await query
    .where((is) => is.or([is("id", "=", name), is("name", "=", name), is("login", "=", passwordLogin(name))]))
    .execute();
  if (account && !other) return account;
  const message = other ? `Several accounts are named ${name}: use an id.` : `There is no account ${name}.`;
  throw new Fault({ code: "usage", message, hint: "See `relay-admin accounts`." });
}

async function done(db: Database, action: string, { id, name }: Account, password?: string): Promise<CommandResult> {
  await db.insertInto("audit").values({ at: Date.now(), action, account: id, outcome: "ok" }).execute();
  return { text: `${name}: done.${password ? ` The password is ${password}` : ""}`, data: { id, name, password } };
}

function table(rows: object[]): CommandResult {
  const cells = rows.map((row) => Object.values(row).map((value) => String(value ?? "-")));
  return { text: rows[0] ? columns([Object.keys(rows[0]), ...cells]) : "None.", data: rows };
}

function required(subject: string | undefined, what: string): string {
  if (subject) return subject;
  throw new Fault({ code: "usage", message: `Name ${what}.` });
}
