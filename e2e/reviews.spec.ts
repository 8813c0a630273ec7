import { expect, test } from "./support/fixtures.ts";
import {
  alertIn,
  button,
  receipts,
  requests,
  section,
  shownTitle,
  untilDecidable,
  visit,
} from "./support/pages.ts";

test("a rejection reaches the waiting agent with its note", async ({ page, project }) => {
  const id = await project.refund(42, { objective: "make the customer whole", context: { ticket: "T-2" } });
  const waiting = project.agent.resume(id, { waitMs: 30_000 });
  await visit(page, `${project.url}/reviews/${id}`);
  await expect(section(page, "Facts from your application")).toContainText("order_total84");
  await expect(section(page, "Goal")).toContainText("make the customer whole");
  await expect(section(page, "Context")).toContainText("T-2");
  await expect(page.getByRole("link", { name: "shop.example" })).toHaveAttribute(
    "href",
    "https://shop.example/orders/A-1",
  );
  await page.getByLabel("Note").fill("Already refunded");
  await button(page, "Reject").click();
  expect(await waiting).toMatchObject({
    status: "rejected",
    actionReceipt: { review: { note: "Already refunded" } },
  });
  await expect(page.getByText("You rejected “Refund 42 on A-1”")).toBeVisible();
});

test("keys move through the queue, and a note stays with its request", async ({ page, project }) => {
  const ids = [await project.refund(1), await project.refund(2), await project.refund(3)];
  await visit(page, `${project.url}/reviews`);
  await page.getByLabel("Note").fill("about the first");
  for (const key of ["Escape", "j", "ArrowDown", "j", "k"]) await page.keyboard.press(key);
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await expect(page).toHaveURL(`${project.url}/reviews/${ids[1]}`);
  await expect(page.getByLabel("Note")).toHaveValue("");
  await untilDecidable(page);
  await page.keyboard.press("r");
  await expect(shownTitle(page)).toHaveText("Refund 3 on A-1");
  await page.keyboard.press("ArrowUp");
  await expect(page.getByLabel("Note")).toHaveValue("about the first");
  expect(await Promise.all(ids.map(project.statusOf))).toEqual(["pending", "rejected", "pending"]);
});

test("a held key, a double press or a double click decides one request", async ({ page, project }) => {
  const ids = [];
  for (const amount of [1, 2, 3, 4]) ids.push(await project.refund(amount));
  await visit(page, `${project.url}/reviews`);

  await untilDecidable(page);
  await page.keyboard.down("a");
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await untilDecidable(page);
  await page.keyboard.down("a");
  await page.keyboard.up("a");

  // With the page's clock stopped, the second press comes at once, however slow this machine is.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 5_000);
  await page.keyboard.press("r");
  await expect(shownTitle(page)).toHaveText("Refund 3 on A-1");
  for (let presses = 0; presses < 5; presses++) {
    await page.keyboard.press("r");
    await page.clock.runFor(300);
  }
  await expect(alertIn(page)).toContainText("Not decided: this request had only just appeared");
  await page.clock.resume();

  await button(page, "Approve").dblclick({ delay: 60 });
  await expect(shownTitle(page)).toHaveText("Refund 4 on A-1");
  await untilDecidable(page);
  expect(await Promise.all(ids.map(project.statusOf))).toEqual([
    "approved",
    "rejected",
    "approved",
    "pending",
  ]);
});

test("a request decided elsewhere stays in its place and says what became of it", async ({
  page,
  project,
}) => {
  const [first, second] = [await project.refund(1), await project.refund(2), await project.refund(3)];
  await visit(page, `${project.url}/reviews/${second}`);
  await page.getByLabel("Note").focus();
  await project.api("POST", `/reviews/${second}/decision`, { decision: "reject", note: "A duplicate" });
  await project.refund(4);
  await expect(requests(page)).toHaveText([/Refund 1/, /Refund 2.*Rejected/, /Refund 3/, /Refund 4/]);
  await expect(page.getByText("Answered by owner@example.com. “A duplicate”")).toBeVisible();
  await expect(button(page, "Approve")).toBeDisabled();
  await expect(page.getByLabel("Note")).toBeFocused();

  await project.agent.cancel(first);
  await expect(requests(page)).toHaveCount(3);
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await page.keyboard.press("Escape");
  await page.keyboard.press("j");
  await expect(requests(page)).toHaveText([/Refund 3/, /Refund 4/]);
});

