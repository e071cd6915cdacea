import { Fault } from "../../../rql/fault.ts";
import { openPolicy, type Policy } from "../../policy.ts";
import { newId } from "../secrets.ts";
import type { Database, ProjectRow } from "./database.ts";

const PIN = /^[0-9a-f]{12}$/;
const LONGEST_PATH = 600;

export function projectsOf(db: Database, account: string): Promise<ProjectRow[]> {
  return db.selectFrom("projects").selectAll().where("account", "=", account).orderBy("name").orderBy("pin").execute();
}

/** Another account's project looks the same as one that does not exist. */
export async function requireProject(db: Database, account: string, pin: string): Promise<ProjectRow> {
  const query = db.selectFrom("projects").selectAll().where("pin", "=", pin).where("account", "=", account);
  const project = PIN.test(pin) && (await query.executeTakeFirst());
  if (project) return project;
  throw noSuchProject();
}

export function noSuchProject(): Fault {
  return new Fault({
    code: "not-found",
    message: "This credential reaches no project with that pin.",
    hint: "Run `godot-cli setup-mcp` in the project for its address and key.",
  });
}

/** Godot writes Windows paths with forward slashes. */
export function storedPath(path: string): string {
  return path.replaceAll("\\", "/");
}

/** The project in that folder of that machine, which is registered if it is new. `most` is the account's limit. */
export async function ensureProject(
  db: Database,
  place: Pick<ProjectRow, "account" | "machine" | "path">,
  most: number,
): Promise<ProjectRow> {
  const path = storedPath(place.path);
  if (!path || path.length > LONGEST_PATH || /\p{Cc}/u.test(path)) {
    const message = `A project's path is up to ${LONGEST_PATH} characters, none of them a control character.`;
    throw new Fault({ code: "invalid-arguments", message });
  }
  const owned = db.selectFrom("projects").where("account", "=", place.account);
  const known = await owned
    .selectAll()
    .where("machine", "=", place.machine)
    .where("path", "=", path)
    .executeTakeFirst();
  if (known) return known;
  const { count } = await owned.select(db.fn.countAll().as("count")).executeTakeFirstOrThrow();
  if (Number(count) >= most) {
    const message = `This account has ${most} projects, which is its limit.`;
    throw new Fault({ code: "quota", message, hint: "Remove some on the account page." });
  }
  const name = path.slice(path.lastIndexOf("/") + 1);
  return db
    .insertInto("projects")
    .values({ ...place, path, pin: newId(6), name, policy: JSON.stringify(openPolicy) })
    .onConflict((conflict) => conflict.columns(["account", "machine", "path"]).doUpdateSet({ name }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function savePolicy(db: Database, pin: string, policy: Policy): Promise<void> {
  await db
    .updateTable("projects")
    .set({ policy: JSON.stringify(policy) })
    .where("pin", "=", pin)
    .execute();
}

/** Its keys go with it, and so do the tokens of the apps that reach it alone. */
export async function deleteProject(db: Database, { pin }: ProjectRow): Promise<void> {
  const credentials = db.selectFrom("credentials").select("id").where("pin", "=", pin);
  await db.deleteFrom("records").where("owner", "in", credentials).execute();
  await db.deleteFrom("projects").where("pin", "=", pin).execute();
}
