import type { Page } from "@playwright/test";
import { startSmtpServer } from "../tests/support/smtp.ts";
import { OWNER, ownConsole, startConsole } from "./support/console.ts";
import { expect, visitorTest as test } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { startOidcProvider } from "./support/oidc.ts";
import { alertIn, button, choosePassword } from "./support/pages.ts";

test.use({ reducedMotion: "reduce" });

let oidc, smtp, running;
test.beforeAll(async () => {
  [oidc, smtp] = [await startOidcProvider(), await startSmtpServer()];
  running = await ownConsole(await startConsole({ ...oidc.settings, ...smtp.settings }));
  oidc.serve(running.url);
});
test.afterEach(() => void (oidc.health.down = false));
test.afterAll(async () => {
  await running.dispose();
  await smtp.stop();
  oidc.stop();
});

const ssoButton = (page: Page) => button(page, "Sign in with Example ID");
const invite = (email: string) =>
  running.api("POST", "/v1/invitations", { email, role: "reviewer", projects: "all" });

async function answerProvider(page: Page, subject: string) {
  await page.getByLabel("Subject").fill(subject);
  await page.keyboard.press("Enter");
}

/** Starts afresh, at the provider too. */
async function signInAs(page: Page, subject: string, path = "/") {
  // An open page would leave for sign-in by itself.
  await page.goto("about:blank");
  await page.context().clearCookies();
  await page.goto(running.url + path);
  await ssoButton(page).click();
  await answerProvider(page, subject);
}

test("an invited person joins through the provider, and is then known by their subject", async ({ page }) => {
  const email = "invited@example.com";
  oidc.accounts.set("invited", { email, email_verified: true });
  await page.goto((await invite(email)).link);
  await expect(ssoButton(page)).toBeEnabled();
  await inspect(page)("join");
  const [asked] = await Promise.all([page.waitForRequest(/\/auth\?/), ssoButton(page).click()]);
  expect(Object.fromEntries(new URL(asked.url()).searchParams)).toMatchObject({
    code_challenge_method: "S256",
    state: expect.any(String),
    nonce: expect.any(String),
  });
  await answerProvider(page, "invited");
  await expect(button(page, `Account: ${email}`)).toBeVisible();

  oidc.accounts.set("invited", { email: "renamed@example.com", email_verified: true });
  await signInAs(page, "invited", "/account");
  await expect(page.getByRole("definition")).toHaveText([email, "reviewer", "None. You use single sign-on."]);

  oidc.accounts.set("successor", { email, email_verified: true });
  await signInAs(page, "successor");
  await expect(alertIn(page)).toContainText("another account at this provider");
});

test("whoever is turned away is told why", async ({ page }) => {
  oidc.accounts.set("stranger", { email: "stranger@example.com", email_verified: true });
  oidc.accounts.set("unverified", { email: OWNER.email, email_verified: false });
  const causes = {
    stranger: "not a member here",
    unverified: "has not verified your email",
    "": "was cancelled",
  };
  for (const [subject, cause] of Object.entries(causes)) {
    await signInAs(page, subject);
    await expect(alertIn(page)).toContainText(cause);
  }
  await expect(ssoButton(page)).toBeEnabled();
  await inspect(page)("sign-in, refused");
});

test("a provider that is down is named as the cause", async ({ page }) => {
  oidc.health.down = true;
  await page.goto(running.url);
  await ssoButton(page).click();
  await expect(alertIn(page)).toContainText("can't reach the single sign-on provider");
});

test("a provider that calls itself by another name is refused", async ({ page }) => {
  oidc.accounts.set("owner", { email: OWNER.email, email_verified: true });
  oidc.serve(running.url, "/another-tenant");
  try {
    await signInAs(page, "owner");
    await expect(alertIn(page)).toContainText("was not accepted");
    await expect.poll(running.output).toContain("/another-tenant, but PAWLY_OIDC_ISSUER is");
  } finally {
    oidc.serve(running.url);
  }
});

for (const check of ["state", "nonce", "pkce.code_verifier"]) {
  test(`an answer is refused in a browser that lacks its ${check}`, async ({ context, page }) => {
    oidc.accounts.set("owner", { email: OWNER.email, email_verified: true });
    await page.goto(running.url);
    await ssoButton(page).click();
    await expect(page.getByLabel("Subject")).toBeVisible();
    await context.clearCookies({ name: `next-auth.${check}` });
    await answerProvider(page, "owner");
    await expect(alertIn(page)).toContainText("was not accepted");
  });
}

test("a forgotten password is reset by a mailed link, once", async ({ page }) => {
  await page.goto(running.url);
  await page.getByRole("link", { name: "Forgot your password?" }).click();
  await expect(button(page, "Send the link")).toBeEnabled();
  await inspect(page)("forgot password");
  await page.getByLabel("Email").fill(OWNER.email);
  await button(page, "Send the link").click();
  await expect(page.getByRole("status")).toContainText("the link is on its way");

  await expect.poll(() => smtp.mailsTo(OWNER.email)).toHaveLength(1);
  const [link] = /http\S+/.exec(smtp.mailsTo(OWNER.email)[0].text)!;
  await page.goto(link);
  await choosePassword(page, "Set password");
  await page.goto(link);
  await expect(page.getByRole("link", { name: "Get a new link" })).toBeVisible();
  await inspect(page)("dead link");
});
