import { describe, expect, test } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addGroup, addMember, useConsole } from "../support/console.ts";
import { apiClient } from "../support/api.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { OutcomeUnknown } from "@/sdk/src/index.ts";

const world = useConsole();

const member = (role = "reviewer") => addMember(world.platform, world.project, role);
const get = (project, rest) => project.api.ok("GET", project.path + rest);
const listed = async (project, query = "") =>
  (await get(project, `/reviews?${query}`)).items.map(({ args }) => args.n).join("");

describe("the list", () => {
  test("keeps a run's requests together and in order, also across pages and as items leave", async () => {
    const { pawly } = cloudAgent(world.project);
    const ask = (n, runId?) => pawly.execute({ capability: "issue_refund", args: { n }, runId });
    const first = await ask("a", "one");
    await Promise.all([ask("x"), ask("m", "two"), ask("b", "one"), ask("y"), ask("n", "two")]);
    await world.project.reject(first.actionId);
    await ask("c", "one");
    expect(await listed(world.project)).toBe("bcxmny");

    let seen = "";
    for (let cursor = ""; cursor !== null;) {
      const page = await get(world.project, `/reviews?limit=2${cursor && `&cursor=${cursor}`}`);
      seen += page.items.map(({ args }) => args.n).join("");
      cursor = page.next_cursor;
    }
    expect(seen).toBe("bcxmny");
    expect(await listed(world.project, "order=newest")).toBe("ynmxcb");
  });

  test("is filtered by agent, capability, risk and status, and counted to match", async () => {
    const skills = { safe_reply: () => Promise.reject(new OutcomeUnknown("No answer")) };
    const [{ pawly }, other] = [
      cloudAgent(world.project, { skills }),
      cloudAgent(world.project, { pawprint: "id: other" }).pawly,
    ];
    await pawly.execute({ capability: "issue_refund", args: { n: "r" } });
    await other.execute({ capability: "issueRefund", args: { n: "o" } });
    await other.execute({ capability: "drop_table", args: { n: "d" } });
    await other.execute({ capability: "list_orders", args: { n: "l" } });
    await pawly.execute({ capability: "safe_reply", args: { n: "?" } });
    await pawly.flush();

    const expected = {
      "": "rodl?",
      "agent=other": "odl",
      "capability=Issue Refund": "ro",
      "risk=high": "d",
      "risk=low&agent=other": "l",
      "status=in_doubt": "?",
    };
    for (const [query, items] of Object.entries(expected))
      expect(await listed(world.project, query), query).toBe(items);
    expect((await get(world.project, "/reviews?agent=other&limit=1")).total).toBe(3);
    const summary = await get(world.project, "/queue");
    expect(summary).toMatchObject({
      total: 5,
      mine: 5,
      in_doubt: 1,
      agents: [
        { name: "other", count: 3 },
        { name: AGENT, count: 2 },
      ],
    });
    expect(summary.capabilities[0].count).toBe(2);
  });
});

