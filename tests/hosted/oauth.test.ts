import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import Provider from "oidc-provider";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { deleteLapsedApps } from "../../relay/hosted/store/credentials.ts";
import { openDatabase } from "../../relay/hosted/store/database.ts";
import { agentWithOAuth, approvedBy, CALLBACK, hubPeer } from "./clients.ts";
import { oauth, Person } from "./person.ts";
import { makeKey, PASSWORD, post, TestRelay } from "./relay.ts";
import { freePort } from "./servers.ts";

let relay: TestRelay, url: string, issuer: string, sam: Person, machine, client_id: string;
const VERIFIER = "v".repeat(43);

beforeAll(async () => {
  issuer = `http://127.0.0.1:${await freePort()}`;
  const args = ["--oidc-issuer", issuer, "--oidc-client-id", "relay"];
  relay = await TestRelay.start("oauth", { args, env: { GODOT_MCP_OIDC_CLIENT_SECRET: "team-secret" } });
  url = relay.url;
  await relay.addAccount("sam");
  sam = new Person(url, "sam");
  machine = await makeKey(url, (await sam.cliTokens()).access_token, "/game");
  ({ client_id } = await post(`${url}/oauth/register`, undefined, {
    redirect_uris: [CALLBACK],
    token_endpoint_auth_method: "none",
  }));
});

afterAll(() => relay?.dispose());

function authorize(changed = {}) {
  const code_challenge = createHash("sha256").update(VERIFIER).digest("base64url");
  const params = {
    client_id,
    response_type: "code",
    redirect_uri: CALLBACK,
    code_challenge,
    code_challenge_method: "S256",
    ...changed,
  };
  return sam.open(`/oauth/authorize?${new URLSearchParams(params)}`);
}

const newCode = async (changed = {}) => (await sam.consent(await authorize(changed))).url.searchParams.get("code");
const redeem = (code, code_verifier = VERIFIER) =>
  oauth(url, "token", { client_id, grant_type: "authorization_code", code, code_verifier, redirect_uri: CALLBACK });
const renew = (refresh_token) => oauth(url, "token", { client_id, grant_type: "refresh_token", refresh_token });
const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "t", version: "1" } };
const mcpStatus = async (token) =>
  (await post(`${url}/mcp`, token, { jsonrpc: "2.0", id: 1, method: "initialize", params: hello })).status;

test("a refusal leads to the metadata, which offers only code with S256", async () => {
  const { headers } = await post(`${url}/mcp/p/${machine.pin}`, undefined);
  const address = /resource_metadata="(.*?)"/.exec(headers.get("www-authenticate"))![1];
  expect(await (await fetch(address)).json()).toMatchObject({
    resource: `${url}/mcp/p/${machine.pin}`,
    authorization_servers: [url],
  });
  const server: any = await (await fetch(`${url}/.well-known/oauth-authorization-server`)).json();
  expect(server).toMatchObject({
    issuer: url,
    response_types_supported: ["code"],
    code_challenge_methods_supported: ["S256"],
  });
  expect(server.grant_types_supported).not.toContain("implicit");
});

test.for([
  [{ code_challenge: "", code_challenge_method: "" }, "invalid_request"],
  [{ code_challenge_method: "plain" }, "invalid_request"],
  [{ resource: "https://elsewhere.example/mcp" }, "invalid_target"],
])("authorizing with %o is refused", async ([changed, error]) => {
  expect((await authorize(changed)).url.searchParams.get("error")).toBe(error);
});

test("a registered client gets neither another redirect, nor the CLI's audience, nor the device flow", async () => {
  expect((await authorize({ redirect_uri: "https://elsewhere.example/" })).status).toBe(400);
  expect((await authorize({ resource: `${url}/account/api` })).url.searchParams.get("error")).toBe("invalid_target");
  const grant_types = ["urn:ietf:params:oauth:grant-type:device_code"];
  const device = await post(`${url}/oauth/register`, undefined, {
    grant_types,
    response_types: [],
    token_endpoint_auth_method: "none",
  });
  expect((await oauth(url, "device", { client_id: device.client_id, scope: "mcp" })).error).toBe("invalid_target");
});

test.for([
  "cursor://anysphere.cursor-mcp/oauth/callback",
  "http://localhost:3334/callback",
  "https://app.example/callback",
])("a client can register %s", async (uri) =>
  expect((await post(`${url}/oauth/register`, undefined, { redirect_uris: [uri], scope: "mcp" })).status).toBe(201),
);

test("a code needs its verifier, and works once even in a race", async () => {
  const code = await newCode({ scope: "openid offline_access unheard-of" });
  expect((await redeem(code, "w".repeat(43))).error).toBe("invalid_grant");
  const replies = await Promise.all([redeem(code), redeem(code), redeem(code)]);
  expect(replies.filter(({ access_token }) => access_token)).toHaveLength(1);
});

