// Promise 3: the reviewer sees all of the arguments, and an edit is checked again.
import { describe, expect, test, vi } from "vitest";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { addMember, useConsole } from "../support/console.ts";

const world = useConsole();

const pawprint = `id: refunds
capabilities:
  - name: issue_refund
    title: "Refund {args.amount} on {args.order_id}"
    input: { required: [amount], properties: { amount: { type: number } } }
boundaries:
  ask_first:
    - issue_refund
    - { capability: issue_refund, when: args.amount > 500, approvals: 2 }
  never: [{ capability: issue_refund, when: args.amount > 1000 }]
`;

async function pendingRefund(call = {}) {
  const agent = cloudAgent(world.project, { pawprint });
  const { actionId } = await agent.pawly.execute({ ...REFUND, ...call });
  return { ...agent, actionId };
}

test("changing the caller's object after asking changes nothing", async () => {
  const { pawly, runs } = cloudAgent(world.project);
  const args = { order: { amount: 40 } };
  const waiting = pawly.execute({ capability: "issue_refund", args, waitMs: 20_000 });
  args.order.amount = 4_000;
  await expect.poll(world.project.reviews).toHaveLength(1);
  const [review] = await world.project.reviews();
  await world.project.approve(review.action_id);
  await waiting;
  expect([review.args, runs[0].args]).toEqual([{ order: { amount: 40 } }, { order: { amount: 40 } }]);
});

test("a key can't carry an approval over to another goal", async () => {
  const { pawly, runs } = cloudAgent(world.project);
  const { actionId } = await pawly.achieve({ objective: "refund order 1", idempotencyKey: "k" });
  await world.project.approve(actionId);
  expect((await pawly.achieve({ objective: "refund order 2", idempotencyKey: "k" })).error.code).toBe(
    "idempotency_conflict",
  );
  await pawly.resume(actionId);
  expect(runs.map(({ args }) => args)).toEqual([{ objective: "refund order 1" }]);
});

describe("an edit", () => {
  test("is what runs, the agent is told, and the receipt keeps both versions", async () => {
    const { pawly, runs, actionId } = await pendingRefund({ idempotencyKey: "k" });
    expect(await world.project.approve(actionId, { args: { amount: 25 } })).toMatchObject({
      revision: 2,
      title: "Refund 25 on A-1",
    });
    const done = await pawly.execute({ ...REFUND, idempotencyKey: "k" });
    expect(runs[0].args).toEqual({ order_id: "A-1", amount: 25 });
    expect(done.actionReceipt.review.edits).toEqual({ amount: 25 });
    expect(await world.project.receipt(actionId)).toMatchObject({
      args: { amount: 25 },
      original_args: { amount: 40 },
    });
  });

  test.each([
    ["the schema", { amount: "25" }],
    ["a never entry", { amount: 5_000 }],
    ["the call's constraints", { amount: 200 }],
  ])("that breaks %s gets 422, and changes nothing", async (_what, args) => {
    const { actionId } = await pendingRefund({ constraints: { max_refund: 100 } });
    expect(await world.project.decide(actionId, { decision: "approve", args })).toMatchObject({
      status: 422,
      body: { error: { code: "edit_refused" } },
    });
    expect(await world.project.receipt(actionId)).toMatchObject({ status: "pending", version: 1 });
  });

  test("is held to the schema beside a masked secret too", async () => {
    const input = {
      properties: { amount: { maximum: 100 } },
      if: { required: ["api_key"] },
      then: { properties: { amount: { maximum: 50 } } },
    };
    const pawprint = JSON.stringify({ id: "a", capabilities: [{ name: "issue_refund", input }] });
    const { actionId } = await cloudAgent(world.project, { pawprint }).pawly.execute({
      ...REFUND,
      args: { amount: 40, api_key: "not-for-records" },
    });
    expect(
      (await world.project.decide(actionId, { decision: "approve", args: { amount: 99_999 } })).status,
    ).toBe(422);
    expect((await world.project.approve(actionId, { args: { amount: 45 } })).status).toBe("approved");
  });

  test("can't change the capability, and a mistyped field approves nothing", async () => {
    const { actionId } = await pendingRefund();
    for (const extra of [{ capability: "delete_customer" }, { arguments: { amount: 1 } }]) {
      expect((await world.project.decide(actionId, { decision: "approve", ...extra })).status).toBe(400);
    }
    expect(await world.project.status(actionId)).toBe("pending");
  });

  test("makes earlier approvals lapse, and an answer to the old revision gets 409", async () => {
    const { pawly, runs, actionId } = await pendingRefund({ args: { amount: 600 } });
    const [second, third] = [
      await addMember(world.platform, world.project, "reviewer"),
      await addMember(world.platform, world.project, "reviewer"),
    ];
    expect((await world.project.approve(actionId)).status).toBe("pending");
    expect((await world.project.decide(actionId, { decision: "approve" })).status).toBe(409);
    expect(await second.approve(actionId, { args: { amount: 900 } })).toMatchObject({
      status: "pending",
      approvals: [{ revision: 2 }],
    });
    expect((await third.decide(actionId, { decision: "approve" })).body.error.code).toBe("stale_revision");
    expect((await pawly.resume(actionId)).status).toBe("needs_review");

    await third.approve(actionId, { revision: 2 });
    await pawly.resume(actionId);
    expect(runs.map(({ args }) => args)).toEqual([{ amount: 900 }]);
  });

  test("that needs more approvals gets them", async () => {
    const { actionId } = await pendingRefund();
    expect((await world.project.approve(actionId, { args: { amount: 600 } })).status).toBe("pending");
    const second = await addMember(world.platform, world.project, "reviewer");
    expect((await second.approve(actionId, { revision: 2 })).status).toBe("approved");
  });
});

