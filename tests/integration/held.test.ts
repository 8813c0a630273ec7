// Promise 7: a caller is told `blocked` only of what will never start.
import { describe, expect, test, vi } from "vitest";
import { DecisionEngine } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy, type Fault } from "../support/proxy.ts";
import { CREDENTIAL, hostedWorld, refund } from "../support/skills.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

async function behindProxy(options = {}) {
  const proxy = await faultyProxy(world.project.url);
  /** The requests with this command get these faults in turn, and the last one from then on. */
  const spoil = (op: string, ...faults: Fault[]) =>
    (proxy.fault = (body) =>
      body.includes(`"op":"${op}`) ? (faults.length > 1 ? faults.shift() : faults[0]) : undefined);
  const mend = () => (proxy.fault = () => undefined);
  return { proxy, spoil, mend, ...cloudAgent({ ...world.project, url: proxy.url }, options) };
}

async function approved(pawly, call: object = REFUND) {
  const { actionId } = await pawly.execute(call);
  await world.project.approve(actionId);
  return actionId;
}

const heldBy = (code: string, actionId = expect.any(String)) => ({
  status: "held",
  actionId,
  error: { code, message: expect.stringContaining("may still run") },
  actionReceipt: { status: "held", next_step: expect.stringContaining("cancel(") },
});

const FAULTS: [Fault, string][] = [
  ["bad_gateway", "console_unreachable"],
  ["lose_reply", "console_unreachable"],
  ["busy", "rate_limited"],
  ["forbidden", "body_refused"],
  ["refuse_reply", "body_refused"],
];

describe("an approved call", () => {
  test.each(FAULTS)("whose claim meets %s is held, and then runs once", async (fault, code) => {
    const { pawly, runs, spoil, mend } = await behindProxy();
    const actionId = await approved(pawly);
    spoil("claim", fault);
    expect(await pawly.resume(actionId)).toMatchObject(heldBy(code, actionId));
    mend();
    await pawly.flush();
    expect([await pawly.work({ once: true }), runs.length]).toEqual([1, 1]);
  });

  test.each(FAULTS)("that is repeated, resumed or cancelled into %s is still held", async (fault, code) => {
    const { pawly, runs, spoil, mend } = await behindProxy();
    const actionId = await approved(pawly);
    spoil("", fault);
    expect(await pawly.execute(REFUND)).toMatchObject(heldBy(code, actionId));
    expect(await pawly.resume(actionId)).toMatchObject(heldBy(code, actionId));
    if (!fault.endsWith("_reply")) expect(await pawly.cancel(actionId)).toMatchObject(heldBy(code, actionId));
    mend();
    expect([(await pawly.resume(actionId)).status, runs.length]).toEqual(["completed", 1]);
    expect(await world.project.reviews()).toEqual([]);
  });

  test("is held by a pause, and never runs once it is cancelled", async () => {
    const { api, path } = world.project;
    const { pawly, runs } = cloudAgent(world.project);
    const actionId = await approved(pawly);
    await api.ok("PUT", `${path}/pauses`, { paused: true });
    expect(await pawly.resume(actionId)).toMatchObject(heldBy("paused", actionId));
    expect((await pawly.cancel(actionId)).status).toBe("cancelled");
    await api.ok("PUT", `${path}/pauses`, { paused: false });
    expect([await pawly.work({ once: true }), runs]).toEqual([0, []]);
  });

  test("is held by facts that fail, also through a wrapper", async () => {
    const { pawly } = cloudAgent(world.project);
    const [tool, facts] = [vi.fn(() => "paid"), vi.fn(() => ({}))];
    const refund = pawly.wrap("issue_refund", tool, { facts, waitMs: 0 });
    const { actionId } = await refund(REFUND.args).catch((error) => error);
    await world.project.approve(actionId);
    facts.mockImplementationOnce(() => ({})).mockRejectedValueOnce(new Error("The shop is away"));
    await expect(refund(REFUND.args)).rejects.toMatchObject({
      status: "held",
      code: "facts_unavailable",
      actionId,
    });
    expect(await pawly.resume(actionId)).toMatchObject(heldBy("wrong_executor", actionId));
    expect([await refund(REFUND.args), tool.mock.calls.length]).toEqual(["paid", 1]);
  });

  test.each(["pause", "outage", "facts"])("that a DecisionEngine chose is held by %s", async (cause) => {
    const facts = vi.fn(() => ({}));
    const { pawly, spoil } = await behindProxy({ skills: { issue_refund: { run: vi.fn(), facts } } });
    const actions = [{ capability: "delete_customer" }, REFUND, { ...REFUND, args: { amount: 1 } }];
    const choose = () => new DecisionEngine(pawly).runActions({ actions });
    const { actionId } = await choose();
    await world.project.approve(actionId);
    if (cause === "pause")
      await world.project.api.ok("PUT", `${world.project.path}/pauses`, { paused: true });
    if (cause === "outage") spoil("", "busy");
    if (cause === "facts")
      facts.mockImplementation(({ amount }) => (amount === 1 ? {} : Promise.reject(new Error("Away"))));
    expect(await choose()).toMatchObject({ status: "held", actionId, selected: 1 });
  });

  test("is held where its skill is missing", async () => {
    const { pawly } = cloudAgent(world.project, { pawprint: `id: ${AGENT}` });
    const actionId = await approved(pawly, { capability: "ship" });
    expect(await pawly.resume(actionId)).toMatchObject(heldBy("skill_not_registered", actionId));
  });
});

