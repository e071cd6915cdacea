import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { Fault } from "../../../rql/fault.ts";
import { clientAddress, type Instance } from "../instance.ts";
import { digest, newSecret } from "../secrets.ts";
import { activeAccount } from "../store/accounts.ts";
import type { Account } from "../store/database.ts";
import { Records } from "../store/records.ts";
import type { Html } from "./html.ts";

const SESSION_SECONDS = 12 * 3600;
const FORM_BYTES = 8192;

/** What serves each "METHOD /path". */
export type Pages = Record<string, (visit: Visit) => Promise<void> | void>;

/** One request from a browser. */
export class Visit {
  readonly instance: Instance;
  readonly url: URL;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly address: string;
  readonly #sessions: Records<{ account: string }>;

  constructor(instance: Instance, url: URL, request: IncomingMessage, response: ServerResponse) {
    this.instance = instance;
    this.url = url;
    this.request = request;
    this.response = response;
    this.address = clientAddress(instance, request);
    this.#sessions = new Records(instance.db, "Browser");
  }

  /** Browsers name the page that posted a form, so no other site's form is taken. */
  async form(): Promise<(name: string) => string> {
    const { origin, "content-length": length } = this.request.headers;
    if (origin !== this.instance.url)
      throw new Fault({ code: "forbidden", message: `That form did not come from ${this.instance.url}.` });
    if (!(Number(length) <= FORM_BYTES)) throw new Fault({ code: "too-large", message: "That form is too large." });
    const fields = new URLSearchParams(await text(this.request));
    return (name) => fields.get(name) ?? "";
  }

  async account(): Promise<Account | undefined> {
    const session = await this.#sessions.find(digest(this.cookie("session")));
    return session && activeAccount(this.instance.db, session.account);
  }

  async signIn({ id: account }: Account): Promise<void> {
    const secret = newSecret();
    await this.#sessions.put(digest(secret), { account }, { seconds: SESSION_SECONDS, owner: account });
    this.setCookie("session", secret, SESSION_SECONDS);
    this.instance.audit.record("sign-in", { account, address: this.address });
  }

  async signOut(): Promise<void> {
    await this.#sessions.delete(digest(this.cookie("session")));
    this.setCookie("session", "", 0);
  }

  cookie(name: string): string {
    return new RegExp(`(?:^|; )${this.#cookieName(name)}=([\\w-]+)`).exec(this.request.headers.cookie ?? "")?.[1] ?? "";
  }

  setCookie(name: string, value: string, seconds: number): void {
    const flags = `Max-Age=${seconds}; Path=/; HttpOnly; SameSite=Lax${this.#isSecure() ? "; Secure" : ""}`;
    this.response.appendHeader("set-cookie", `${this.#cookieName(name)}=${value}; ${flags}`);
  }

  show(page: Html, status = 200): void {
    this.response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(page.text);
  }

  redirect(location: string): void {
    this.response.writeHead(303, { location }).end();
  }

  #isSecure(): boolean {
    return this.instance.url.startsWith("https:");
  }

  /** The prefix keeps a neighbouring subdomain from setting the cookie. */
  #cookieName(name: string): string {
    return `${this.#isSecure() ? "__Host-" : ""}relay-${name}`;
  }
}
