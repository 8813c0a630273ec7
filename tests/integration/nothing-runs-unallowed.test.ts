// Promise 1: any error, timeout, typo or outage on the way to a decision means that the call does not run.
import { describe, expect, test, vi } from "vitest";
import { PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

async function behindProxy(options = {}) {
  const proxy = await faultyProxy(world.project.url);
  const cloud = { timeoutMs: 1_000, ...options.cloud };
  return { proxy, ...cloudAgent({ url: proxy.url, apiKey: world.project.apiKey }, { ...options, cloud }) };
}

describe("while the console gives no answer", () => {
  test.each(["error", "hang", "reset", "html"])(
    "%s: an auto call is blocked, and its key is not used up",
    async (fault) => {
      const { proxy, pawly, runs } = await behindProxy();
      // On a busy machine, the first call can outlast this agent's short time limit.
      await expect.poll(async () => (await pawly.execute(REPLY)).status).toBe("completed");
      proxy.fault = () => fault;
      const blocked = await pawly.execute({ ...REPLY, idempotencyKey: "k" });
      expect(blocked).toMatchObject({ status: "blocked", error: { code: "console_unreachable" } });
      const { publicUrl = proxy.url } = world.platform.config;
      expect(blocked.actionReceipt.policy.alerts[0].action).toContain(publicUrl);
      expect(runs).toHaveLength(1);

      proxy.fault = () => undefined;
      proxy.cut();
      await expect.poll(() => pawly.flush()).toBe(true);
      expect((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).status).toBe("completed");
      expect(await world.project.status(blocked.actionId)).toBe("blocked");
    },
  );

  test("a call that is blocked before any policy was fetched is recorded without its values", async () => {
    const { proxy, pawly, runs } = await behindProxy();
    proxy.fault = () => "reset";
    const { status, actionId } = await pawly.execute({
      capability: "safe_reply",
      args: { iban: "only the console knows to mask this" },
    });
    expect(status).toBe("blocked");
    proxy.fault = () => undefined;
    await expect.poll(() => pawly.flush()).toBe(true);
    expect(Object.keys((await world.project.receipt(actionId)).args)).toEqual(["iban"]);
    expect(proxy.bodies.join()).not.toContain("only the console knows");
    expect(runs).toEqual([]);
  });
});

describe('whenUnreachable: "local"', () => {
  const cloud = { whenUnreachable: "local" };

  test("lets only auto calls with no key and no limit go on", async () => {
    const pawprint = `${PAWPRINT}limits: [{ name: lookups, capability: lookup_order, max: 5 }]`;
    const { proxy, pawly, runs } = await behindProxy({ cloud, pawprint });
    proxy.fault = () => "reset";
    const went = await pawly.execute(REPLY);
    expect(went.status).toBe("completed");
    for (const call of [REFUND, { ...REPLY, idempotencyKey: "k" }, { capability: "lookup_order" }]) {
      expect((await pawly.execute(call)).status).toBe("blocked");
    }
    expect(runs).toHaveLength(1);
    proxy.fault = () => undefined;
    await expect.poll(() => pawly.flush()).toBe(true);
    expect(await world.project.receipt(went.actionId)).toMatchObject({
      status: "completed",
      source: "agent",
    });
  });

  test("still obeys the last known published Pawprint", async () => {
    await world.project.publish(AGENT, `id: ${AGENT}\ndefault: auto\nboundaries: { never: [safe_reply] }`);
    const { proxy, pawly, runs } = await behindProxy({ cloud });
    await pawly.execute(REPLY);
    proxy.fault = () => "reset";
    expect((await pawly.execute(REPLY)).status).toBe("blocked");
    expect(runs).toEqual([]);
  });

  test("never falls back on a refused key or a 429", async () => {
    const wrongKey = cloudAgent({ url: world.project.url, apiKey: "pawly_key_wrong" }, { cloud });
    expect((await wrongKey.pawly.execute(REPLY)).error.code).toBe("invalid_key");
    const busy = await behindProxy({ cloud });
    busy.proxy.fault = () => "busy";
    expect(await busy.pawly.execute(REPLY)).toMatchObject({
      status: "blocked",
      error: { code: "rate_limited" },
    });
    expect([...wrongKey.runs, ...busy.runs]).toEqual([]);
  });
});

describe("the published Pawprint", () => {
  test("tightens the file, and never loosens it", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    await world.project.publish(AGENT, `id: ${AGENT}\ndefault: auto\nboundaries: { never: [safe_reply] }`);
    const blocked = await pawly.execute(REPLY);
    expect(blocked.actionReceipt).toMatchObject({
      status: "blocked",
      policy: { versions: { published: 1 } },
    });
    expect((await pawly.execute(REFUND)).status).toBe("needs_review");
    expect((await pawly.execute({ capability: "delete_customer" })).status).toBe("blocked");
    expect(runs).toEqual([]);
  });

  test("blocks an approved action that it forbids by the time of the claim", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const { actionId } = await pawly.execute(REFUND);
    await world.project.approve(actionId);
    await world.project.publish(AGENT, `id: ${AGENT}\nboundaries: { never: [issue_refund] }`);
    expect((await pawly.resume(actionId)).status).toBe("blocked");
    expect(runs).toEqual([]);
  });

  test("governs a managed agent alone, which can do nothing until there is one", async () => {
    const { pawly } = cloudAgent(world.project, { source: { managed: AGENT } });
    expect(await pawly.execute(REPLY)).toMatchObject({
      status: "configuration_required",
      error: { code: "missing_pawprint" },
    });
    await world.project.publish(AGENT, PAWPRINT);
    await expect
      .poll(async () => (await pawly.achieve({ objective: "safe reply" })).status)
      .toBe("completed");
  });

  test("is refused when it is invalid, is another agent's, or builds on a stale version", async () => {
    const put = (body) => world.project.api.send("PUT", `${world.project.path}/pawprints/${AGENT}`, body);
    expect(await put({ source: `id: ${AGENT}\nboundries: {}` })).toMatchObject({
      status: 422,
      body: { error: { message: expect.stringContaining("boundaries") } },
    });
    expect((await put({ source: "id: another" })).status).toBe(422);
    const racing = await Promise.all([1, 2, 3].map(() => put({ source: PAWPRINT, base_version: 0 })));
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  });
});