describe("an approved call of a hosted skill", () => {
  test.each([false, true])("is held while the skill is removed (local policy: %s)", async (localPolicy) => {
    const { api, path } = world.project;
    const { agent, service, skillPath, definition } = await hostedWorld(world.project);
    const pawly = agent({ localPolicy });
    const actionId = await approved(pawly, refund(50));
    await api.ok("DELETE", skillPath);
    expect(await pawly.resume(actionId)).toMatchObject(heldBy("skill_not_registered", actionId));
    expect(await pawly.execute(refund(50))).toMatchObject(heldBy("skill_not_registered", actionId));
    await api.ok("POST", `${path}/skills`, { definition, credential: CREDENTIAL });
    expect([(await pawly.resume(actionId)).status, service.requests.length]).toEqual(["completed", 1]);
  });

  test("is held by a pause, over plain HTTP too", async () => {
    const { api, path } = world.project;
    const { call, service } = await hostedWorld(world.project);
    const { args } = refund(50);
    await call(args);
    await world.project.approve((await world.project.reviews())[0].action_id);
    await api.ok("PUT", `${path}/pauses`, { paused: true });
    expect(await call(args)).toMatchObject({ status: 409, body: { error: { code: "held" } } });
    await api.ok("PUT", `${path}/pauses`, { paused: false });
    expect([(await call(args)).status, service.requests.length]).toEqual([200, 1]);
  });
});

