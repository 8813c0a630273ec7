// Promise 2: retries, restarts, replays and parallel workers never run one action twice.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { OutcomeUnknown, PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { PAWPRINT } from "../support/pawprint.ts";
import { agentProcesses } from "../support/processes.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

describe("racing callers", () => {
  test.each([
    ["resume", (pawly, actionId) => pawly.resume(actionId, { waitMs: 20_000 })],
    ["the same key", (pawly) => pawly.execute({ ...REFUND, idempotencyKey: "k", waitMs: 20_000 })],
  ])("20 of them on one approved action, by %s, give one run", async (_how, race) => {
    const agents = Array.from({ length: 20 }, () => cloudAgent(world.project));
    const { actionId } = await agents[0].pawly.execute({ ...REFUND, idempotencyKey: "k" });
    await world.project.approve(actionId);
    const results = await Promise.all(agents.map(({ pawly }) => race(pawly, actionId)));

    expect(agents.flatMap(({ runs }) => runs)).toHaveLength(1);
    for (const result of results)
      expect(result).toMatchObject({ status: "completed", actionId, result: { done: "issue_refund" } });
    expect(results.filter(({ actionReceipt }) => !actionReceipt.copy)).toHaveLength(1);
  });

  test("20 of them with one key for an auto call give one run", async () => {
    const agents = Array.from({ length: 20 }, () => cloudAgent(world.project));
    const results = await Promise.all(
      agents.map(({ pawly }) => pawly.execute({ ...REPLY, idempotencyKey: "k" })),
    );
    expect(agents.flatMap(({ runs }) => runs)).toHaveLength(1);
    expect(new Set(results.map(({ actionId }) => actionId)).size).toBe(1);
  });

  test("one that comes while the skill runs is told so", async () => {
    let finish;
    const { pawly } = cloudAgent(world.project, {
      skills: { safe_reply: () => new Promise((resolve) => (finish = resolve)) },
    });
    const first = pawly.execute({ ...REPLY, idempotencyKey: "k" });
    await expect.poll(() => finish).toBeDefined();
    expect((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).status).toBe("running");
    finish();
    expect((await first).status).toBe("completed");
  });
});

