import * as client from "openid-client";
import { Fault } from "../../../rql/fault.ts";
import type { Instance } from "../instance.ts";
import { logFailure } from "../log.ts";
import { digest } from "../secrets.ts";
import type { TeamProvider } from "../settings.ts";
import { ensureAccount } from "../store/accounts.ts";
import type { Account } from "../store/database.ts";
import { Records } from "../store/records.ts";

/** Where the provider sends the browser back to, and how long it may take. */
export const CALLBACK_PATH = "/sign-in/callback";
export const ATTEMPT_SECONDS = 900;

/** Signs people in through a team's own OpenID Connect provider. Whoever it admits gets an account. */
export class TeamSignIn {
  readonly #instance: Instance;
  readonly #team: TeamProvider;
  readonly #attempts: Records<{ verifier: string; nonce: string; next: string }>;
  #configuration: client.Configuration | undefined;

  constructor(instance: Instance, team: TeamProvider) {
    this.#instance = instance;
    this.#team = team;
    this.#attempts = new Records(instance.db, "TeamSignIn");
  }

  /** Where to send the browser, and the state that it must come back with. */
  async begin(next: string): Promise<{ location: string; state: string }> {
    const [state, nonce, verifier] = [client.randomState(), client.randomNonce(), client.randomPKCECodeVerifier()];
    const { href } = client.buildAuthorizationUrl(await this.#discover(), {
      redirect_uri: this.#instance.url + CALLBACK_PATH,
      scope: "openid profile email",
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
      state,
      nonce,
    });
    await this.#attempts.put(digest(state), { verifier, nonce, next }, { seconds: ATTEMPT_SECONDS });
    return { location: href, state };
  }

  async finish({ pathname, search }: URL, state: string): Promise<{ account: Account; next: string }> {
    const { db, url } = this.#instance;
    const attempt = await this.#attempts.find(digest(state));
    if (!attempt || !(await this.#attempts.consume(digest(state)))) throw refused("That sign-in has expired.");
    const checks = { expectedState: state, expectedNonce: attempt.nonce, pkceCodeVerifier: attempt.verifier };
    const configuration = await this.#discover();
    const tokens = await client
      .authorizationCodeGrant(configuration, new URL(pathname + search, url), checks)
      .catch(logFailure("team-sign-in"));
    const identity = tokens ? tokens.claims() : undefined;
    if (!tokens || !identity) throw refused("Your team's provider did not sign you in.");
    const { iss, sub } = identity;
    // Many providers keep the profile out of the ID token.
    const profile = identity.email
      ? identity
      : await client.fetchUserInfo(configuration, tokens.access_token, sub).catch(() => identity);
    const name = [profile.email, profile.preferred_username, profile.name].find((claim) => typeof claim === "string");
    const account = await ensureAccount(db, `oidc ${iss} ${sub}`, name ?? sub);
    if (account.disabled) throw refused("This account is disabled.");
    return { account, next: attempt.next };
  }

  async #discover(): Promise<client.Configuration> {
    const { issuer, clientId, clientSecret } = this.#team;
    const authentication = clientSecret ? client.ClientSecretBasic(clientSecret) : client.None();
    // The settings permit http only on loopback.
    const execute = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
    this.#configuration ??= await client
      .discovery(new URL(issuer), clientId, undefined, authentication, { execute })
      .catch((error: unknown) => {
        logFailure("team-discovery")(error);
        throw new Fault({ code: "unreachable", message: "Your team's provider does not answer." });
      });
    return this.#configuration;
  }
}

function refused(message: string): Fault {
  return new Fault({ code: "forbidden", message });
}