describe("groups", () => {
  const pawprint = (entry, more = "") =>
    `id: a\nboundaries: { ask_first: [{ capability: issue_refund, ${entry} }] }\n${more}`;
  const ask = async (source, call = {}) =>
    (
      await cloudAgent(world.project, { pawprint: source }).pawly.execute({
        capability: "issue_refund",
        args: { n: "x" },
        ...call,
      })
    ).actionId;
  const refusal = async (who, actionId) =>
    (await who.decide(actionId, { decision: "approve" })).body.error?.code;
  const mine = (...people) => Promise.all(people.map((who) => listed(who, "mine=true")));

  test("only the named group approves, by different people, and `mine` follows", async () => {
    const [one, two, outsider] = [await member(), await member(), await member()];
    await addGroup(world.platform, "Money Team", [one, two]);
    const actionId = await ask(pawprint("reviewers: money_team, approvals: 2"));
    expect(await mine(one, outsider, world.project)).toEqual(["x", "", ""]);
    expect([await refusal(outsider, actionId), await refusal(world.project, actionId)]).toEqual([
      "wrong_reviewer",
      "wrong_reviewer",
    ]);

    const doubleClick = await Promise.all([refusal(one, actionId), refusal(one, actionId)]);
    expect(doubleClick.sort()).toEqual(["already_decided", undefined]);
    expect(await mine(one, two)).toEqual(["", "x"]);
    expect(await get(one, `/reviews/${actionId}`)).toMatchObject({
      needs: [{ approvals: 1, groups: ["money_team"], missing_groups: [] }],
      cannot_approve: { code: "already_decided" },
    });
    expect((await two.approve(actionId, { version: 1 })).status).toBe("approved");
  });

  test("one that doesn't exist, or has no reviewer, goes to the admins with a warning", async () => {
    const [reviewer, admin] = [await member(), await member("admin")];
    await addGroup(world.platform, "watchers", [await member("viewer")]);
    for (const group of ["nobody", "watchers"]) {
      const actionId = await ask(pawprint(`reviewers: ${group}`), { runId: group });
      expect(await mine(reviewer, admin)).toEqual(["", "x"]);
      expect((await get(admin, `/reviews/${actionId}`)).needs[0].missing_groups).toEqual([group]);
      expect([await refusal(reviewer, actionId), await refusal(admin, actionId)]).toEqual([
        "wrong_reviewer",
        undefined,
      ]);
    }
  });

  test("one that holds only the person who asked goes to the admins too", async () => {
    const lone = await addMember(world.platform, world.project, "reviewer", "lone@example.com");
    await addGroup(world.platform, "solo", [lone]);
    const theirs = await ask(pawprint("reviewers: solo"), { onBehalfOf: "lone@example.com" });
    const others = await ask(pawprint("reviewers: solo"), { args: { n: "y" } });
    expect(await mine(lone, world.project)).toEqual(["y", "x"]);
    expect([await refusal(world.project, others), await refusal(world.project, theirs)]).toEqual([
      "wrong_reviewer",
      undefined,
    ]);
  });

  test("a removed reviewer's part of a quorum lapses", async () => {
    const [removed, colleague] = [await member(), await member()];
    const actionId = await ask(pawprint("approvals: 2"));
    const { approvals } = await removed.approve(actionId);
    await world.platform.db.prisma.membership.delete({ where: { userId: approvals[0].by.id } });
    expect((await get(colleague, `/reviews/${actionId}`)).needs).toMatchObject([{ approvals: 2 }]);
    expect((await colleague.approve(actionId)).status).toBe("pending");
    expect((await world.project.approve(actionId)).status).toBe("approved");
  });

  test("a request on your own behalf is not yours", async () => {
    await ask(pawprint("approvals: 1"), { onBehalfOf: "OWNER@example.com" });
    expect(await mine(world.project, await member())).toEqual(["", "x"]);
  });

  test("escalation lets another group answer, but not for the published Pawprint's reasons", async () => {
    const [first, lead] = [await member(), await member()];
    await addGroup(world.platform, "first-line", [first]);
    await addGroup(world.platform, "leads", [lead]);
    const escalating = pawprint("reviewers: first-line", "review: { escalate: { after: 1s, to: leads } }");
    const actionId = await ask(escalating);
    expect(await refusal(lead, actionId)).toBe("wrong_reviewer");
    await expect.poll(() => mine(first, lead)).toEqual(["x", "x"]);
    expect((await lead.approve(actionId, { version: 1 })).status).toBe("approved");
    expect((await world.project.receipt(actionId)).timeline.map(({ type }) => type)).toEqual([
      "review_requested",
      "escalated",
      "approved",
    ]);

    await world.project.publish("a", pawprint("reviewers: first-line"));
    const guarded = await ask(escalating, { args: { n: "y" } });
    await expect.poll(async () => (await world.project.receipt(guarded)).version).toBe(2);
    expect(await refusal(lead, guarded)).toBe("wrong_reviewer");
    expect((await first.approve(guarded)).status).toBe("approved");
  });
});

test("the detail has the line, the schema, the limits, what came before and how like requests went", async () => {
  const pawprint = `id: a
capabilities: [{ name: issue_refund, input: { properties: { amount: { type: number } } } }]
boundaries:
  auto: [safe_reply]
  ask_first:
    - issue_refund # a person looks at every one
limits: [{ name: daily, capability: issue_refund, sum: args.amount, max: 500, window: 24h }]`;
  const { pawly } = cloudAgent(world.project, { pawprint });
  const ask = async (amount, runId?) =>
    (await pawly.execute({ capability: "issue_refund", args: { amount }, runId })).actionId;
  const [approved, edited, rejected] = [await ask(100), await ask(200), await ask(300)];
  await world.project.approve(approved);
  await pawly.resume(approved);
  await world.project.approve(edited, { args: { amount: 20 } });
  await world.project.reject(rejected, "Too much");
  await pawly.execute({ ...REPLY, runId: "chat" });
  await pawly.execute({ ...REPLY, runId: "another chat" });

  const detail = await get(world.project, `/reviews/${await ask(40, "chat")}`);
  expect(detail).toMatchObject({
    lines: [{ origin: "file", line: 6, text: "- issue_refund # a person looks at every one" }],
    input_schemas: [{ properties: { amount: { type: "number" } } }],
    limits: [{ max: 500, used: 100, amount: 40, window_ms: 86_400_000 }],
    before: [{ capability: "safe_reply", run_id: "chat" }],
    like: { counts: { approved: 1, edited: 1, rejected: 1, expired: 0 } },
    needs: [{ approvals: 1, groups: [] }],
  });
  expect(detail.like.latest.map(({ action_id }) => action_id)).toEqual([rejected, edited, approved]);
  expect((await get(world.project, `/reviews/${await ask(41)}`)).before).toHaveLength(5);
});