test("a token is good only for its audience", async () => {
  const { access_token } = await redeem(await newCode());
  expect(await mcpStatus(access_token)).toBe(200);
  for (const route of ["/api/system-tools/ping", "/hub/negotiate", "/account/api/keys"])
    expect((await post(url + route, access_token)).status).toBe(401);
  expect(await mcpStatus((await sam.cliTokens()).access_token)).toBe(401);
});

test("a refresh token rotates, and using an old one ends the whole grant", async () => {
  const first = await redeem(await newCode());
  const second = await renew(first.refresh_token);
  expect(await mcpStatus(second.access_token)).toBe(200);
  expect((await renew(first.refresh_token)).error).toBe("invalid_grant");
  expect([(await renew(second.refresh_token)).error, await mcpStatus(second.access_token)]).toEqual([
    "invalid_grant",
    401,
  ]);
});

test("revoking a token works at once", async () => {
  const { access_token, refresh_token } = await redeem(await newCode());
  expect(await mcpStatus(access_token)).toBe(200);
  await oauth(url, "revoke", { client_id, token: refresh_token });
  expect(await mcpStatus(access_token)).toBe(401);
});

test("removing a project ends the grants that reach it alone, so that their apps ask again", async () => {
  const { pin } = await makeKey(url, (await sam.cliTokens()).access_token, "/other");
  const { refresh_token } = await redeem(await newCode({ resource: `${url}/mcp/p/${pin}` }));
  await sam.open("/account/remove-project", { id: pin });
  expect((await renew(refresh_token)).error).toBe("invalid_grant");
});

test("an app that never fetched its tokens is forgotten, and one that did is not", async () => {
  const { access_token } = await redeem(await newCode());
  await newCode();
  const db = await openDatabase(join(relay.folder, "relay.db"));
  onTestFinished(() => db.destroy());
  const count = async () => (await relay.admin(["keys", "sam"])).data.length;
  await db.updateTable("credentials").set({ created: 0 }).execute();
  const before = await count();
  await deleteLapsedApps(db);
  expect(await count()).toBeLessThan(before);
  expect([await mcpStatus(access_token), await mcpStatus(machine.key)]).toEqual([200, 200]);
});

test("read-only consent hides and refuses the tools that write, and a denial gives no code", async () => {
  const agent = await agentWithOAuth(`${url}/mcp`, approvedBy(sam, "read"));
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).not.toContain("rql-mutate");
  expect(await agent.error("rql-mutate", { query: "root" })).toMatch(/permission-denied/);
  await agent.client.close();
  await expect(agentWithOAuth(`${url}/mcp`, approvedBy(sam, "deny"))).rejects.toThrow("access_denied");
});

test("a team's own provider signs a person in, to an account apart from any of the same name", async () => {
  const team = new Provider(issuer, {
    clients: [{ client_id: "relay", client_secret: "team-secret", redirect_uris: [`${url}/sign-in/callback`] }],
    claims: { profile: ["preferred_username"] },
    findAccount: (_, id) => ({ accountId: id, claims: () => ({ sub: id, preferred_username: "sam" }) }),
  });
  const server = createServer(team.callback()).listen(Number(new URL(issuer).port), "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const [atRelay, atTeam] = [new Person(url, ""), new Person(issuer, "")];
  let page = await atTeam.open((await atRelay.open("/sign-in/team", { next: "" })).url.href);
  page = await atTeam.open(page.url.href, { prompt: "login", login: "employee-7", password: "any" });
  page = await atTeam.open(page.url.href, { prompt: "consent" });
  expect((await new Person(url, "").open(page.url.href)).status).toBe(403);
  const { text } = await atRelay.open(page.url.href);
  expect(text).toMatch(/Signed in as\s+<strong>sam</);
  expect(text).not.toContain(machine.pin);
});

test("a sign-in leads nowhere else, and guessing is stopped", async () => {
  expect((await new Person(url, "SAM").signIn("//elsewhere.example")).url.href).toBe(`${url}/account`);
  const guesses = await Promise.all(Array.from({ length: 12 }, () => new Person(url, "nobody").signIn("", "wrong")));
  expect(guesses.filter(({ status }) => status === 429)).toHaveLength(2);
});

test("disabling an account, from another process, cuts its editor and its browser off", async () => {
  await relay.addAccount("kim");
  const kim = new Person(url, "kim");
  const { key } = await makeKey(url, (await kim.cliTokens()).access_token, "/game");
  const { closed } = await hubPeer(`${url}/hub`, key, { project: { path: "/game" } });
  await relay.admin(["disable", "Kim"]);
  await closed;
  expect((await kim.open("/account")).url.pathname).toBe("/sign-in");
  expect((await kim.signIn("", PASSWORD)).status).toBe(403);
});
