import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { cloudAgent } from "../support/agent.ts";
import { addMember, useConsole } from "../support/console.ts";

const world = useConsole();

const pawprint = `id: refunds
boundaries:
  ask_first:
    - issue_refund
    - safe_reply
    - { capability: issue_refund, when: args.amount > 500, approvals: 2 }
  never: [{ capability: issue_refund, when: args.amount > 1000 }]
limits: [{ name: total, capability: issue_refund, sum: args.amount, max: 3000, then: ask_first }]
`;
const refund = (amount, more = {}) => ({ capability: "issue_refund", args: { amount }, ...more });
const grants = async () => (await world.project.api.ok("GET", `${world.project.path}/grants`)).items;

async function granted(grant, by = world.project) {
  const { pawly, runs } = cloudAgent(world.project, { pawprint });
  const { actionId } = await pawly.execute(refund(10));
  const { grant_made } = await by.approve(actionId, { grant });
  const status = async (call) => (await pawly.execute(call)).status;
  return { pawly, runs, actionId, status, id: grant_made.id };
}

test("a grant lets the like run, is named in each receipt, and is listed with its use", async () => {
  const { pawly, id, actionId } = await granted({ condition: "args.amount <= 50" });
  const done = await pawly.execute(refund(50));
  expect(done.actionReceipt).toMatchObject({
    status: "completed",
    grant: { id, by: { name: "owner@example.com" } },
  });
  expect((await world.project.receipt(done.actionId)).grant.id).toBe(id);
  expect(await world.project.search(id)).toHaveLength(2);
  expect(await grants()).toMatchObject([
    { id, status: "active", agent: "refunds", capability: "issue_refund", action_id: actionId, uses: 1 },
  ]);
});

test("it covers no other condition, capability, agent or reason, nor its maker's own requests", async () => {
  const { status, runs } = await granted({ condition: "args.amount <= 50" });
  const others = [
    refund(51),
    refund("50"),
    { capability: "safe_reply", args: { amount: 1 } },
    refund(20, { constraints: { requires_approval: true } }),
    refund(20, { confidence: 0.1 }),
    refund(21, { onBehalfOf: "owner@example.com" }),
  ];
  for (const call of others) expect(await status(call), JSON.stringify(call)).toMatch(/needs_review|blocked/);
  const other = cloudAgent(world.project, { pawprint: pawprint.replace("id: refunds", "id: other") });
  expect((await other.pawly.execute(refund(20))).status).toBe("needs_review");
  await world.project.publish(
    "refunds",
    "id: refunds\nboundaries: { ask_first: [{ capability: issue_refund, when: args.amount > 5 }] }",
  );
  expect(await status(refund(22))).toBe("needs_review");
  expect(runs).toEqual([]);
});

test("it never passes `never`, a quorum or a limit", async () => {
  const { status } = await granted({ condition: "true" });
  expect([await status(refund(1_001)), await status(refund(501))]).toEqual(["blocked", "needs_review"]);
  for (let n = 0; n < 6; n++) expect(await status(refund(500))).toBe("completed");
  expect(await status(refund(1))).toBe("needs_review");
});

test("its count holds under a race", async () => {
  await granted({ condition: "true", max_uses: 3 });
  const agents = Array.from({ length: 5 }, () => cloudAgent(world.project, { pawprint }));
  await Promise.all(Array.from({ length: 30 }, (_, n) => agents[n % 5].pawly.execute(refund(20 + n))));
  expect(agents.flatMap(({ runs }) => runs)).toHaveLength(3);
  expect(await grants()).toMatchObject([{ status: "used_up", uses: 3 }]);
});

test.each([
  ["expired", { minutes: 0.02 }, () => sleep(1_300)],
  ["revoked", {}, (id) => world.project.api.ok("DELETE", `${world.project.path}/grants/${id}`)],
  [
    "lapsed",
    {},
    () =>
      world.platform.db.prisma.membership.updateMany({
        where: { role: "reviewer" },
        data: { role: "viewer" },
      }),
  ],
])("once %s, it lets nothing run", async (state, terms, end) => {
  const { status, id } = await granted(
    { condition: "true", ...terms },
    await addMember(world.platform, world.project, "reviewer"),
  );
  await end(id);
  expect([await status(refund(20)), (await grants())[0].status]).toEqual(["needs_review", state]);
});

test.each([
  ["a condition that isn't CEL", 10, "args.amount <=", "not valid"],
  ["a condition that this call doesn't meet", 10, "args.amount > 50", "must hold"],
  ["a quorum", 600, "true", "several people"],
])("%s refuses the grant, and the approval with it", async (_what, amount, condition, cause) => {
  const { actionId } = await cloudAgent(world.project, { pawprint }).pawly.execute(refund(amount));
  const { status, body } = await world.project.decide(actionId, {
    decision: "approve",
    grant: { condition },
  });
  expect([status, body.error.message]).toEqual([422, expect.stringContaining(cause)]);
  expect([(await world.project.receipt(actionId)).version, await grants()]).toEqual([1, []]);
});

test("a condition that names a customer is exact only for those who decide", async () => {
  const { pawly } = cloudAgent(world.project, { pawprint: "id: a\nprotection: { level: confidential }" });
  const call = (n) => ({ capability: "issue_refund", args: { n, to: "ann@example.com" } });
  const { actionId } = await pawly.execute(call(1));
  await world.project.approve(actionId, { grant: { condition: 'args.to == "ann@example.com"' } });
  const done = await pawly.execute(call(2));
  expect([done.status, (await grants())[0].condition]).toEqual(["completed", 'args.to == "ann@example.com"']);
  const viewer = await addMember(world.platform, world.project, "viewer");
  const seen = [
    await viewer.receipt(actionId),
    await viewer.receipt(done.actionId),
    await viewer.api.ok("GET", `${viewer.path}/grants`),
  ];
  expect(JSON.stringify(seen)).not.toContain("ann@");
});
