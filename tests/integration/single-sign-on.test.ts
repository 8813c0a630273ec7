// Who gets in, given checked claims. The browser tests cover the exchange with a real provider.
import { expect, test } from "vitest";
import { publicScope } from "@/lib/access/user-scopes.ts";
import { signInWithSso } from "@/lib/teams/single-sign-on.ts";
import { OWNER } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { accept, browserOf, codeOf, invite, joinedMember, newEmail, trySignIn } from "../support/team.ts";

const world = useConsole();

/** Resolves to the account, or to the code of the refusal. */
function signIn(email, more = {}) {
  const claims = { iss: "https://sso.example", sub: `id of ${email}`, email, email_verified: true, ...more };
  return signInWithSso(publicScope(world.platform, ""), { claims, userAgent: "Tests" }).then(
    async (session) => (await (await browserOf(world.platform, session)).send("GET", "/v1/account")).body,
    (error) => error.code,
  );
}

test("only a member or an open invitation gets in, with a verified email", async () => {
  const { id, email } = (await invite(world.project)).body;
  for (const email_verified of [false, "false", undefined]) {
    expect(await signIn(email, { email_verified })).toBe("sso_unverified");
    expect(await signIn(OWNER.email, { email_verified })).toBe("sso_unverified");
  }
  expect(await signIn(undefined)).toBe("sso_unverified");
  await world.platform.db.prisma.invitation.update({ where: { id }, data: { expiresAt: new Date(0) } });
  expect([await signIn(email), await signIn(newEmail())]).toEqual(["sso_not_invited", "sso_not_invited"]);
  expect(await world.platform.db.prisma.ssoIdentity.count()).toBe(0);
});

test("an address that only becomes a member's in lower case is someone else's", async () => {
  await invite(world.project, { email: "kate@example.com" });
  // The Kelvin sign.
  expect(await signIn("\u212Aate@example.com")).toBe("sso_unverified");
  expect(await signIn("Kate@Example.com")).toMatchObject({ email: "kate@example.com" });
});

test("it uses an invitation up, also from two tabs at once", async () => {
  const { email, link } = (await invite(world.project, { role: "developer" })).body;
  const [first, second] = await Promise.all([signIn(email), signIn(email)]);
  expect([first, second]).toEqual([{ id: first.id, email, role: "developer", has_password: false }, first]);
  expect(codeOf(await accept(world.project.url, link))).toBe("link_not_valid");
});

test("after the first time, the issuer and subject say who it is", async () => {
  const { email } = (await invite(world.project)).body;
  const account = await signIn(email);
  expect(await signIn(email, { email: OWNER.email })).toEqual(account);
  expect(await signIn(email, { sub: "someone else" })).toBe("sso_other_identity");
  expect(await signIn(email, { iss: "https://other.example", email: newEmail() })).toBe("sso_not_invited");
});

test("a removed member's link doesn't come back with a new invitation", async () => {
  const { email } = (await invite(world.project)).body;
  const { id } = await signIn(email);
  await world.project.api.ok("DELETE", `/v1/people/${id}`);
  expect(await signIn(email)).toBe("sso_not_invited");
  await invite(world.project, { email });
  expect(await signIn(email, { sub: "a new subject" })).toMatchObject({ id });
  expect(await signIn(email)).toBe("sso_other_identity");
});

test("it shuts out an inviter who used the link first, and leaves a proven password alone", async () => {
  const { email, api } = await joinedMember(world.project);
  expect(await signIn(email)).toMatchObject({ has_password: false });
  expect((await api.send("GET", "/v1/account")).status).toBe(401);
  expect(await trySignIn(world.platform, email)).toBe("wrong_credentials");
  expect(await signIn(OWNER.email)).toMatchObject({ role: "owner", has_password: true });
});