describe("a mistake on the agent's side", () => {
  test("a mistyped capability goes to review rather than running", async () => {
    const typo = vi.fn();
    const { pawly } = cloudAgent(world.project, { skills: { safe_repyl: typo } });
    expect((await pawly.execute({ capability: "safe_repyl" })).status).toBe("needs_review");
    expect(typo).not.toHaveBeenCalled();
  });

  test("a router that throws, or names something unknown, runs nothing", async () => {
    const { url: apiUrl, apiKey } = world.project;
    const withRouter = (route) =>
      cloudAgent(world.project, { policy: PolicyService.cloud({ apiUrl, apiKey, routing: { route } }) });
    const throwing = withRouter(() => Promise.reject(new Error("Model offline")));
    expect((await throwing.pawly.achieve({ objective: "reply" })).error).toMatchObject({
      code: "routing_failed",
    });
    const inventing = withRouter(() => ({ capability: "wire_money", candidates: [] }));
    expect((await inventing.pawly.achieve({ objective: "reply" })).status).toBe("unsupported_goal");
    expect([...throwing.runs, ...inventing.runs]).toEqual([]);
  });

  test("facts that can't be fetched block the call, and use up neither its key nor its approval", async () => {
    const facts = vi.fn().mockRejectedValue(new Error("Shop offline"));
    const run = vi.fn();
    const { pawly } = cloudAgent(world.project, { skills: { issue_refund: { run, facts } } });
    const call = { ...REFUND, idempotencyKey: "k" };
    expect((await pawly.execute(call)).error.code).toBe("facts_unavailable");

    facts.mockResolvedValueOnce({ total: 50 });
    const { actionId } = await pawly.execute(call);
    await world.project.approve(actionId);
    expect((await pawly.resume(actionId)).error.code).toBe("facts_unavailable");
    expect(run).not.toHaveBeenCalled();

    facts.mockResolvedValue({ total: 50 });
    expect((await pawly.resume(actionId)).status).toBe("completed");
  });

  test("a simulated call neither runs nor asks anyone, and leaves its key free", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const constraints = { simulate: true };
    expect((await pawly.execute({ ...REPLY, constraints, idempotencyKey: "k" })).status).toBe("simulated");
    expect((await pawly.execute({ ...REFUND, constraints })).status).toBe("needs_review");
    expect(await world.project.reviews()).toEqual([]);
    expect(runs).toEqual([]);
    expect((await pawly.execute({ ...REPLY, idempotencyKey: "k" })).status).toBe("completed");
  });
});
