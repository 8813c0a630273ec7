import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { OWNER } from "./support/console.ts";
import { expect, test, visitorTest } from "./support/fixtures.ts";
import {
  alertIn,
  button,
  choose,
  join,
  section,
  shownTitle,
  signIn,
  submitCredentials,
  visit,
} from "./support/pages.ts";

visitorTest(
  "a link leads through sign-in to its request, and signing out ends the session",
  async ({ context, page, project }) => {
    const link = `${project.url}/reviews/${await project.refund(7)}`;
    await page.goto(link);
    await submitCredentials(page, OWNER.email, "not the password");
    await expect(alertIn(page)).toHaveText("The email or the password is wrong.");
    await signIn(page);
    await expect(page).toHaveURL(link);
    await expect(shownTitle(page)).toHaveText("Refund 7 on A-1");

    const cookie = (await context.cookies()).find(({ name }) => name === "pawly.session")!;
    expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax" });
    await choose(page, /^Account:/, "Sign out");
    await expect(button(page, "Sign in")).toBeEnabled();
    await context.addCookies([cookie]);
    await page.goto(link);
    await expect(page).toHaveURL(/\/sign-in\?next=/);
  },
);

visitorTest("repeated failures are throttled", async ({ page, shared }) => {
  await page.goto(shared.url);
  for (let attempt = 0; attempt <= 10; attempt++)
    await submitCredentials(page, "nobody@example.com", "a guess");
  await expect(alertIn(page)).toContainText("Too many failed attempts");
});

test("sign-in leads only to this console's own pages", async ({ page, shared }) => {
  for (const next of ["https://other.invalid/", "//other.invalid", "/\\other.invalid", "/.//other.invalid"]) {
    const address = `${shared.url}/sign-in?${new URLSearchParams({ next })}`;
    expect((await page.request.get(address, { maxRedirects: 0 })).headers().location).toBe("/");
  }
});

visitorTest(
  "a form sent before its script runs keeps the password out of the address",
  async ({ page, shared }) => {
    await page.route(/\.js(\?|$)/, (route) => route.abort());
    await page.goto(`${shared.url}/sign-in`);
    await page.getByLabel("Password").fill(OWNER.password);
    await expect(button(page, "Sign in")).toBeDisabled();
    const [sent] = await Promise.all([
      page.waitForRequest(/sign-in/),
      page.locator("form").evaluate((form: HTMLFormElement) => form.submit()),
    ]);
    expect(sent.url()).toBe(`${shared.url}/sign-in`);
  },
);

test("revoking a session sends its open page to sign-in", async ({ browser, page, project, shared }) => {
  const other = await browser.newPage({ storageState: undefined, userAgent: "Firefox/140 (Windows)" });
  await other.goto(`${project.url}/reviews`);
  await signIn(other);

  await visit(page, `${shared.url}/account`);
  const row = section(page, "Sessions").getByRole("listitem").filter({ hasText: "Firefox on Windows" });
  await row.getByRole("button", { name: "Revoke" }).click();
  await button(page, "Revoke session").click();
  await expect(row).toHaveCount(0);
  await expect(other).toHaveURL(/\/sign-in\?next=.*reviews/);
  await other.close();
});

test("a page from another origin can't approve with the reviewer's cookie", async ({
  page,
  project,
  shared,
}) => {
  const id = await project.refund(7);
  // Another port is another origin but the same site, so the browser does send the cookie.
  const neighbour = createServer((_, response) => response.end("Another application")).listen(0, "127.0.0.1");
  await once(neighbour, "listening");
  await page.goto(`http://127.0.0.1:${(neighbour.address() as AddressInfo).port}`);
  neighbour.close().closeAllConnections();

  const target = `${shared.url}/v1/projects/${project.id}/reviews/${id}/decision`;
  await page.setContent(`<form method="post" enctype="text/plain" action="${target}">
    <input name='{"decision":"approve","note":"' value='"}'><button>Send</button></form>`);
  await button(page, "Send").click();
  await expect(page.getByText("cross_site")).toBeVisible();
  expect(await project.statusOf(id)).toBe("pending");
});

visitorTest(
  "a viewer sees requests, and no control that the role lacks",
  async ({ page, project, shared }) => {
    const doubtful = await project.ask("charge_card", {});
    const pending = await project.refund(7);
    const invitation = { email: "viewer@example.com", role: "viewer", projects: [project.id] };
    await join(page, (await shared.api("POST", "/v1/invitations", invitation)).link);
    await visit(page, `${project.url}/reviews/${pending}`);
    await expect(shownTitle(page)).toHaveText("Refund 7 on A-1");
    await expect(button(page, /Approve|Reject/)).toHaveCount(0);
    await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
      /Reviews/,
      /In doubt/,
      /Overview/,
      /Receipts/,
      /Pawprints/,
      /Skills/,
      /Grants/,
      /Ledger/,
    ]);
    await button(page, /^Project:/).click();
    await expect(page.getByRole("menu")).not.toContainText("New project");
    await visit(page, `${project.url}/receipts/${doubtful}`);
    await expect(button(page, "It happened")).toHaveCount(0);
    for (const step of ["keys", "keys/connect", "settings"]) {
      await page.goto(`${project.url}/${step}`);
      await expect(page.getByRole("heading", { name: "Your role can't open this page" })).toBeVisible();
    }
  },
);