describe("the identity of an action", () => {
  test("a key joins the same call in any field order, and refuses any other", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const call = { capability: "safe_reply", args: { a: 1, b: 2 }, idempotencyKey: "k" };
    const first = await pawly.execute(call);
    expect(await pawly.execute({ ...call, args: { b: 2, a: 1 } })).toMatchObject({
      actionId: first.actionId,
      result: first.result,
    });
    for (const change of [
      { args: { a: 1 } },
      { capability: "lookup_order" },
      { context: { x: 1 } },
      { constraints: { max_cost: 1 } },
    ]) {
      expect((await pawly.execute({ ...call, ...change })).error.code).toBe("idempotency_conflict");
    }
    expect(runs).toHaveLength(1);
  });

  test("calls that differ only in a masked secret are different calls", async () => {
    const { pawly } = cloudAgent(world.project);
    const login = (password) => ({ capability: "issue_refund", args: { password } });
    const first = await pawly.execute({ ...login("first-secret"), idempotencyKey: "k" });
    expect((await pawly.execute({ ...login("other-secret"), idempotencyKey: "k" })).error.code).toBe(
      "idempotency_conflict",
    );
    expect((await pawly.execute(login("other-secret"))).actionId).not.toBe(first.actionId);
  });

  test("a call is still the same call after the console has changed what is masked", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const keyed = { ...REPLY, idempotencyKey: "k" };
    await pawly.execute(keyed);
    const { actionId } = await pawly.execute(REFUND);
    await world.project.approve(actionId);
    await world.project.publish(
      "support-worker",
      `${PAWPRINT}redact_keys: [text, order_id]\nprotection: { assets: [customer_data] }`,
    );
    const later = cloudAgent(world.project);
    expect((await later.pawly.execute(keyed)).actionReceipt.copy).toBe(true);
    expect(await later.pawly.execute(REFUND)).toMatchObject({ status: "completed", actionId });
    expect(runs.length + later.runs.length).toBe(2);
  });

  test("a key is scoped to its run and its agent", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    for (const runId of [undefined, "a", "b", "a"])
      await pawly.execute({ ...REPLY, idempotencyKey: "k", runId });
    const other = cloudAgent(world.project, { pawprint: PAWPRINT.replace("support-worker", "other") });
    await other.pawly.execute({ ...REPLY, idempotencyKey: "k" });
    expect([runs.length, other.runs.length]).toEqual([3, 1]);
  });

  test("an identical call with no key joins an open review, but not a finished one", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const asked = await Promise.all([1, 2, 3].map(() => pawly.execute(REFUND)));
    expect(await world.project.reviews()).toHaveLength(1);
    await world.project.approve(asked[2].actionId);
    expect(await pawly.execute(REFUND)).toMatchObject({ status: "completed", actionId: asked[0].actionId });
    expect((await pawly.execute(REFUND)).status).toBe("needs_review");
    expect(runs).toHaveLength(1);
  });

  test("different keys are different actions outside a run, and one action inside it", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const ask = (idempotencyKey, runId) => pawly.execute({ ...REFUND, idempotencyKey, runId });
    expect((await ask("1")).actionId).not.toBe((await ask("2")).actionId);
    const { actionId } = await ask("1", "chat");
    expect((await ask("2", "chat")).actionId).toBe(actionId);

    await world.project.approve(actionId);
    await ask("1", "chat");
    expect(await ask("2", "chat")).toMatchObject({ status: "completed", actionId });
    expect(runs).toHaveLength(1);
  });

  test("a rejection stands for the rest of its run, and no further", async () => {
    const { pawly } = cloudAgent(world.project);
    const { actionId } = await pawly.execute({ ...REFUND, runId: "chat", idempotencyKey: "1" });
    await world.project.reject(actionId, "No");
    expect(await pawly.execute({ ...REFUND, runId: "chat", idempotencyKey: "2" })).toMatchObject({
      status: "rejected",
      actionId,
    });
    expect((await pawly.execute({ ...REFUND, runId: "later" })).status).toBe("needs_review");
  });
});

describe("a reply that is lost after the commit", () => {
  async function losing(op, times) {
    const proxy = await faultyProxy(world.project.url);
    proxy.fault = (body) => (body.includes(`"op":"${op}"`) && times-- > 0 ? "lose_reply" : undefined);
    return { proxy, ...cloudAgent({ url: proxy.url, apiKey: world.project.apiKey }) };
  }

  test.each(["propose", "claim", "finish"])(
    "of one %s is asked for again, and the skill runs once",
    async (op) => {
      const { pawly, runs } = await losing(op, 1);
      const { actionId } = await pawly.execute(REFUND);
      await world.project.approve(actionId);
      expect((await pawly.resume(actionId)).status).toBe("completed");
      expect(await pawly.flush()).toBe(true);
      expect(runs).toHaveLength(1);
      expect((await world.project.receipt(actionId)).timeline).toHaveLength(4);
    },
  );

  test("of every proposal blocks the call, and frees its key once the console hears of it", async () => {
    const { proxy, pawly, runs } = await losing("propose", Infinity);
    const blocked = await pawly.execute({ ...REPLY, idempotencyKey: "k" });
    expect(blocked.status).toBe("blocked");
    proxy.fault = () => undefined;
    expect((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).status).toBe("completed");
    expect((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).actionReceipt.copy).toBe(true);
    expect(runs).toHaveLength(1);
    expect((await world.project.receipt(blocked.actionId)).timeline.map(({ type }) => type)).toEqual([
      "started",
      "not_started",
    ]);
  });

  test("of every claim leaves the approval standing", async () => {
    const { proxy, pawly, runs } = await losing("claim", Infinity);
    const { actionId } = await pawly.execute(REFUND);
    await world.project.approve(actionId);
    expect((await pawly.resume(actionId)).status).toBe("held");
    proxy.fault = () => undefined;
    expect((await pawly.resume(actionId)).status).toBe("completed");
    expect(runs).toHaveLength(1);
  });
});

