import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { COLLEAGUE, expect, test } from "./support/fixtures.ts";
import { alertIn, button, choose, join, receipts, search, section, visit } from "./support/pages.ts";

test("typed filters become chips, and a bad one says what is wrong", async ({ page, project }) => {
  await visit(page, `${project.url}/receipts`);
  await project.ask("lookup_order", { order_id: "teapot" });
  await project.ask("delete_customer", { reason: "teapot" });
  await expect(receipts(page)).toHaveCount(2);

  await search(page, "status:blocked teapot");
  await expect(receipts(page)).toHaveText([/delete_customer/]);
  await expect(page.getByLabel("Search receipts")).toHaveValue("teapot");
  await button(page, "Remove the filter status: blocked").click();
  await expect(receipts(page)).toHaveCount(2);
  await search(page, "kettle");
  await expect(page.getByText("No receipt matches")).toBeVisible();
  await search(page, "colour:red");
  await expect(alertIn(page)).toContainText("There is no filter colour:");
  await page.goBack();
  await expect(page.getByLabel("Search receipts")).toHaveValue("kettle");
});

test("a search is completed, narrowed in time, followed, saved and exported", async ({ page, project }) => {
  await project.ask("lookup_order", { order_id: "A-1" });
  await project.ask("delete_customer", { reason: "asked" });
  await visit(page, `${project.url}/receipts`);
  const chart = section(page, "Matches over time");
  await expect(chart).toContainText("2 receipts");
  await page.getByLabel("Search receipts").fill("args.or");
  await page.getByRole("option", { name: "args.order_id" }).click();
  await expect(page.getByRole("option", { name: "a-1" })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(receipts(page)).toHaveText([/lookup_order/]);
  await choose(page, "All time", "Last hour");
  await expect(page).toHaveURL(/after%3A1h.*&tz=/);

  await button(page, "Live").click();
  await project.ask("lookup_order", { order_id: "A-1", again: true });
  await choose(page, "Saved", "Save this search…");
  await page.getByLabel("Name").fill("One order");
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(receipts(page)).toHaveCount(1);
  await button(page, "Paused").click();
  await expect(receipts(page)).toHaveCount(2);

  await expect(chart).toContainText("2 receipts");
  await chart.getByRole("img").click();
  await expect(button(page, "Custom range")).toBeVisible();
  await expect(page.getByText("No receipt matches")).toBeVisible();
  await choose(page, "Saved", "One order");
  await expect(receipts(page)).toHaveCount(2);
  const downloading = page.waitForEvent("download");
  await choose(page, "Export", "JSON Lines");
  expect(readFileSync(await (await downloading).path(), "utf8").match(/\n/g)).toHaveLength(2);
});

test("older receipts are a page away", async ({ page, project }) => {
  await Promise.all(Array.from({ length: 53 }, (_, order_id) => project.ask("lookup_order", { order_id })));
  await visit(page, `${project.url}/receipts`);
  await expect(receipts(page)).toHaveCount(50);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(receipts(page)).toHaveCount(3);
  await page.getByRole("link", { name: "Newest" }).click();
  await expect(receipts(page)).toHaveCount(50);
});

test("a receipt follows its action, shows the edit, and leads to its run", async ({ page, project }) => {
  await project.ask("lookup_order", { order_id: "A-1" }, { runId: "run 7" });
  await project.ask("lookup_order", { order_id: "A-2" });
  const id = await project.refund(60, { runId: "run 7" });
  await visit(page, `${project.url}/receipts/${id}`);
  await project.api("POST", `/reviews/${id}/decision`, { decision: "approve", args: { amount: 30 } });
  await project.agent.resume(id);
  await expect(section(page, "Result")).toContainText("refunded30");
  await expect(section(page, "Summary")).toContainText("Edited and approvedBy owner@example.com");
  await expect(section(page, "The edit that made revision 2")).toContainText("amountFrom60To30");
  await expect(section(page, "Why it stopped").locator("[aria-current]")).toContainText("- issue_refund");
  await expect(section(page, "In the same run").getByRole("link")).toHaveText([/lookup_order/, /Refund 30/]);
  await expect(section(page, "Arguments as edited")).toContainText("amount30");
  await page.getByRole("link", { name: "run 7" }).click();
  await expect(receipts(page)).toHaveCount(2);
});

test("an approval that lapsed is not named as one that let the action run", async ({
  page,
  colleague,
  shared,
  project,
}) => {
  const id = await project.ask("close_account", { id: 1 });
  const { link } = await shared.api("POST", "/v1/invitations", {
    email: "leaver@example.com",
    role: "reviewer",
    projects: "all",
  });
  const leaver = await page.context().browser()!.newPage({ storageState: undefined });
  await join(leaver, link);
  const approveIn = async (tab: Page) => {
    await visit(tab, `${project.url}/reviews/${id}`);
    await Promise.all([tab.waitForResponse(/decision$/), button(tab, "Approve").click()]);
  };
  await approveIn(leaver);
  await leaver.close();
  const [{ by }] = (await project.api("GET", `/receipts/${id}`)).approvals;
  await shared.api("DELETE", `/v1/people/${by.id}`);
  await project.api("POST", `/reviews/${id}/decision`, { decision: "approve" });
  await approveIn(colleague);

  const names = `owner@example.com and ${COLLEAGUE}`;
  await visit(page, `${project.url}/receipts`);
  await choose(page, "All time", new Date().toLocaleDateString("en", { month: "long", year: "numeric" }));
  await expect(page).toHaveURL(/q=on/);
  await expect(receipts(page)).toContainText(`answered by ${names}`);
  await receipts(page).click();
  await expect(section(page, "Summary")).toContainText(`ApprovedBy ${names}`);
  await expect(section(page, "Who answered").getByRole("listitem").filter({ hasText: "Lapsed" })).toHaveText([
    /leaver@/,
  ]);
});

test("a receipt owns up to an error, a partial result and a mere report", async ({ page, project }) => {
  await visit(page, `${project.url}/receipts/${await project.ask("lookup_order", { order_id: "missing" })}`);
  await expect(section(page, "Error")).toContainText("There is no such order.");
  await visit(page, `${project.url}/receipts/${await project.ask("lookup_order", { size: 20_000 })}`);
  await expect(section(page, "Result")).toContainText("Partial");

  const local = project.agentWith(project.apiKey, { localPolicy: true });
  const { actionId } = await local.execute({ capability: "lookup_order" });
  await local.close();
  await visit(page, `${project.url}/receipts/${actionId}`);
  await expect(page.getByText("the console can't vouch for it")).toBeVisible();
});

for (const [choice, settled, status] of [
  ["It happened", "Settled as happened", "completed"],
  ["It didn't happen", "Settled as not happened", "failed"],
] as const) {
  test(`an action in doubt is settled in the queue: ${settled}`, async ({ page, project }) => {
    await visit(page, `${project.url}/reviews`);
    const id = await project.ask("charge_card", { amount: 12 });
    await page.getByRole("link", { name: "In doubt 1" }).click();
    await expect(button(page, "In doubt 1")).toHaveAttribute("aria-pressed", "true");
    await expect(section(page, "Error")).toContainText("The bank did not answer.");
    await button(page, choice).click();
    await page.getByLabel("Note").fill("Asked the bank");
    await button(page, "Settle").click();
    await page.getByRole("link", { name: "Receipt", exact: true }).click();
    await expect(section(page, "Timeline")).toContainText(`${settled} by owner@example.com“Asked the bank”`);
    await expect(page.getByRole("link", { name: "In doubt" })).toBeHidden();
    expect(await project.statusOf(id)).toBe(status);
  });
}