test("reviewers see each other's comments and presence, and the agent sees neither", async () => {
  const { pawly } = cloudAgent(world.project);
  const { actionId } = await pawly.execute(REFUND);
  const waiting = pawly.resume(actionId, { waitMs: 20_000 });
  const colleague = await member();
  const at = `${world.project.path}/reviews/${actionId}`;
  await colleague.api.ok("POST", `${at}/comments`, { text: " <b>Repeat</b> customer " });
  expect((await get(world.project, `/reviews/${actionId}`)).comments).toMatchObject([
    { text: "<b>Repeat</b> customer" },
  ]);

  expect((await world.project.api.ok("PUT", `${at}/presence`, {})).others).toEqual([]);
  expect((await colleague.api.ok("PUT", `${at}/presence`, {})).others).toEqual(["owner@example.com"]);
  await world.project.api.ok("PUT", `${at}/presence`, { looking: false });
  expect((await colleague.api.ok("PUT", `${at}/presence`, {})).others).toEqual([]);

  await world.project.approve(actionId, { version: 1 });
  expect(JSON.stringify(await waiting)).not.toContain("Repeat");
  expect(await world.project.search("repeat customer")).toHaveLength(1);
});

test("a bulk decision covers only the named requests, each as it was seen", async () => {
  const { pawly } = cloudAgent(world.project);
  const ids = (
    await Promise.all(["a", "b", "c", "d"].map((n) => pawly.execute({ ...REFUND, args: { n } })))
  ).map(({ actionId }) => actionId);
  await world.project.reject(ids[1]);
  const items = [
    { action_id: ids[0] },
    { action_id: ids[1] },
    { action_id: ids[2], revision: 2 },
    { action_id: "act_missing" },
  ];
  const answer = await world.project.api.ok("POST", `${world.project.path}/decisions`, {
    decision: "approve",
    items,
  });
  expect(answer.items.map(({ status, error }) => status ?? error.code)).toEqual([
    "approved",
    "already_decided",
    "stale_revision",
    "unknown_action",
  ]);
  expect(await listed(world.project)).toBe("cd");
});

test("an approval at the instant of expiry has one outcome", async () => {
  const { pawly, runs } = cloudAgent(world.project, { pawprint: "id: a\nreview: { expires_after: 1s }" });
  const asked = await Promise.all(
    Array.from({ length: 60 }, (_, n) => pawly.execute({ ...REFUND, args: { n } })),
  );
  const expiry = Date.parse(asked[0].actionReceipt.review.expires_at);
  const outcomes = await Promise.all(
    asked.map(async ({ actionId }, n) => {
      await new Promise((resolve) => setTimeout(resolve, expiry - Date.now() + (n - 45) * 8));
      const { status, body } = await world.project.decide(actionId, { decision: "approve" });
      return `${status} ${body.error?.message.includes("expired") ?? ""} ${(await pawly.resume(actionId)).status}`;
    }),
  );
  expect(
    outcomes.filter((outcome) => !["200  completed", "200  expired", "409 true expired"].includes(outcome)),
  ).toEqual([]);
  expect(outcomes.at(-1)).toBe("409 true expired");
  expect(runs).toHaveLength(outcomes.filter((outcome) => outcome.endsWith("completed")).length);
});

test("an agent with more than 10,000 pending requests is refused more, until one is answered", async () => {
  await world.project.publish(AGENT, PAWPRINT);
  const propose = (n) => ({
    op: "propose",
    action_id: `act_${n}`,
    token: "t".repeat(32),
    request: { call: { capability: "issue_refund", args: { n } } },
  });
  const statuses = [];
  for (let from = 0; from < 10_010; from += 910) {
    const commands = Array.from({ length: 910 }, (_, n) => propose(from + n));
    const { replies } = await apiClient(world.project.url, world.project.apiKey).ok(
      "POST",
      "/v1/agent/commands",
      { agent: AGENT, commands },
    );
    statuses.push(...replies.map(({ action }) => action.status));
  }
  expect(statuses.indexOf("blocked")).toBe(10_001);
  const { pawly } = cloudAgent(world.project);
  const call = { ...REFUND, idempotencyKey: "k" };
  expect([(await pawly.execute(call)).error.code, (await pawly.execute(REPLY)).status]).toEqual([
    "too_many_pending",
    "completed",
  ]);
  await world.project.reject("act_0");
  expect((await pawly.execute(call)).status).toBe("needs_review");
});
