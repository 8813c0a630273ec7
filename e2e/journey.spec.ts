import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, visitorTest as test } from "./support/fixtures.ts";
import {
  alertIn,
  button,
  choose,
  copyable,
  receipts,
  requests,
  search,
  section,
  submitSetUp,
  untilDecidable,
} from "./support/pages.ts";
import { scratchFolder, startProcess } from "./support/processes.ts";

test("from the printed link to the receipt of an approved refund", async ({ page, fresh }) => {
  test.setTimeout(150_000);
  await test.step("without the right token, set-up asks for it first", async () => {
    await page.goto(fresh.url);
    await page.getByLabel("Set-up token").fill("a guess");
    await button(page, "Continue").click();
    await expect(alertIn(page)).toContainText("token is wrong");
    await expect(page.getByLabel("Password")).toBeHidden();
  });

  await page.goto(fresh.setUpLink.href);
  await submitSetUp(page);
  const [key, install, snippet] = await Promise.all(
    ["key", "install command", "snippet"].map(async (name) => (await copyable(page, name).textContent())!),
  );
  expect(install).toContain(`npm install ${fresh.url}/sdk/`);
  expect(snippet).toContain(key);
  await page.getByRole("link", { name: "Open the queue" }).click();
  await expect(page.getByText("Nothing waits for review")).toBeVisible();
  let loads = 0;
  page.on("load", () => loads++);

  const folder = scratchFolder();
  // Under `npm test`, npm's own variables would point the install back at this repository.
  const env = {
    npm_config_local_prefix: undefined,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    PAWLY_SPOOL_DIR: fresh.spoolDir,
  };
  const installing = startProcess(install!, [], { cwd: folder.path, env, shell: true });
  expect(await installing.exited, installing.output()).toBe(0);
  writeFileSync(join(folder.path, "agent.mjs"), snippet!);
  const agent = startProcess(process.execPath, ["agent.mjs"], { cwd: folder.path, env });
  try {
    const link = await agent.printed(/http:\S+\/reviews\/\S+(?=\n)/);
    expect(agent.output()).toMatch(/lookup_order: completed[^]*delete_customer: blocked/);
    await expect(requests(page)).toHaveText([/Refund 42 on order A-1002/]);
    await expect(requests(page)).toHaveAttribute("href", new URL(link).pathname);
    await expect(page.getByRole("link", { name: "Reviews 1" })).toBeVisible();
    await expect(section(page, "Why it stopped")).toContainText("Pawprint, line 8");
    expect(loads).toBe(0);

    await untilDecidable(page);
    await page.keyboard.press("n");
    await page.keyboard.type("Photo shows a cracked jar");
    await page.keyboard.press("Escape");
    await page.keyboard.press("a");
    await agent.printed(/issue_refund: completed.*refunded: .*42/);
    expect(await agent.exited).toBe(0);
  } finally {
    await agent.kill();
    folder.remove();
  }
  await expect(page.getByText("Nothing waits for review")).toBeVisible();

  await page.getByRole("link", { name: "Receipts" }).click();
  await expect(receipts(page)).toHaveCount(3);
  await choose(page, "Status", "Completed");
  await expect(receipts(page)).toHaveCount(2);
  await search(page, "cracked");
  await expect(receipts(page)).toHaveText([/Refund 42/]);
  expect(new URL(page.url()).searchParams.get("q")).toBe("status:completed cracked");
  await receipts(page).click();
  await expect(section(page, "Result")).toContainText("refunded42");
  await expect(section(page, "Timeline").getByRole("listitem")).toHaveText([
    /Review requested/,
    /Approved by owner@example.com“Photo shows a cracked jar”/,
    /Started/,
    /Completed/,
  ]);

  await test.step("the link can't set up twice, or show the key again", async () => {
    await page.goto(fresh.setUpLink.href);
    await expect(page).toHaveURL(/\/reviews$/);
    await page.getByRole("link", { name: "Keys" }).click();
    await expect(page.getByRole("listitem")).toContainText("Last used");
    expect(await page.content()).not.toContain(key);
  });
});
