import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { AuditService } from "../../src/index.ts";
import { eventsIn, localAgent, REFUND, scratchPath, SUPPORT } from "./support.ts";

const reviewedBy = (review, options = {}) => localAgent({ review: { review }, ...options });

test("a call waits for its reviewer, runs the edit, and records each step", async () => {
  const path = scratchPath("audit.jsonl");
  const answer = { approved: true, args: { amount: 25 }, reviewer: "Lead" };
  const { pawly, runs } = reviewedBy(() => sleep(10, answer), { audit: AuditService.local(path) });
  expect((await pawly.execute(REFUND)).actionReceipt).toMatchObject({
    status: "completed",
    review: { by: "Lead", edits: { amount: 25 } },
  });
  expect(runs[0].args).toEqual({ amount: 25 });
  expect(eventsIn(path).map(({ type }) => type)).toEqual([
    "review_requested",
    "edited",
    "approved",
    "started",
    "completed",
  ]);
});

test("changing the request itself changes nothing", async () => {
  const { pawly, runs } = reviewedBy((request) => {
    Object.assign(request, { capability: "delete_customer" }).args.amount = 9_000;
    return { approved: true, capability: "delete_customer" };
  });
  await pawly.execute(REFUND);
  expect(runs).toEqual([REFUND]);
});

test.each([
  ["throws", () => Promise.reject(new Error("Offline")), "review_failed"],
  ["answers nothing", () => undefined, "review_failed"],
  ['answers "yes"', () => ({ approved: "yes" }), "review_failed"],
  ["makes a forbidden edit", () => ({ approved: true, args: { amount: 9_000 } }), "edit_refused"],
])("a reviewer that %s fails closed, and the key stays free", async (_what, answer, code) => {
  const pawprint = SUPPORT.replace(
    "never: [",
    "never: [{ capability: issue_refund, when: args.amount > 100 }, ",
  );
  const { pawly, runs } = reviewedBy(vi.fn(() => ({ approved: true })).mockImplementationOnce(answer), {
    pawprint,
  });
  const call = { ...REFUND, idempotencyKey: "k" };
  expect(await pawly.execute(call)).toMatchObject({ status: "blocked", error: { code } });
  expect(runs).toEqual([]);
  expect((await pawly.execute(call)).status).toBe("completed");
});

test("an approval after the expiry is ignored", async () => {
  const late = (_request, { signal }) =>
    new Promise((resolve) => (signal.onabort = () => resolve({ approved: true })));
  const { pawly, runs } = reviewedBy(late, { pawprint: `${SUPPORT}review: { expires_after: 1s }` });
  const { status, actionId } = await pawly.execute(REFUND);
  expect([status, (await pawly.resume(actionId)).status, runs]).toEqual(["expired", "expired", []]);
});

test("two approvals must come from two people", async () => {
  const pawprint = "id: a\nboundaries: { ask_first: [{ capability: issue_refund, approvals: 2 }] }";
  const pair = reviewedBy(
    ({ approved_by }) => ({ approved: true, reviewer: `person ${approved_by.length}` }),
    { pawprint },
  );
  expect((await pair.pawly.execute(REFUND)).status).toBe("completed");
  const alone = reviewedBy(() => ({ approved: true }), { pawprint });
  expect([(await alone.pawly.execute(REFUND)).status, alone.runs]).toEqual(["blocked", []]);
});

test("reviewers that edit each other's values without end fail closed", async () => {
  const pawprint = "id: a\nboundaries: { ask_first: [{ capability: issue_refund, approvals: 2 }] }";
  const { pawly } = reviewedBy(({ args }) => ({ approved: true, args: { amount: args.amount + 1 } }), {
    pawprint,
  });
  expect((await pawly.execute(REFUND)).error.code).toBe("review_failed");
});

test("identical calls share one review and one run, and with waitMs the review goes on behind", async () => {
  let answer;
  const review = vi.fn(() => new Promise((resolve) => (answer = resolve)));
  const { pawly, runs } = reviewedBy(review);
  const { status, actionId } = await pawly.execute({ ...REFUND, waitMs: 0 });
  expect(status).toBe("needs_review");
  const others = [pawly.execute({ ...REFUND, waitMs: 5_000 }), pawly.resume(actionId, { waitMs: 5_000 })];
  await sleep(0);
  answer({ approved: true });
  expect((await Promise.all(others)).map((result) => result.status)).toEqual(["completed", "completed"]);
  expect([review.mock.calls.length, runs.length]).toEqual([1, 1]);
});

test("close cancels an open review", async () => {
  const review = vi.fn(() => new Promise(() => {}));
  const { pawly } = reviewedBy(review);
  const waiting = pawly.execute(REFUND);
  await expect.poll(() => review).toHaveBeenCalled();
  await pawly.close();
  expect([(await waiting).status, review.mock.calls[0][1].signal.aborted]).toEqual(["cancelled", true]);
});

test("closing one Pawly hands its review to another that waits for it", async () => {
  const audit = AuditService.local(scratchPath("audit.jsonl"));
  const silent = vi.fn(() => new Promise(() => {}));
  const [first, second] = [reviewedBy(silent, { audit }), reviewedBy(() => ({ approved: true }), { audit })];
  await first.pawly.execute({ ...REFUND, waitMs: 0 });
  const waiting = second.pawly.execute(REFUND);
  await sleep(0);
  await first.pawly.close();
  expect([(await waiting).status, silent.mock.calls.length]).toEqual(["completed", 1]);
});

test("endings wait for a worker through any number of other calls", async () => {
  const { pawly } = reviewedBy(() => sleep(0, { approved: false }));
  for (let n = 0; n < 500; n++) await pawly.execute({ ...REFUND, args: { n }, waitMs: 0 });
  await sleep(10);
  expect(await pawly.work({ once: true })).toBe(500);
});