test("an answer from a page that is out of date is refused in plain words", async ({ page, project }) => {
  const [decided, edited] = [await project.refund(1), await project.ask("close_account", { id: 1 })];
  await page.route("**/v1/changes", () => {});
  await Promise.all([page.waitForResponse(new RegExp(edited)), page.goto(`${project.url}/reviews`)]);
  // Nothing more is read, as on a page whose connection has stalled.
  await page.route(/\/v1\/.*\/reviews(\?.*|\/\w+)$/, () => {});
  await project.api("POST", `/reviews/${decided}/decision`, { decision: "reject" });
  await project.api("POST", `/reviews/${edited}/decision`, { decision: "approve", args: { id: 2 } });

  await button(page, "Approve").click();
  await expect(alertIn(page)).toContainText("no longer waits for review: it is rejected");
  await requests(page).last().click();
  await button(page, "Reject").click();
  await expect(alertIn(page)).toContainText("changed after you saw it");
  expect(await project.statusOf(edited)).toBe("pending");
});

test("an edit by another reviewer is pointed out", async ({ page, project }) => {
  const id = await project.ask("close_account", { id: 1 });
  await visit(page, `${project.url}/reviews`);
  await project.api("POST", `/reviews/${id}/decision`, { decision: "approve", args: { id: 2 } });
  await expect(alertIn(page)).toContainText("edited the arguments while you had this open");
  await expect(section(page, "Arguments as edited")).toContainText("id2");
  await expect(
    page.getByText("Approved so far by owner@example.com. It needs 1 more approval."),
  ).toBeVisible();
});

test("a phone shows the list or one request, and decides only what it shows", async ({ page, project }) => {
  const [id, other] = [await project.refund(1), await project.refund(2)];
  await page.setViewportSize({ width: 375, height: 700 });
  await visit(page, `${project.url}/reviews`);
  await expect(page.locator("[aria-keyshortcuts=A]")).toHaveAttribute("aria-disabled", "false");
  await page.keyboard.press("r");
  await expect(alertIn(page)).toContainText("Open a request to decide it");
  await requests(page).first().click();
  await expect(shownTitle(page)).toBeVisible();
  await expect(requests(page)).toHaveCount(0);
  await page.goBack();
  await expect(shownTitle(page)).toBeHidden();
  await requests(page).first().click();
  await button(page, "Next request").click();
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await button(page, "Reject").click();
  await expect(shownTitle(page)).toHaveText("Refund 1 on A-1");
  await button(page, "Approve").click();
  await expect(page.getByRole("link", { name: "See what was done" })).toBeVisible();
  expect(await Promise.all([id, other].map(project.statusOf))).toEqual(["approved", "rejected"]);
  await page.reload();
  await expect(page.getByRole("link", { name: "See what was done" })).toBeVisible();
});

test("the example agent runs in a project that is marked as a demo", async ({ page, project }) => {
  await visit(page, `${project.url}/reviews`);
  await button(page, "Run the example agent").click();
  await expect(button(page, /^Project:/)).toContainText("Demo data");
  await expect(requests(page)).toHaveText([/Refund 42 of 84/, /Refund 249 of 249/]);
  await button(page, "Approve").click();
  await expect(requests(page)).toHaveCount(1);
  await page.getByRole("link", { name: "Receipts" }).click();
  await expect(receipts(page).filter({ hasText: "Refund 42 of 84" })).toContainText("Completed");
});

test("the guard against a double press leaves alone a request that was loaded or picked", async ({
  page,
  project,
}) => {
  const ids = [await project.refund(1), await project.refund(2), await project.refund(3)];
  await visit(page, `${project.url}/reviews`);
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 5_000);
  await page.keyboard.press("a");
  await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
  await page.keyboard.press("j");
  await expect(shownTitle(page)).toHaveText("Refund 3 on A-1");
  await page.keyboard.press("r");
  await expect(requests(page)).toHaveCount(1);
  expect(await Promise.all(ids.map(project.statusOf))).toEqual(["approved", "pending", "rejected"]);
});

