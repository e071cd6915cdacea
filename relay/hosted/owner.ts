import type { TokenReader } from "./gate.ts";
import { digest, isSame } from "./secrets.ts";
import { ensureAccount } from "./store/accounts.ts";
import type { Database } from "./store/database.ts";

/** Gives the one token of `--auth token` its account, and revokes any earlier one with the keys that it made. */
export async function establishOwner(db: Database, token: string | undefined): Promise<TokenReader | undefined> {
  const id = token ? `token-${digest(token).slice(0, 12)}` : "";
  const owners = db.selectFrom("accounts").select("id").where("login", "=", "token");
  await db
    .deleteFrom("credentials")
    .where("account", "in", owners)
    .where("kind", "=", "sign-in")
    .where("id", "!=", id)
    .execute();
  if (!token) return undefined;
  const { id: account } = await ensureAccount(db, "token", "owner");
  await db
    .insertInto("credentials")
    .values({ id, account, kind: "sign-in", label: "The relay's token", allowed: "execute", created: Date.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  return async (offered) => (isSame(offered, token) ? { id, expires: Infinity, owner: true } : undefined);
}
