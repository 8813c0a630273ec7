import { spawnSync } from "node:child_process";
import { expect, test } from "./support/fixtures.ts";
import { button, copyable, section, visit } from "./support/pages.ts";

test("what the pages give out verifies, before an erasure and after", async ({ page, project }) => {
  const download = async (name: string) => {
    const started = page.waitForEvent("download");
    await page.getByRole("link", { name, exact: true }).first().click();
    return (await started).path();
  };
  const verify = (...parameters: string[]) =>
    spawnSync(process.execPath, ["sdk/dist/cli.js", "verify", ...parameters], { encoding: "utf8" }).stdout;

  const id = await project.ask("lookup_order", { order_id: "teapot" });
  await visit(page, `${project.url}/ledger`);
  const pins = [
    "--key",
    await copyable(page, "public key").innerText(),
    "--checkpoint",
    await download("Save"),
  ];

  await visit(page, `${project.url}/receipts/${id}`);
  await expect(section(page, "Proof")).toContainText("Verified");
  expect(verify(await download("Download proof"))).toMatch(/^Verified: one receipt[^]*teapot/);
  await button(page, "Erase").click();
  await button(page, "Erase for good").click();
  await expect(page.getByText("content was erased by owner@example.com")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("teapot");
  await visit(page, `${project.url}/reviews/${id}`);
  await expect(page.getByText("content was erased by owner@example.com")).toBeVisible();
  await expect(page.getByRole("article")).not.toContainText("Arguments");

  await visit(page, `${project.url}/ledger`);
  expect(verify(await download("Export"), ...pins)).toMatch(
    /^Verified: .* each erasure is recorded[^]*It continues/,
  );
});

test("retention says what it would erase before it is set", async ({ page, project }) => {
  await visit(page, `${project.url}/settings`);
  await expect(section(page, "Retention")).toContainText("Off:");
  await page.getByLabel("Days to keep").fill("30");
  await button(page, "Turn on…").click();
  await expect(page.getByRole("dialog")).toContainText("No receipt is that old yet.");
  await button(page, "Set retention").click();
  await expect(section(page, "Retention")).toContainText("erased 30 days after");
  await button(page, "Turn off").click();
  await expect(section(page, "Retention")).toContainText("Off:");
});
