import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { alertIn, button, choose, copyable, requests, section, visit } from "./support/pages.ts";

async function takeSecret(page: Page, label: string) {
  const secret = (await copyable(page, label).textContent())!;
  await button(page, `Copy the ${label}`).click();
  await expect(button(page, "Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(secret);
  await button(page, "Done").click();
  await expect(page.getByText(secret)).toBeHidden();
  return secret;
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a key is created, rotated with an overlap, and revoked", async ({ page, project }) => {
  const statusWith = async (key: string) =>
    (await project.agentWith(key).execute({ capability: "lookup_order" })).status;
  const rowOf = (key: string) => page.getByRole("listitem").filter({ hasText: key.slice(0, 16) });
  await visit(page, `${project.url}/keys`);
  await button(page, "New key").click();
  await page.getByLabel("Name").fill("Production");
  await page.getByLabel("Pin to an agent").fill("test-agent");
  await page.getByLabel("Expires").selectOption("In 30 days");
  await button(page, "Create key").click();
  const old = await takeSecret(page, "key");
  await expect(rowOf(old)).toContainText(
    /ProductionActive.*Pinned to test-agentNever usedExpires in 30 days/,
  );

  await rowOf(old).getByRole("button", { name: "Rotate" }).click();
  await page.getByLabel("The old key stops working").selectOption("In 1 hour");
  await button(page, "Rotate key").click();
  const rotated = await takeSecret(page, "key");
  await expect(rowOf(old)).toContainText(/Rotated.*Expires in 60 min/);
  expect([await statusWith(old), await statusWith(rotated)]).toEqual(["completed", "completed"]);

  await rowOf(old).getByRole("button", { name: "Revoke" }).click();
  await button(page, "Revoke key").click();
  await expect(rowOf(old)).toContainText("Revoked");
  expect([await statusWith(old), await statusWith(rotated)]).toEqual(["blocked", "completed"]);
});

test("the instructions can be had again, with a new key filled in", async ({ page, project }) => {
  await visit(page, `${project.url}/keys`);
  await page.getByRole("link", { name: "Connect an agent" }).click();
  await expect(copyable(page, "snippet")).toContainText("process.env.PAWLY_API_KEY");
  await button(page, "Create a key and fill it in").click();
  await expect(copyable(page, "snippet")).toContainText((await copyable(page, "key").textContent())!);
});

test("a project is created, renamed, switched to and remembered", async ({ page, project, shared }) => {
  const switcher = button(page, /^Project:/);
  await project.refund(1);
  await visit(page, `${project.url}/reviews`);
  await choose(page, /^Project:/, "New project");
  await page.getByLabel("Name").fill("Staging");
  await button(page, "Create project").click();
  await expect(switcher).toContainText("Staging");
  await expect(requests(page)).toHaveCount(0);

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Name").fill("  ");
  await button(page, "Rename").click();
  await expect(alertIn(page)).toContainText("must not be empty");
  await page.getByLabel("Name").fill("Rehearsal");
  await button(page, "Rename").click();
  await expect(switcher).toContainText("Rehearsal");

  await visit(page, shared.url);
  await expect(switcher).toContainText("Rehearsal");
  await choose(page, /^Project:/, "First");
  await expect(switcher).toContainText("First");
});

test("a project that someone else renames changes its name in an open tab", async ({
  page,
  project,
  shared,
}) => {
  await visit(page, `${project.url}/reviews`);
  await project.refund(1);
  await expect(requests(page)).toHaveCount(1);
  await shared.api("PATCH", `/v1/projects/${project.id}`, { name: "Renamed elsewhere" });
  await expect(button(page, /^Project:/)).toContainText("Renamed elsewhere");
  await expect(requests(page)).toHaveCount(1);
});

test("a user token works until it is revoked", async ({ page, shared }) => {
  await visit(page, `${shared.url}/account`);
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("Report");
  await button(page, "Create token").click();
  const headers = { authorization: `Bearer ${await takeSecret(page, "token")}` };
  const status = async () => (await fetch(`${shared.url}/v1/projects`, { headers })).status;
  expect(await status()).toBe(200);
  const row = section(page, "User tokens").getByRole("listitem").filter({ hasText: "Report" });
  await row.getByRole("button", { name: "Revoke" }).click();
  await button(page, "Revoke token").click();
  await expect(row).toHaveCount(0);
  expect(await status()).toBe(401);
});

test("a chosen theme is in the server's first answer", async ({ page, project }) => {
  await visit(page, `${project.url}/reviews`);
  await choose(page, /^Account:/, "Dark");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  expect(await (await page.reload())!.text()).toContain('data-theme="dark"');
});

test("an unknown project, request or receipt is not found", async ({ page, project, shared }) => {
  for (const url of [
    `${shared.url}/p/nope/reviews`,
    `${project.url}/reviews/nope`,
    `${project.url}/receipts/%00`,
  ]) {
    expect((await page.goto(url))!.status()).toBe(404);
    await expect(page.getByRole("heading", { name: "There is nothing here" })).toBeVisible();
  }
});
