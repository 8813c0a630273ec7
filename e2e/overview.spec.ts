import { expect, test } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { button, choose, receipts, section, visit } from "./support/pages.ts";

test("the overview fills as actions come, and leads to its searches by mouse and by keyboard", async ({
  page,
  project,
}) => {
  await visit(page, `${project.url}/overview`);
  await expect(page.getByText("Nothing to chart yet")).toBeVisible();
  for (const order_id of ["A-1", "A-2", "missing"]) await project.ask("lookup_order", { order_id });
  const id = await project.ask("credit_invoice", { invoice: "I-1", amount: 400 });
  await project.api("POST", `/reviews/${id}/decision`, { decision: "approve" });
  await project.agent.resume(id);
  await project.agent.flush();
  await choose(page, "Last 7 days", "Last 24 hours");
  await expect(page).toHaveURL(/range=24h/);
  await expect(section(page, "Limits near their cap")).toContainText("400 of 2,000");
  const outcomes = section(page, "Actions by outcome");
  await expect(outcomes.getByRole("application")).toBeVisible();
  await inspect(page)("overview");

  await outcomes.locator("path[fill*=failed]").click();
  await expect(receipts(page)).toHaveText([/lookup_order.*Failed/]);
  await page.goBack();
  await section(page, "Time to decision").getByRole("application").focus();
  await expect(section(page, "Time to decision").getByRole("status")).toContainText(
    "Under 1 minuteDecisions 1",
  );
  await page.keyboard.press("Enter");
  await expect(receipts(page)).toHaveText([/Credit 400/]);
  await page.goBack();
  await outcomes.getByRole("button", { name: "Show as a table" }).click();
  await outcomes.getByRole("table").getByRole("link").last().click();
  await expect(receipts(page).first()).toBeVisible();

  await page.setViewportSize({ width: 375, height: 700 });
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
    "Reviews",
    "Overview",
    "Receipts",
  ]);
  await choose(page, "More", "Keys");
  await expect(page).toHaveURL(/keys$/);
  await expect(button(page, "More")).toHaveAttribute("aria-current");
});