describe("a lease", () => {
  const settle = (actionId, body) =>
    world.project.api.send("POST", `${world.project.path}/reviews/${actionId}/settlement`, body);

  test("is renewed while a slow skill runs", async () => {
    const { pawly } = cloudAgent(world.project, {
      cloud: { leaseMs: 2_000 },
      skills: { safe_reply: () => sleep(4_500) },
    });
    const { actionId } = await pawly.execute(REPLY);
    await pawly.flush();
    expect((await world.project.receipt(actionId)).timeline.map(({ type }) => type)).toEqual([
      "started",
      "completed",
    ]);
  });

  test("lapses when the agent is killed mid-skill: in_doubt, never a second run, and a person settles it", async () => {
    const agents = agentProcesses(world.project);
    const call = { ...REPLY, idempotencyKey: "k" };
    const doomed = agents.start({ calls: [call], hang: true, leaseMs: 500 });
    await expect.poll(agents.effects).toHaveLength(1);
    await doomed.kill();

    const { status, actionId } = await agents.start({ calls: [{ ...call, waitMs: 20_000 }] }).nextResult();
    expect(status).toBe("in_doubt");
    expect((await settle(actionId, { happened: true, note: "Found in the outbox" })).body.status).toBe(
      "completed",
    );
    expect((await settle(actionId, { happened: false })).status).toBe(409);
    expect((await agents.start({ calls: [call] }).nextResult()).status).toBe("completed");
    expect(agents.effects()).toHaveLength(1);
  });

  async function cutOffWhileRunning() {
    const proxy = await faultyProxy(world.project.url);
    const skills = { safe_reply: () => void (proxy.fault = () => "reset") };
    const { pawly } = cloudAgent(
      { url: proxy.url, apiKey: world.project.apiKey },
      { skills, cloud: { leaseMs: 500 } },
    );
    const { actionId } = await pawly.execute(REPLY);
    await expect.poll(() => world.project.status(actionId)).toBe("in_doubt");
    const reconnect = async () => {
      proxy.fault = () => undefined;
      await expect.poll(() => pawly.flush()).toBe(true);
      return world.project.receipt(actionId);
    };
    return { actionId, reconnect };
  }

  test("that lapsed is settled by a late outcome", async () => {
    const { reconnect } = await cutOffWhileRunning();
    expect((await reconnect()).timeline.map(({ type }) => type)).toEqual([
      "started",
      "in_doubt",
      "completed",
    ]);
  });

  test("a late outcome that contradicts a person is appended, with an alert", async () => {
    const { actionId, reconnect } = await cutOffWhileRunning();
    await settle(actionId, { happened: false });
    expect(await reconnect()).toMatchObject({
      status: "failed",
      late_outcome: { status: "completed" },
      alerts: [{ code: "settlement_contradicted" }],
    });
  });

  test("a reported start with no outcome ends in doubt, and its late outcome still arrives", async () => {
    let finish;
    const skills = { safe_reply: () => new Promise((resolve) => (finish = resolve)) };
    const { pawly } = cloudAgent(world.project, { skills, policy: PolicyService.local() });
    const running = pawly.execute(REPLY);
    await expect.poll(() => world.project.search("status:running")).toHaveLength(1);
    await world.platform.db.sql(
      `UPDATE actions SET deadline = 1, state = regexp_replace(state, '"lease_ends":\\d+', '"lease_ends":1') WHERE project_id = $1`,
      [world.project.id],
    );
    await expect.poll(world.project.reviews).toMatchObject([{ status: "in_doubt", source: "agent" }]);
    await settle((await world.project.reviews())[0].action_id, { happened: false });
    finish("sent");
    const { actionId } = await running;
    await pawly.flush();
    expect(await world.project.receipt(actionId)).toMatchObject({
      status: "failed",
      late_outcome: { result: "sent" },
    });
  });

  test("a skill that doesn't know its own outcome ends in doubt", async () => {
    const skills = { safe_reply: () => Promise.reject(new OutcomeUnknown("No answer came")) };
    const { pawly } = cloudAgent(world.project, { skills });
    const { status, actionId } = await pawly.execute(REPLY);
    expect(status).toBe("in_doubt");
    await expect.poll(() => world.project.status(actionId)).toBe("in_doubt");
  });
});
