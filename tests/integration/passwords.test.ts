import { once } from "node:events";
import { request } from "node:http";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { resetLink } from "@/lib/teams/reset-link.ts";
import { apiClient, OWNER, setUpConsole } from "../support/api.ts";
import { startTestConsole } from "../support/console.ts";
import { startProcess } from "../support/processes.ts";
import { startSmtpServer } from "../support/smtp.ts";
import { freshSettings, scratchFolder } from "../support/storage.ts";
import {
  accept,
  browserOf,
  codeOf,
  invite,
  joinedMember,
  newEmail,
  newestActivity,
  PASSWORD,
  tokenIn,
  trySignIn,
} from "../support/team.ts";

const NEW = "another password for tests";
const PUBLIC_URL = "https://pawly.example";

let smtp, settings, platform, project, stop;
beforeAll(async () => {
  smtp = await startSmtpServer();
  settings = { ...(await freshSettings()), ...smtp.settings, PAWLY_URL: PUBLIC_URL };
  ({ platform, stop } = await startTestConsole(settings));
  project = await setUpConsole(platform.localUrl);
});
afterAll(async () => {
  await stop();
  await smtp.stop();
});

const forgot = (email) => apiClient(project.url).send("POST", "/v1/forgot-password", { email });
const reset = (link) =>
  apiClient(project.url).send("POST", "/v1/reset-password", { token: tokenIn(link), password: NEW });
const linkFor = (email, madeAt = Date.now(), secret = platform.secret) =>
  resetLink("", secret, { email, via: "command", madeAt });
const resetMails = (email) => smtp.mailsTo(email).filter(({ subject }) => subject.startsWith("Reset"));
const signedIn = async (email) => browserOf(platform, await trySignIn(platform, email));

/** Other settings for the length of one test. */
function withConfig(changes) {
  const before = { ...platform.config };
  Object.assign(platform.config, changes);
  onTestFinished(() => void Object.assign(platform.config, before));
}

describe("changing a password", () => {
  test("needs the current one, and ends the other sessions and older reset links", async () => {
    const { email } = await joinedMember(project);
    const [here, elsewhere, link] = [await signedIn(email), await signedIn(email), linkFor(email)];
    const change = (current_password) =>
      here.send("PUT", "/v1/account/password", { current_password, password: NEW }, { origin: PUBLIC_URL });
    expect(codeOf(await change("wrong"))).toBe("wrong_password");
    expect(codeOf(await change(PASSWORD))).toBe(200);
    expect([await here.status(), await elsewhere.status(), (await reset(link)).status]).toEqual([
      200, 401, 410,
    ]);
    expect(await trySignIn(platform, email)).toBe("wrong_credentials");
    expect(await trySignIn(platform, email, NEW)).toHaveProperty("sessionId");
    expect(await newestActivity(project)).toMatchObject([
      { type: "password_changed", actor: { name: email } },
    ]);
  });

  test("is throttled after ten wrong guesses", async () => {
    const { api } = await joinedMember(project);
    const change = async (current_password) =>
      codeOf(await api.send("PUT", "/v1/account/password", { current_password, password: NEW }));
    await Promise.all(Array.from({ length: 10 }, () => change("wrong")));
    expect(await change(PASSWORD)).toBe("too_many_attempts");
  });
});

describe("a reset by mail", () => {
  test("works once, and ends sessions and tokens", async () => {
    const { email, api } = await joinedMember(project);
    const browser = await signedIn(email);
    await forgot(email);
    await expect.poll(() => resetMails(email)).toHaveLength(1);
    const [{ text }] = resetMails(email);
    expect(text).toContain(`${PUBLIC_URL}/reset-password?token=`);
    expect(await browser.status()).toBe(200);

    expect((await Promise.all([reset(text), reset(text)])).map(codeOf).sort()).toEqual([
      200,
      "link_not_valid",
    ]);
    expect([await browser.status(), (await api.send("GET", "/v1/account")).status]).toEqual([401, 401]);
    expect(await trySignIn(platform, email, NEW)).toHaveProperty("sessionId");
    expect(await newestActivity(project)).toMatchObject([{ type: "password_reset", data: { via: "mail" } }]);
  });

  test("answers and throttles alike for a member and a stranger, and mails only the member", async () => {
    const [{ email }, stranger] = [await joinedMember(project), newEmail()];
    const fourTimes = async (address) => [
      await forgot(address),
      await forgot(address),
      await forgot(address),
      await forgot(address),
    ];
    const answers = await fourTimes(stranger);
    expect(answers.map(codeOf)).toEqual([200, 200, 200, "too_many_attempts"]);
    expect(await fourTimes(email)).toEqual(answers);
    await expect.poll(() => resetMails(email)).toHaveLength(3);
    expect(smtp.mailsTo(stranger)).toEqual([]);
  });

  test("gives no password to someone who only uses single sign-on", async () => {
    withConfig({ oidc: { issuer: "https://sso.example" } });
    const { id, email } = await joinedMember(project);
    await platform.db.prisma.user.update({ where: { id }, data: { passwordHash: null } });
    expect([codeOf(await forgot(email)), codeOf(await forgot(OWNER.email))]).toEqual([200, 200]);
    await expect.poll(() => resetMails(OWNER.email)).toHaveLength(1);
    expect(resetMails(email)).toEqual([]);
  });

  test("names the command when there is no mail server", async () => {
    withConfig({ mail: undefined });
    expect((await forgot(OWNER.email)).body.error.message).toContain("npm run reset-password");
  });
});