describe("a request for review", () => {
  test.each<Fault>(["forbidden", "too_large", "busy", "lose_reply"])(
    "whose reply is cut, and whose retry meets %s, is held and stays in the queue",
    async (fault) => {
      const { pawly, runs, spoil, mend } = await behindProxy();
      spoil("propose", "lose_reply", fault);
      const held = await Promise.all([1, 2, 3].map((n) => pawly.execute({ ...REFUND, context: { n } })));
      expect(held.map(({ status }) => status)).toEqual(["held", "held", "held"]);
      mend();
      const [first, second, third] = held.map(({ actionId }) => actionId);
      await pawly.flush();
      await world.project.approve(first);
      await world.project.approve(second);
      expect(await pawly.resume(first)).toMatchObject({ status: "completed", actionId: first });
      expect((await pawly.cancel(second)).status).toBe("cancelled");
      expect(await pawly.execute({ ...REFUND, context: { n: 3 } })).toMatchObject({
        status: "needs_review",
        actionId: third,
      });
      expect([await pawly.work({ once: true }), runs.length]).toEqual([0, 1]);
    },
  );

  test("that never arrived is made again by `resume`, once", async () => {
    const { pawly, runs, spoil, mend } = await behindProxy();
    spoil("propose", "bad_gateway");
    const held = await pawly.execute(REFUND);
    expect(held).toMatchObject(heldBy("console_unreachable"));
    mend();
    const resumed = await Promise.all([pawly.resume(held.actionId), pawly.resume(held.actionId)]);
    expect(resumed.map(({ status }) => status)).toEqual(["needs_review", "needs_review"]);
    expect(await world.project.reviews()).toHaveLength(1);
    await world.project.approve(resumed[0].actionId);
    expect((await pawly.resume(held.actionId)).status).toBe("completed");
    expect([(await pawly.resume(held.actionId)).actionReceipt.copy, runs.length]).toEqual([true, 1]);
  });

  test.each(["resume", "cancel"])(
    "that arrives after another process's %s found nothing opens no review",
    async (method) => {
      const { pawly, proxy } = await behindProxy();
      await pawly.execute(REPLY);
      proxy.fault = (body) => (body.includes('"op":') ? "reset" : undefined);
      const { status, actionId } = await pawly.execute(REFUND);
      const told = await cloudAgent(world.project).pawly[method](actionId);
      expect([status, told.status, told.error.code]).toEqual(["held", "blocked", "unknown_action"]);

      const late = JSON.parse(proxy.bodies.findLast((body) => body.includes('"propose"')));
      const { replies } = await apiClient(world.project.url, world.project.apiKey).ok(
        "POST",
        "/v1/agent/commands",
        late,
      );
      expect([replies.at(-1).error.message, await world.project.reviews()]).toEqual([
        expect.stringContaining("given up"),
        [],
      ]);
    },
  );

  test("that never arrived stays withdrawn after `cancel`", async () => {
    const { pawly, spoil, mend } = await behindProxy();
    spoil("propose", "reset");
    const { actionId } = await pawly.execute(REFUND);
    mend();
    expect((await pawly.cancel(actionId)).status).toBe("cancelled");
    expect([(await pawly.resume(actionId)).status, await world.project.reviews()]).toEqual(["blocked", []]);
  });

  test.each(["cancel", "rollback"])(
    "that joined an earlier one unheard withdraws that one on a %s",
    async (way) => {
      const call = { ...REFUND, idempotencyKey: "k", runId: "chat" };
      const first = cloudAgent(world.project);
      const actionId = await approved(first.pawly, call);
      const { pawly, spoil, mend } = await behindProxy();
      spoil("propose", "lose_reply");
      const onRollback = vi.fn();
      const repeat = async () => {
        const held = await pawly.execute(call);
        mend();
        if (way === "rollback") throw new Error("Take it back");
        return [await pawly.cancel(held.actionId)];
      };
      const told = await pawly.session(repeat, { onRollback }).catch(() => onRollback.mock.calls[0][0]);
      expect([told[0].status, await world.project.status(actionId)]).toEqual(["cancelled", "cancelled"]);
      expect([await first.pawly.work({ once: true }), first.runs]).toEqual([0, []]);
    },
  );

  test("whose reply a proxy refuses is blocked, and leaves the queue", async () => {
    const { pawly, spoil } = await behindProxy();
    spoil("propose", "refuse_reply");
    const { status, actionId } = await pawly.execute(REFUND);
    expect([status, await world.project.status(actionId)]).toEqual(["blocked", "blocked"]);
    expect(await world.project.reviews()).toEqual([]);
  });

  test("that has a key, and can't be sent, warns of an earlier call with that key", async () => {
    const { pawly, spoil } = await behindProxy();
    spoil("propose", "busy");
    expect(await pawly.execute({ ...REFUND, idempotencyKey: "k" })).toMatchObject({
      status: "blocked",
      actionReceipt: { next_step: expect.stringContaining("same idempotency key") },
    });
  });

  test("that is known not to have been sent is blocked", async () => {
    const { pawly, proxy, spoil } = await behindProxy();
    spoil("propose", "too_large");
    expect(await pawly.execute(REFUND)).toMatchObject({ status: "blocked", error: { code: "body_refused" } });
    proxy.fault = () => "bad_gateway";
    await pawly.execute(REPLY);
    proxy.bodies.length = 0;
    expect(await pawly.execute(REFUND)).toMatchObject({
      status: "blocked",
      error: { code: "console_unreachable" },
    });
    expect(proxy.bodies.join()).not.toContain('"propose"');
  });

  test("is withdrawn by a rollback, which says so only once it knows", async () => {
    const { pawly, spoil, mend } = await behindProxy();
    const onRollback = vi.fn();
    spoil("", "lose_reply");
    await pawly
      .session(async () => Promise.reject(new Error((await pawly.execute(REFUND)).status)), { onRollback })
      .catch(({ message }) => expect(message).toBe("held"));
    expect(onRollback.mock.calls[0][0]).toMatchObject([{ status: "held" }]);
    mend();
    await pawly.flush();
    expect(await world.project.status(onRollback.mock.calls[0][0][0].actionId)).toBe("cancelled");
  });
});

describe("a call that the agent expects to start at once", () => {
  test.each<Fault>(["forbidden", "too_large"])(
    "is blocked, and leaves its key free, if its reply is cut and its retry meets %s",
    async (fault) => {
      const { pawly, runs, spoil, mend } = await behindProxy();
      spoil("propose", "lose_reply", fault);
      const { status, actionId } = await pawly.execute({ ...REPLY, idempotencyKey: "k" });
      mend();
      await pawly.flush();
      expect([status, await world.project.status(actionId)]).toEqual(["blocked", "blocked"]);
      expect([(await pawly.execute({ ...REPLY, idempotencyKey: "k" })).status, runs.length]).toEqual([
        "completed",
        1,
      ]);
    },
  );

  test("opens no review unheard, under a Pawprint that the agent has yet to learn of", async () => {
    const { pawly, proxy, mend } = await behindProxy();
    await pawly.execute(REPLY);
    proxy.fault = (body, path) =>
      path.endsWith("watch") ? "hang" : body.includes('"op":') ? "lose_reply" : undefined;
    proxy.cut();
    await world.project.publish(AGENT, PAWPRINT.replace("ask_first: [", "ask_first: [safe_reply, "));
    expect([(await pawly.execute(REPLY)).status, await world.project.reviews()]).toEqual(["blocked", []]);
    mend();
    expect((await pawly.execute(REPLY)).status).toBe("needs_review");
  });
});