describe("the claim", () => {
  const withFacts = `id: refunds
boundaries:
  ask_first: [issue_refund, { capability: issue_refund, when: facts.disputed }]
  never: [{ capability: issue_refund, when: args.amount > facts.left }]
`;

  async function approvedThen(freshFacts) {
    const facts = vi.fn().mockReturnValueOnce({ left: 50, disputed: false }).mockReturnValue(freshFacts);
    const run = vi.fn();
    const { pawly } = cloudAgent(world.project, {
      pawprint: withFacts,
      skills: { issue_refund: { run, facts } },
    });
    const { actionId } = await pawly.execute(REFUND);
    const approved = await world.project.approve(actionId);
    expect(approved.facts).toEqual({ left: 50, disputed: false });
    return { pawly, run, actionId, approved };
  }

  test("is refused when fresh facts forbid the call", async () => {
    const { pawly, run, actionId } = await approvedThen({ left: 10, disputed: false });
    expect((await pawly.resume(actionId)).status).toBe("blocked");
    expect(run).not.toHaveBeenCalled();
  });

  test("goes back to review for a reason that nobody saw, and a page from before it is stale", async () => {
    const { pawly, run, actionId } = await approvedThen({ left: 50, disputed: true });
    expect((await pawly.resume(actionId)).status).toBe("needs_review");
    expect(
      (await world.project.decide(actionId, { decision: "approve" })).status,
      "a repeat of the first",
    ).toBe(409);
    expect((await world.project.reviews())[0].facts.disputed).toBe(true);
    expect((await world.project.decide(actionId, { decision: "approve", version: 1 })).status).toBe(409);
    const receipt = () =>
      world.project.api.ok("GET", `/v1/projects/${world.project.id}/receipts/${actionId}`);
    expect((await receipt()).timings.to_decision_ms).toBeUndefined();
    await world.project.approve(actionId);
    expect((await pawly.resume(actionId)).status).toBe("completed");
    expect(run).toHaveBeenCalledOnce();
    const { timings, timeline } = await receipt();
    const decided = timeline.findLast(({ type }) => type === "approved");
    expect(timings.to_decision_ms).toBe(Date.parse(decided.at) - Date.parse(timeline[0].at));
  });
});

test("whoever approves an edit on the old call's facts is asked again", async () => {
  const pawprint = "id: a\nboundaries: { ask_first: [{ capability: issue_refund, approvals: 2 }] }";
  const run = vi.fn();
  const skills = { issue_refund: { run, facts: ({ order_id }) => ({ owner: `owner of ${order_id}` }) } };
  const { pawly } = cloudAgent(world.project, { pawprint, skills });
  const { actionId } = await pawly.execute(REFUND);
  const second = await addMember(world.platform, world.project, "reviewer");
  await world.project.approve(actionId, { args: { order_id: "B-2" } });
  expect((await second.reviews())[0].alerts).toMatchObject([{ code: "facts_stale" }]);
  await second.approve(actionId, { revision: 2 });
  expect((await pawly.resume(actionId)).status).toBe("needs_review");

  for (const reviewer of [world.project, second]) {
    expect(await reviewer.reviews()).toMatchObject([{ facts: { owner: "owner of B-2" }, alerts: [] }]);
    await reviewer.approve(actionId, { revision: 2 });
  }
  expect([(await pawly.resume(actionId)).status, run.mock.calls.length]).toEqual(["completed", 1]);
});

test("the person who asked can't approve", async () => {
  const { actionId } = await pendingRefund({ onBehalfOf: "Owner@Example.com" });
  expect((await world.project.decide(actionId, { decision: "approve" })).body.error.code).toBe("own_request");
});