test("a reset link is refused if it is old, altered, another console's or a non-member's", async () => {
  const { id, email } = await joinedMember(project);
  await platform.db.prisma.user.update({ where: { id }, data: { credentialsChangedAt: new Date(0) } });
  const altered = linkFor(OWNER.email).replace(/\.\w+$/, /\.\w+$/.exec(linkFor(email))[0]);
  const old = linkFor(email, Date.now() - 31 * 60_000);
  for (const link of [old, altered, linkFor(email, Date.now(), "other"), linkFor(newEmail()), "?token=x"])
    expect(codeOf(await reset(link))).toBe("link_not_valid");

  const fromFastClock = linkFor(email, Date.now() + 60_000);
  expect([codeOf(await reset(fromFastClock)), codeOf(await reset(fromFastClock))]).toEqual([
    200,
    "link_not_valid",
  ]);
});

describe("the command", () => {
  const run = async (parameters, env) => {
    const { exited, output } = startProcess(["dist/server.js", "reset-password", ...parameters], env);
    return { code: await exited, output: output() };
  };

  test("makes a link while the console is running", async () => {
    const { email } = await joinedMember(project);
    const { output } = await run([email.toUpperCase()], settings);
    expect(output).toContain(`${PUBLIC_URL}/reset-password`);
    expect((await reset(output)).body).toEqual({ email });
  });

  test("says what it lacks", async () => {
    expect(await run([], settings)).toEqual({ code: 1, output: expect.stringContaining("EMAIL") });
    expect(await run([OWNER.email], { PAWLY_DATA_DIR: scratchFolder() })).toEqual({
      code: 1,
      output: expect.stringContaining("PAWLY_DATA_DIR"),
    });
  });
});

describe("invitations by mail", () => {
  test("carry the link, and still stand if the mail is refused", async () => {
    const sent = (await invite(project)).body;
    expect([sent.mail, smtp.mailsTo(sent.email)[0].text]).toEqual([
      "sent",
      expect.stringContaining(sent.link),
    ]);
    const email = newEmail();
    smtp.refuse = (address) => (address === email ? 550 : undefined);
    const { mail, link } = (await invite(project, { email })).body;
    expect([mail, (await accept(project.url, link)).status]).toEqual(["failed", 200]);
  });

  test("stay out of the log when a mail filter quotes their link", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => (log.mockRestore(), void (smtp.objectTo = () => undefined)));
    smtp.objectTo = (text) => `Blocked for its link ${/https:\S+/.exec(text)}`;
    const { mail, link } = (await invite(project)).body;
    expect([mail, String(log.mock.calls)]).toEqual([
      "failed",
      expect.stringContaining("Blocked for its link"),
    ]);
    expect(String(log.mock.calls)).not.toContain(tokenIn(link));
  });

  test.each([
    ["the mailed link", (email) => accept(project.url, smtp.mailsTo(email).at(-1).text, NEW)],
    ["the command's link", (email) => reset(linkFor(email))],
  ])("bring a former member back by %s, with their id and nothing else", async (_name, comeBack) => {
    const { id, email, api } = await joinedMember(project);
    const [browser, oldLink] = [await signedIn(email), linkFor(email)];
    await project.api.ok("DELETE", `/v1/people/${id}`);
    expect((await reset(linkFor(email))).status).toBe(410);
    expect((await invite(project, { email, role: "viewer" })).body).toMatchObject({
      link: null,
      mail: "sent",
    });
    expect((await reset(oldLink)).status).toBe(410);

    expect((await comeBack(email)).status).toBe(200);
    expect((await project.api.ok("GET", "/v1/people")).items).toContainEqual(
      expect.objectContaining({ id, email, role: "viewer" }),
    );
    expect([await browser.status(), (await api.send("GET", "/v1/account")).status]).toEqual([401, 401]);
    expect(await trySignIn(platform, email)).toBe("wrong_credentials");
  });
});

test("under an https address, the same host's plain http pages can't write with the cookie", async () => {
  const { cookie } = await signedIn((await joinedMember(project)).email);
  const statusFrom = async (origin) => {
    const headers = { cookie, origin, host: "pawly.example" };
    const sent = request(`${project.url}/v1/tokens`, { method: "POST", headers }).end('{"name":"Mine"}');
    return (await once(sent, "response"))[0].resume().statusCode;
  };
  expect([await statusFrom(PUBLIC_URL), await statusFrom("http://pawly.example")]).toEqual([200, 403]);
});
