import type { Instance } from "../instance.ts";
import { ATTEMPT_SECONDS, CALLBACK_PATH, TeamSignIn } from "../oauth/team.ts";
import { digest } from "../secrets.ts";
import { accountWithPassword } from "../store/accounts.ts";
import { signInPage } from "./pages.ts";
import type { Pages, Visit } from "./visit.ts";

/** Wrong passwords in a quarter of an hour: for one name from one address, and for one name from anywhere. */
const GUESSES = { near: 10, anywhere: 100, seconds: 900 };

export function signInPages(instance: Instance): Pages {
  const { db, cluster, audit, settings } = instance;
  const near = cluster.limiter("guess-near", GUESSES.near, GUESSES.seconds);
  const anywhere = cluster.limiter("guess", GUESSES.anywhere, GUESSES.seconds);
  const team = settings.team && new TeamSignIn(instance, settings.team);
  const pages: Pages = {
    "GET /sign-in": (visit) =>
      visit.show(signInPage({ next: nextPage(visit.url.searchParams.get("next")), team: Boolean(team) })),

    async "POST /sign-in"(visit) {
      const field = await visit.form();
      const [name, next] = [field("name").trim(), nextPage(field("next"))];
      const refuse = (status: number, problem: string): void => {
        audit.record("sign-in", { address: visit.address, outcome: status === 429 ? "locked" : "refused" });
        visit.show(signInPage({ next, name, problem, team: Boolean(team) }), status);
      };
      const who = digest(name.normalize().toLowerCase());
      const whoFrom = `${who} ${visit.address}`;
      const counted = near.consume(whoFrom).then(() => anywhere.consume(who));
      if (!(await counted.catch(() => false)))
        return refuse(429, "There were too many tries. Wait a quarter of an hour.");
      const account = await accountWithPassword(db, name, field("password"));
      if (!account) return refuse(403, "That name or password is wrong.");
      await Promise.all([near.delete(whoFrom), anywhere.reward(who), visit.signIn(account)]);
      visit.redirect(next);
    },

    async "POST /sign-out"(visit) {
      await visit.form();
      await visit.signOut();
      visit.redirect("/sign-in");
    },
  };
  if (!team) return pages;
  return {
    ...pages,
    async "POST /sign-in/team"(visit) {
      const { location, state } = await team.begin(nextPage((await visit.form())("next")));
      visit.setCookie("state", state, ATTEMPT_SECONDS);
      visit.redirect(location);
    },
    async [`GET ${CALLBACK_PATH}`](visit: Visit) {
      const { account, next } = await team.finish(visit.url, visit.cookie("state"));
      await visit.signIn(account);
      visit.redirect(next);
    },
  };
}

/** A sign-in leads only to the relay's own pages. */
function nextPage(asked: string | null): string {
  return asked && /^\/consent\/[\w-]+$/.test(asked) ? asked : "/account";
}
