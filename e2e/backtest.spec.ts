import { expect, test } from "./support/fixtures.ts";
import { button, section, visit } from "./support/pages.ts";

const AT = "/pawprints/test-agent";

test("a suggestion becomes a draft with its backtest, and publishing warns of a rejected call", async ({
  page,
  project,
}) => {
  await project.api("PUT", AT, {
    source: "id: test-agent\nboundaries:\n  ask_first: [charge_card, lookup_order]\n",
  });
  const lookUp = (n: number) => project.ask("lookup_order", { order_id: `A-${n}`, size: n });
  const decide = (id: string, decision: string) =>
    project.api("POST", `/reviews/${id}/decision`, { decision });
  await Promise.all(Array.from({ length: 51 }, async (_, n) => decide(await lookUp(n), "approve")));
  const rejected = await lookUp(500);
  await decide(rejected, "reject");
  await visit(page, project.url + AT);

  await page.route("**/backtest/stream", () => {}, { times: 1 });
  await page.getByRole("tab", { name: "Backtest" }).click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  const dropped = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/stream"));
  await button(page, "Stop").click();
  await dropped;
  await button(page, "Run again").click();
  await expect(section(page, "Backtest")).toContainText("0of 52 actions");

  await page.getByRole("tab", { name: "Suggestions" }).click();
  await expect(page.getByText("All 51 reviewed calls of lookup_order with size from 0 to 50")).toBeVisible();
  await button(page, "Add to the draft and backtest").click();
  await expect(section(page, "Backtest")).toContainText("51of 52 actions");
  const text = page.getByRole("textbox", { name: "Pawprint text" });
  await expect(text).toContainText("args.size <= 50");

  await text.press("ControlOrMeta+a");
  await page.keyboard.insertText("{ id: test-agent, default: auto }");
  await expect(section(page, "Backtest")).toContainText("52of 52 actions");
  await button(page, "Publish…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("alert")).toContainText(
    "1 call that a reviewer rejected or edited would run",
  );
  await dialog.getByRole("link", { name: "lookup_order" }).first().click();
  await expect(page).toHaveURL(new RegExp(rejected));
});
