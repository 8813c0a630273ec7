import { expect, test } from "./support/fixtures.ts";
import { button, choose, requests, shownTitle, visit } from "./support/pages.ts";

test("filters live in the address, runs stand together, and the title counts", async ({ page, project }) => {
  await project.refund(1, { runId: "run-a" });
  await project.ask("close_account", { id: 1 });
  await project.refund(2, { runId: "run-a" });
  await project.refund(3, { onBehalfOf: "owner@example.com" });
  await visit(page, `${project.url}/reviews?risk=nonsense`);
  await expect(requests(page)).toHaveText([
    /Refund 1.*run-a/,
    /Refund 2.*run-a/,
    /close_account/,
    /Refund 3/,
  ]);
  await expect(page).toHaveTitle("(4) Reviews · Pawly");

  await button(page, "Mine 3").click();
  await expect(requests(page)).toHaveCount(3);
  await choose(page, "Capability", "issue_refund");
  await expect(requests(page)).toHaveCount(2);
  await requests(page).last().click();
  await expect(page).toHaveURL(/reviews\/act_\S+\?mine=true&capability=issue_refund$/);
  await choose(page, "Risk", "low");
  await expect(page.getByText("No request matches")).toBeVisible();
  await page.goBack();
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await page.getByRole("link", { name: "Receipts" }).click();
  await expect(page).toHaveTitle("(4) Receipts · Pawly");
});

test("a long queue holds still, rereads only what is in view, and leads to a new request", async ({
  page,
  project,
}) => {
  await Promise.all(Array.from({ length: 300 }, (_, amount) => project.refund(amount)));
  const ids: string[] = (await project.api("GET", "/reviews?limit=300")).items.map(
    ({ action_id }: { action_id: string }) => action_id,
  );
  const row = (place: number) => page.locator(`a[href$="/reviews/${ids[place]}"]`);
  await visit(page, `${project.url}/reviews`);
  await requests(page).first().hover();
  await expect(async () => {
    await page
      .getByRole("list", { name: "Requests" })
      .evaluate((list) => list.parentElement!.scrollTo(0, 170 * 60));
    await expect(row(175)).toBeInViewport({ timeout: 200 });
  }).toPass({ intervals: [50] });
  expect(await requests(page).count()).toBeLessThan(50);
  await row(175).click();
  const place = await row(175).boundingBox();

  const firstPageReads: string[] = [];
  page.on("request", (sent) => /reviews\?(?!.*cursor)/.test(sent.url()) && firstPageReads.push(sent.url()));
  for (const gone of [160, 173, 177]) await project.agent.cancel(ids[gone]!);
  await expect(row(177)).toContainText("Left the queue");
  expect(await row(175).boundingBox()).toEqual(place);
  await page.getByRole("article").hover();
  await expect(row(173)).toBeHidden();
  expect(await row(175).boundingBox()).toEqual(place);
  expect(firstPageReads).toEqual([]);

  await project.refund(999);
  await expect(page.getByRole("link", { name: "Reviews 298" })).toBeVisible();
  await expect(row(175)).toHaveAttribute("aria-current", "true");
  await button(page, "1 new request").click();
  await expect(shownTitle(page)).toHaveText("Refund 999 on A-1");
});

test("a request that joins an older run is announced only out of view, and led to", async ({
  page,
  project,
}) => {
  await project.refund(1, { runId: "run-a" });
  await Promise.all(Array.from({ length: 30 }, (_, id) => project.ask("close_account", { id })));
  await visit(page, `${project.url}/reviews`);
  await project.refund(2, { runId: "run-a" });
  await expect(requests(page).nth(1)).toContainText("Refund 2");
  await expect(button(page, /new request/)).toBeHidden();

  await page.getByRole("list", { name: "Requests" }).evaluate((list) => list.parentElement!.scrollTo(0, 900));
  await expect(requests(page).first()).not.toContainText("Refund");
  await project.refund(3, { runId: "run-a" });
  await button(page, "1 new request").click();
  await expect(shownTitle(page)).toHaveText("Refund 3 on A-1");
  await expect(button(page, /new request/)).toBeHidden();
});

test("a large request is not read again when others arrive", async ({ page, project }) => {
  const id = await project.ask("send_note", { text: "word ".repeat(100_000) });
  const sizes: Promise<number>[] = [];
  page.on(
    "requestfinished",
    (sent) =>
      sent.url().includes("/v1/") &&
      sizes.push(sent.response().then(async (response) => (await response!.text()).length)),
  );
  await visit(page, `${project.url}/reviews/${id}`);
  await Promise.all([
    page.waitForEvent("requestfinished", (sent) => sent.url().includes(`${id}?brief`)),
    project.refund(1),
  ]);
  await expect(requests(page)).toHaveCount(2);
  expect(Math.max(...(await Promise.all(sizes)))).toBeLessThan(20_000);
});

test("a burst brings one notification, from one tab, once they are asked for", async ({
  context,
  page,
  project,
}) => {
  const notices: string[] = [];
  await context.exposeFunction("noticed", (body: string) => notices.push(body));
  // A headless browser has no desktop to show them on, and every tab of it has the focus.
  await context.addInitScript(`
    document.hasFocus = () => false;
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title, { body }) { noticed(body); }
    };`);
  const other = await context.newPage();
  for (const tab of [page, other]) await visit(tab, `${project.url}/reviews`);
  const arrive = async (count: number) => {
    await project.refund(count);
    for (const tab of [page, other]) await expect(tab).toHaveTitle(`(${count}) Reviews · Pawly`);
  };
  await arrive(1);
  await button(page, "Browser notifications").click();
  await expect(button(page, "Browser notifications")).toHaveAttribute("aria-pressed", "true");
  for (const count of [2, 3, 4]) await arrive(count);
  expect(notices).toEqual(["2 requests for you in Shop"]);
});
