import { Fault } from "../../../rql/fault.ts";
import { MCP_ROUTE } from "../../http/request.ts";
import { sendJson, statusFor } from "../../http/response.ts";
import type { Site } from "../front.ts";
import type { TokenReader } from "../gate.ts";
import type { Instance } from "../instance.ts";
import { SCOPE } from "../oauth/names.ts";
import { createProvider, tokenReader } from "../oauth/provider.ts";
import type { Account } from "../store/database.ts";
import { removeOwn, revokeOwn, showAccount } from "./account.ts";
import { serveConsent } from "./consent.ts";
import { messagePage } from "./pages.ts";
import { signInPages } from "./sign-in.ts";
import { type Pages, Visit } from "./visit.ts";
import style from "./style.css?raw";

const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
const PROVIDER_ROUTES = /^\/(oauth\/|device(\/|$)|\.well-known\/(oauth-authorization-server|openid-configuration)$)/;
/** Requests a minute from one address. A whole office may share it. */
const RATES = { any: 1200, costly: 60 };
const COSTLY = /^POST \/(sign-in|device|oauth\/register|oauth\/device)/i;

const HEADERS = {
  "cache-control": "no-store",
  // oidc-provider adds the hash of its one inline script to script-src.
  "content-security-policy":
    "default-src 'none'; style-src 'self'; script-src 'self'; base-uri 'none'; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** The OAuth server and the pages. */
export async function createSite(instance: Instance): Promise<{ site: Site; readToken: TokenReader }> {
  const { url: origin, cluster } = instance;
  const provider = await createProvider(instance);
  const oauth = provider.callback();
  const { protocol, host } = new URL(origin);
  const anyRate = cluster.limiter("site", RATES.any, 60);
  const costlyRate = cluster.limiter("costly", RATES.costly, 60);
  const consent = signedIn((visit, account) => serveConsent(provider, visit, account));
  const pages: Pages = {
    ...signInPages(instance),
    "GET /": (visit) => visit.redirect("/account"),
    "GET /style.css": ({ response }) => void response.writeHead(200, { "content-type": "text/css" }).end(style),
    "GET /account": signedIn(showAccount),
    "POST /account/revoke": signedIn(revokeOwn),
    "POST /account/remove-project": signedIn(removeOwn),
    "GET /consent/": consent,
    "POST /consent/": consent,
  };

  const serve: Site["serve"] = async (url, request, response) => {
    const visit = new Visit(instance, url, request, response);
    const route = `${request.method} ${url.pathname.replace(/^(\/consent\/)[\w-]+$/, "$1")}`;
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    await (COSTLY.test(route) ? costlyRate : anyRate).consume(visit.address).catch(() => {
      throw new Fault({ code: "busy", message: "Too many requests came from your address.", hint: "Wait a minute." });
    });

    const resource = url.pathname.slice(RESOURCE_METADATA.length) || "/mcp";
    if (url.pathname.startsWith(RESOURCE_METADATA) && MCP_ROUTE.test(resource)) {
      return sendJson(response, 200, {
        resource: origin + resource,
        resource_name: "Godot relay",
        authorization_servers: [origin],
        scopes_supported: [SCOPE],
        bearer_methods_supported: ["header"],
      });
    }
    Object.assign(request.headers, { "x-forwarded-proto": protocol.slice(0, -1), "x-forwarded-host": host });
    if (route === "GET /oauth/authorize") request.url = withScope(url);
    if (PROVIDER_ROUTES.test(url.pathname)) return oauth(request, response);
    try {
      if (!pages[route]) throw new Fault({ code: "not-found", message: "There is no such page." });
      await pages[route](visit);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      visit.show(messagePage("That did not work", error.message), statusFor(error.code));
    }
  };
  const challenge = (path: string): string => {
    const resource = /^\/mcp(\/p\/\w+)?$/.test(path) ? path : "";
    return `Bearer resource_metadata="${origin}${RESOURCE_METADATA}${resource}", scope="${SCOPE}"`;
  };
  return { site: { serve, challenge }, readToken: tokenReader(provider) };
}

function signedIn(serve: (visit: Visit, account: Account) => Promise<void>): Pages[string] {
  return async (visit) => {
    const account = await visit.account();
    if (account) await serve(visit, account);
    else visit.redirect(`/sign-in?next=${encodeURIComponent(visit.url.pathname)}`);
  };
}

/** There is one scope, and a client that asks for none, or for others, gets it too. */
function withScope({ pathname, searchParams }: URL): string {
  const asked = searchParams.get("scope")?.split(" ") ?? [];
  searchParams.set("scope", [...new Set([...asked, SCOPE])].join(" ").trim());
  return `${pathname}?${searchParams.toString()}`;
}
