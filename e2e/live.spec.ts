import type { Page } from "@playwright/test";
import { expect, test, visitorTest } from "./support/fixtures.ts";
import { alertIn, button, requests, signIn, visit } from "./support/pages.ts";

for (const [host, hasLocks] of [
  ["localhost", true],
  ["pawly.test", false],
] as const) {
  visitorTest(
    `ten tabs stay live on ${host}, also when the stream's tab closes`,
    async ({ context, page, project }) => {
      const queue = `${project.url}/reviews`.replace("127.0.0.1", host);
      let streaming: Page | undefined;
      context.on("request", (request) => {
        if (request.url().endsWith("/v1/changes")) streaming = request.frame().page();
      });
      await page.goto(queue);
      await signIn(page);
      expect(await page.evaluate(() => "locks" in navigator)).toBe(hasLocks);
      while (context.pages().length < 10) await visit(await context.newPage(), queue);

      await project.refund(1);
      for (const tab of context.pages()) await expect(requests(tab)).toHaveCount(1);
      await streaming!.close();
      await project.refund(2);
      for (const tab of context.pages()) await expect(requests(tab)).toHaveCount(2);
    },
  );
}

test("a killed console is noticed, and the page goes on when it is back", async ({
  context,
  page,
  project,
  shared,
}) => {
  const id = await project.refund(1);
  await visit(page, `${project.url}/reviews`);
  const other = await context.newPage();
  await visit(other, `${project.url}/reviews`);
  await page.getByLabel("Note").fill("Typed before the crash");

  await shared.kill();
  try {
    for (const tab of [page, other]) await expect(tab.getByText("Disconnected")).toBeVisible();
    await button(page, "Approve").click();
    await expect(alertIn(page)).toContainText("The console can't be reached");
  } finally {
    await shared.startAgain();
  }

  await project.refund(2);
  for (const tab of [page, other]) {
    await expect(requests(tab)).toHaveCount(2);
    await expect(tab.getByText("Disconnected")).toBeHidden();
  }
  await button(page, "Approve").click();
  expect(await project.agent.resume(id, { waitMs: 10_000 })).toMatchObject({
    status: "completed",
    actionReceipt: { review: { note: "Typed before the crash" } },
  });
});