test("a request says why it stopped, what came before, and what is left", async ({ page, project }) => {
  const earlier = await project.ask("credit_invoice", { invoice: "I-1", amount: 300 });
  await project.api("POST", `/reviews/${earlier}/decision`, { decision: "approve" });
  await project.agent.resume(earlier);
  await project.api("PUT", "/pawprints/test-agent", {
    source: (await project.api("GET", "/pawprints/test-agent")).file.source,
  });
  await project.ask("lookup_order", { order_id: "A-9" }, { runId: "run-1" });
  await project.ask("credit_invoice", { invoice: "I-2", amount: 120 }, { runId: "run-1" });
  await project.ask("wire_money", {}, { onBehalfOf: "owner@example.com" });
  await visit(page, `${project.url}/reviews`);
  await expect(section(page, "Why it stopped").getByRole("listitem")).toHaveText([
    /credit_invoice, when: args.amount > 0 }Pawprint, line \d+Published Pawprint, line/,
  ]);
  await expect(section(page, "Limits")).toContainText("1,580 left after this");
  await expect(section(page, "Just before").getByRole("link")).toHaveText([/lookup_order/]);
  await expect(section(page, "Like requests")).toContainText("1 approved");
  await expect(page.getByRole("article")).toContainText("Escalates to leads in 2 hr");

  await page.keyboard.press("j");
  await expect(page.getByRole("article")).toContainText("It needs 1 approval from treasury");
  await expect(page.getByRole("article")).toContainText("No reviewer here is in treasury");
  await page.keyboard.press("a");
  await expect(alertIn(page)).toContainText("someone else must approve it");
});

test("a request that expires on screen says so, and can't be approved", async ({ page, project }) => {
  await visit(page, `${project.url}/reviews/${await project.ask("hold_seat", {})}`);
  await expect(page.getByText("Its time ran out")).toBeVisible();
  await page.keyboard.press("a");
  await expect(alertIn(page)).toContainText("no longer waits for review");
});

test("a refusal is shown even after the reviewer has moved on", async ({ page, project }) => {
  const [first] = [await project.refund(1), await project.refund(2)];
  await visit(page, `${project.url}/reviews`);
  await page.route(/decision$/, async (route) => {
    await page.keyboard.press("j");
    await expect(shownTitle(page)).toHaveText("Refund 2 on A-1");
    await project.agent.cancel(first);
    await route.continue();
  });
  await page.keyboard.press("a");
  await expect(alertIn(page)).toContainText("Your answer to “Refund 1 on A-1” didn't count.");
});

test("the open request stays while a colleague works through those after it", async ({ page, project }) => {
  const ids = [];
  for (let amount = 0; amount < 8; amount++) ids.push(await project.refund(amount));
  await visit(page, `${project.url}/reviews`);
  await page.getByLabel("Note").focus();
  for (const [place, id] of ids.slice(1, -1).entries()) {
    const readAhead = page.waitForResponse(new RegExp(`reviews/${ids[place + 2]}$`));
    await project.api("POST", `/reviews/${id}/decision`, { decision: "reject" });
    await readAhead;
  }
  await expect(shownTitle(page)).toHaveText("Refund 0 on A-1");
  await expect(page.getByLabel("Note")).toBeFocused();
});

test("an open request's limits and history follow what other requests do", async ({ page, project }) => {
  const earlier = await project.ask("credit_invoice", { invoice: "I-1", amount: 300 });
  const id = await project.ask("credit_invoice", { invoice: "I-2", amount: 120 });
  await visit(page, `${project.url}/reviews/${id}`);
  await expect(section(page, "Limits")).toContainText("1,880 left after this");
  await project.api("POST", `/reviews/${earlier}/decision`, { decision: "approve" });
  await project.agent.resume(earlier);
  await expect(section(page, "Limits")).toContainText("1,580 left after this");
  await expect(section(page, "Like requests")).toContainText("1 approved");
  await expect(section(page, "Just before")).toContainText("Completed");
});

test("one approval of two goes on to the next request, and says that more is needed", async ({
  page,
  project,
}) => {
  await project.ask("close_account", { id: 1 });
  await project.refund(1);
  await visit(page, `${project.url}/reviews`);
  await page.keyboard.press("a");
  await expect(page.getByText("It needs more approval")).toBeVisible();
  await expect(shownTitle(page)).toHaveText("Refund 1 on A-1");
  await expect(requests(page)).toHaveText([/close_account1 approval/, /Refund 1/]);
});
