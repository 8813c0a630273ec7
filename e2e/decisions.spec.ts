import { COLLEAGUE, expect, test } from "./support/fixtures.ts";
import { alertIn, button, press, requests, section, shownTitle, visit } from "./support/pages.ts";

test("two reviewers see each other, comment and make a quorum, by keyboard alone", async ({
  page,
  colleague,
  project,
}) => {
  const id = await project.ask("close_account", { id: 1 });
  for (const tab of [page, colleague]) await visit(tab, `${project.url}/reviews`);
  await expect(colleague.getByText("owner@example.com is also looking")).toBeVisible();
  await press(colleague, "c");
  await colleague.keyboard.type("Asked for <b>twice</b>");
  await press(colleague, "Enter", "Escape");
  await expect(section(page, "Comments")).toContainText("Asked for <b>twice</b>");

  await press(page, "a");
  await expect(page.getByText("You can't approve this")).toBeVisible();
  await expect(colleague.getByText("Approved so far by owner@example.com")).toBeVisible();
  await press(colleague, "a");
  await expect(page.getByText(`Answered by ${COLLEAGUE}`)).toBeVisible();
  await visit(page, `${project.url}/receipts/${id}`);
  await expect(section(page, "Timeline")).toContainText(`Comment by ${COLLEAGUE}“Asked for <b>twice</b>”`);
});

test("of two answers at once, one stands and the other person is told", async ({
  page,
  colleague,
  project,
}) => {
  const id = await project.refund(1);
  for (const tab of [page, colleague]) await visit(tab, `${project.url}/reviews`);
  await Promise.all([press(page, "a"), press(colleague, "r")]);
  await expect.poll(() => project.statusOf(id)).not.toBe("pending");
  const [winner, loser] = (await project.statusOf(id)) === "approved" ? [page, colleague] : [colleague, page];
  await expect(winner.getByText("Nothing waits for review")).toBeVisible();
  await expect(alertIn(loser)).toContainText("no longer waits for review");
});

test("an edit sends only what changed, and survives a refusal and a closed dialog", async ({
  page,
  project,
}) => {
  const args = {
    invoice: "50",
    amount: 120,
    memo: "a\0b\r\nc",
    password: "correct-horse",
    lines: [{ id: 1 }],
  };
  const id = await project.ask("credit_invoice", args);
  await visit(page, `${project.url}/reviews`);
  const dialog = page.getByRole("dialog");
  const typeAmount = async (text: string) => {
    await press(page, "ControlOrMeta+a");
    await page.keyboard.type(text);
  };
  await press(page, "e", "Tab");
  await expect(dialog.getByLabel("password")).toBeDisabled();
  await typeAmount("5000");
  await expect(dialog).toContainText("It must be at least 1 and at most 1000.");
  await typeAmount("600");
  await press(page, "Enter");
  await expect(dialog.getByRole("alert")).toContainText("Too much to credit");
  await press(page, "Escape");
  await expect(button(page, "Edit")).toBeFocused();
  await press(page, "e", "Tab");
  await expect(dialog.getByLabel("amount")).toHaveValue("600");
  await typeAmount("80");
  await dialog.getByLabel("notify").selectOption("true");
  await expect(section(page, "Changes").getByRole("definition")).toHaveText([
    "From120To80",
    "FromNot setTotrue",
  ]);

  const [sent] = await Promise.all([page.waitForRequest(/decision$/), press(page, "Enter")]);
  expect(sent.postDataJSON().args).toEqual({ amount: 80, notify: true });
  expect(await project.agent.resume(id, { waitMs: 10_000 })).toMatchObject({
    result: { invoice: "50", amount: 80, memo: args.memo, lines: args.lines, notify: true },
  });
});

test("an edit keeps what was typed when another reviewer edits first", async ({
  page,
  colleague,
  project,
}) => {
  const id = await project.ask("close_account", { id: 1, reason: "asked" });
  for (const tab of [page, colleague]) {
    await visit(tab, `${project.url}/reviews`);
    await press(tab, "e");
  }
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("reason").fill("fraud");
  await colleague.getByRole("dialog").getByLabel("id").fill("2");
  await press(colleague, "Enter");
  await expect(dialog.getByLabel("id")).toHaveValue("2");
  await expect(dialog.getByLabel("reason")).toHaveValue("fraud");
  await press(page, "Enter");
  await expect(dialog.getByRole("alert")).toContainText("the arguments changed while you had this open");
  await button(page, "Approve with 1 change").click();
  await expect(dialog).toBeHidden();
  expect(await project.api("GET", `/reviews/${id}`)).toMatchObject({
    args: { id: 2, reason: "fraud" },
    revision: 3,
  });
});

