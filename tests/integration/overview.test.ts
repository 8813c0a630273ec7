import { expect, test } from "vitest";
import { fillHistory } from "@/bench/history.ts";
import { cloudAgent } from "../support/agent.ts";
import { addMember, dumpDatabase, useConsole } from "../support/console.ts";

const world = useConsole();

const call = (method, path, body?, { api, id } = world.project) =>
  api.ok(method, `/v1/projects/${id}${path}`, body);
const overview = (query = {}) => call("GET", `/overview?${new URLSearchParams(query)}`);
const search = async (q) =>
  (await call("GET", `/receipts?${new URLSearchParams({ q, limit: "100" })}`)).items;
const total = async (q) => (await call("GET", `/receipts/histogram?${new URLSearchParams({ q })}`)).total;
const sum = (figures) => figures.reduce((sum, { count }) => sum + count, 0);
const fullest = async () => (await overview()).limits.map(({ per, used, max }) => [per, used, max]);

const limited = (limits, more = "") =>
  `id: a\nboundaries: { auto: [issue_refund] }\nlimits: [${limits}]\n${more}`;
const PER_CUSTOMER =
  "{ name: each, sum: args.amount, per: args.who, max: 100, window: 24h, count_failed: false }";
const refund = (who, amount) => ({ capability: "issue_refund", args: { who, amount } });

test("every figure is what its search finds, and the parts add up", async () => {
  await fillHistory(world.platform.db, { projectId: world.project.id, actions: 300, days: 10 });
  const { actions, time_to_decision, review_rules, failing_skills, agents } = await overview({
    tz: "Asia/Kolkata",
  });
  expect(agents).toEqual(["support"]);
  expect(actions.count).toBeGreaterThan(200);
  expect(actions.count).toBeLessThan(220);
  expect(actions.buckets[1].start).toMatch(/:30:00Z$/);
  expect(sum(actions.outcomes)).toBe(actions.count);
  expect(sum(actions.buckets.flatMap(({ outcomes }) => outcomes))).toBe(actions.count);
  expect(review_rules.items.map(({ rule }) => rule)).toContain("ask_first: cancel_order");
  expect(Math.min(time_to_decision.count, failing_skills.count)).toBeGreaterThan(0);
  const figures = [
    [actions, ...actions.outcomes, ...actions.buckets[0].outcomes, ...actions.buckets.at(-1).outcomes],
    [time_to_decision, ...time_to_decision.buckets, review_rules, ...review_rules.items],
    [failing_skills, ...failing_skills.items],
  ];
  for (const { q, count } of figures.flat()) expect(await total(q), q).toBe(count);
  expect(await overview({ agent: "nobody" })).toMatchObject({ actions: { count: 0 }, limits: [] });
});

test("a skill's spellings fail as one, and a bad range is refused", async () => {
  const skills = { issue_refund: ({ amount }) => amount || Promise.reject(new Error("No")) };
  const { pawly } = cloudAgent(world.project, { pawprint: limited(""), skills });
  await pawly.execute(refund("a", 0));
  await pawly.execute({ ...refund("b", 0), capability: "issueRefund" });
  await pawly.execute(refund("c", 1));
  await pawly.flush();
  expect((await overview()).failing_skills.items).toMatchObject([{ count: 2, runs: 3 }]);
  const { status, body } = await world.project.api.send(
    "GET",
    `/v1/projects/${world.project.id}/overview?range=soon`,
  );
  expect([status, body.error.message]).toEqual([400, expect.stringContaining("such as 24h")]);
});

test("a rule too long for the index to spell still leads to its receipts", async () => {
  const when = `args.who in ${JSON.stringify(Array.from({ length: 80 }, (_, n) => `cus_${n}`))}`;
  const pawprint = `id: a\nboundaries: { ask_first: [{ capability: issue_refund, when: '${when}' }] }`;
  await cloudAgent(world.project, { pawprint }).pawly.execute(refund("cus_7", 1));
  const [{ count, q }] = (await overview()).review_rules.items;
  expect([count, await total(q)]).toEqual([1, 1]);
});

test("the fullest buckets lead to the receipts that fill them, under the cap now in force", async () => {
  const skills = { issue_refund: ({ amount }) => amount !== 13 || Promise.reject(new Error("No")) };
  const { pawly } = cloudAgent(world.project, {
    pawprint: limited(`${PER_CUSTOMER}, { name: all, max: 10 }`),
    skills,
  });
  for (const each of [
    refund("ana", 60),
    refund("ana", 13),
    refund("bo", 20),
    refund("ana", 25),
    refund("ana", 99),
  ])
    await pawly.execute(each);
  await pawly.flush();
  expect(await fullest()).toEqual([
    [["ana"], 85, 100],
    [[], 4, 10],
    [["bo"], 20, 100],
  ]);
  const [ana, all] = (await overview()).limits;
  expect((await search(ana.q)).map(({ args }) => args.amount)).toEqual([25, 60]);
  expect(await total(all.q)).toBe(4);

  await call("PUT", "/pawprints/a", { source: limited("{ name: all, max: 4 }") });
  const [{ action_id }] = await search("args.who:bo");
  await call("DELETE", `/receipts/${action_id}/content`);
  expect(await fullest()).toEqual([
    [[], 4, 4],
    [["ana"], 85, 100],
    [undefined, 20, 100],
  ]);
});