test("a bulk decision covers what it showed, and reports what changed meanwhile", async ({
  page,
  project,
}) => {
  const ids = [
    await project.refund(1),
    await project.refund(2),
    await project.ask("close_account", { id: 7 }),
    await project.refund(4),
  ];
  await visit(page, `${project.url}/reviews`);
  await press(page, "x", "j", "j", "x", "j", "x", "Shift+A");
  await expect(page.getByRole("list", { name: "Covered requests" }).getByRole("listitem")).toHaveText([
    /Refund 1.*amount1/,
    /close_account.*id7/,
    /Refund 4.*amount4/,
  ]);
  await project.api("POST", `/reviews/${ids[2]}/decision`, { decision: "approve", args: { id: 8 } });
  await press(page, "Tab", "Enter");
  await expect(page.getByRole("dialog")).toContainText("You approved 2 requests. 1 could not be decided.");
  await expect(page.getByRole("list", { name: "Not decided" })).toContainText("changed after you saw it");
  await press(page, "Escape");
  await expect(requests(page)).toHaveText([/Refund 2/, /close_account/]);
  expect(await Promise.all(ids.map(project.statusOf))).toEqual([
    "approved",
    "pending",
    "pending",
    "approved",
  ]);
});

test("a grant allows the like and no more, is named in receipts, and can be revoked", async ({
  page,
  project,
}) => {
  const outcomeOf = async (args: object) =>
    project.statusOf(await project.ask("issue_refund", { order_id: "B-2", ...args }));
  await project.refund(42);
  await project.ask("close_account", { id: 1 });
  await visit(page, `${project.url}/reviews`);
  await press(page, "g");
  await page.getByRole("dialog").getByLabel("order_id").selectOption("anything");
  await expect(page.getByRole("dialog")).toContainText(
    "For 60 minutes, test-agent may run issue_refund up to 20 more times without review, when order_id is anything, amount is above 0 and at most 42, and it has no other arguments.",
  );
  await button(page, "Approve and allow").click();
  await expect(shownTitle(page)).toHaveText("close_account");
  await press(page, "g");
  await expect(alertIn(page)).toContainText("can't stand in for several people");

  expect([await outcomeOf({ amount: 43 }), await outcomeOf({ amount: 5, force: true })]).toEqual([
    "pending",
    "pending",
  ]);
  await visit(page, `${project.url}/receipts/${await project.refund(5)}`);
  await expect(section(page, "Timeline")).toContainText("Under a standing grant");
  await section(page, "Details").getByRole("link", { name: "grt_" }).click();
  await expect(section(page, "Standing grants")).toContainText("Used 1 of 20");
  await button(page, "Revoke").click();
  await button(page, "Revoke grant").click();
  await expect(section(page, "Standing grants")).toContainText("Revoked");
  expect(await outcomeOf({ amount: 5 })).toBe("pending");
});

test("a pause stops the agent, and shows on everyone's pages until it is lifted", async ({
  page,
  colleague,
  project,
}) => {
  const lookUp = async () => (await project.agent.execute({ capability: "lookup_order" })).status;
  await project.refund(1);
  await visit(page, `${project.url}/reviews`);
  await visit(colleague, `${project.url}/receipts`);
  await button(page, "Pause").click();
  await page.getByLabel("What to pause").selectOption("One agent");
  await button(page, "Pause the agent").click();
  await expect(colleague.getByText("test-agent is paused.")).toBeVisible();
  await expect.poll(lookUp).not.toBe("completed");
  await button(colleague, "Resume").click();
  await colleague.getByRole("dialog").getByRole("button", { name: "Resume" }).click();
  await expect(page.getByText("is paused.")).toBeHidden();
  await expect.poll(lookUp).toBe("completed");
});