test("a limit that gains or loses its `per` is not measured by the buckets that it had before", async () => {
  const agentWith = (limit) => cloudAgent(world.project, { pawprint: limited(limit) }).pawly;
  await agentWith("{ name: each, sum: args.amount, max: 5000, window: 24h }").execute(refund("ana", 900));
  await agentWith(PER_CUSTOMER).execute(refund("bo", 20));
  expect(await fullest()).toEqual([[["bo"], 20, 100]]);
  await agentWith("{ name: each, sum: args.amount, max: 1000, window: 24h }").execute(refund("cy", 1));
  expect(await fullest()).toEqual([[[], 901, 1000]]);
});

test("nor is one that changes its `per`", async () => {
  const byOrder = "{ name: each, sum: args.amount, per: args.order, max: 50, window: 24h }";
  await cloudAgent(world.project, { pawprint: limited(PER_CUSTOMER) }).pawly.execute(refund("ana", 90));
  const { pawly } = cloudAgent(world.project, { pawprint: limited(byOrder) });
  await pawly.execute({ capability: "issue_refund", args: { who: "bo", order: "A-1", amount: 20 } });
  expect(await fullest()).toEqual([[["A-1"], 20, 50]]);

  // The file and the published Pawprint can differ so too.
  await call("PUT", "/pawprints/a", { source: limited(PER_CUSTOMER) });
  await pawly.execute({ capability: "issue_refund", args: { who: "cy", order: "A-2", amount: 30 } });
  expect(await fullest()).toEqual([
    [["ana"], 90, 100],
    [["A-2"], 30, 50],
    [["A-1"], 20, 50],
    [["cy"], 30, 100],
  ]);
});

test("buckets that were fuller once don't hide the one that is fullest now", async () => {
  const skills = { issue_refund: () => "ok" };
  const { pawly } = cloudAgent(world.project, { pawprint: limited(PER_CUSTOMER), skills });
  await Promise.all(Array.from({ length: 30 }, (_, who) => pawly.execute(refund(`old ${who}`, 90))));
  await pawly.execute(refund("new", 5));
  expect(await fullest()).toHaveLength(6);
  await world.platform.db.script("UPDATE limit_uses SET at = at - 86400000 WHERE amount = 90");
  expect(await fullest()).toEqual([[["new"], 5, 100]]);
});

test("a `per` that the record masks stays masked", async () => {
  const pawprint = limited(PER_CUSTOMER, "protection: { level: protected, assets: [customer_data] }");
  const { pawly } = cloudAgent(world.project, { pawprint });
  await pawly.execute(refund("mia@example.com", 30));
  await pawly.flush();
  expect(await fullest()).toEqual([[undefined, 30, 100]]);
  expect(await dumpDatabase(world.platform)).not.toContain("mia@example.com");
});

test("a receipt tells who approved which revision, the edit, the line, the timings and its run", async () => {
  const pawprint = `id: a\nboundaries:\n  auto: [safe_reply]\n  ask_first:\n    - { capability: issue_refund, approvals: 2 }\n`;
  const { pawly } = cloudAgent(world.project, { pawprint });
  await pawly.execute({ capability: "safe_reply", runId: "r" });
  const { actionId } = await pawly.execute({ ...refund("ana", 60), runId: "r" });
  await pawly.execute({ capability: "delete_customer", runId: "other" });
  const second = await addMember(world.platform, world.project, "reviewer", "second@example.com");
  const approve = (who, more = {}) =>
    call("POST", `/reviews/${actionId}/decision`, { decision: "approve", ...more }, who);
  await approve(world.project);
  await approve(second, { args: { amount: 30, reason: "half" }, note: "Half" });
  await approve(world.project, { revision: 2 });
  await pawly.resume(actionId);
  await pawly.flush();

  const story = await call("GET", `/receipts/${actionId}`);
  expect(story.answers).toMatchObject([
    { revision: 1 },
    { revision: 2, by: { name: "second@example.com" }, note: "Half" },
    { revision: 2 },
  ]);
  expect(story.edits.map(({ changes }) => changes)).toEqual([
    [
      { field: "amount", from: 60, to: 30 },
      { field: "reason", to: "half" },
    ],
  ]);
  expect(story.excerpts[0]).toMatchObject({ origin: "file", line: 5 });
  expect(story.excerpts[0].lines[1]).toEqual({ line: 4, text: "  ask_first:" });
  const at = (type) => Date.parse(story.timeline.find((event) => event.type === type).at);
  expect(story.timings).toEqual({
    to_decision_ms: at("approved") - at("review_requested"),
    waiting_ms: at("started") - at("approved"),
    running_ms: story.outcome.duration_ms,
  });
  expect(story.run.items.map(({ capability }) => capability)).toEqual(["safe_reply", "issue_refund"]);
});
