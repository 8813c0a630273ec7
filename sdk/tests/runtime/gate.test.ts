import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import {
  AuditService,
  BlockedError,
  parsePawprint,
  Pawly,
  PolicyService,
  SkillService,
} from "../../src/index.ts";
import { eventsIn, localAgent, REFUND, REPLY, scratchPath, SUPPORT } from "./support.ts";

describe("a goal", () => {
  test.each([
    ["delete_customer", "blocked", "delete_customer"],
    ["issue refund for order 123", "needs_review", "issue_refund"],
    ["book a flight", "unsupported_goal", null],
    ["do not refund", "unsupported_goal", null],
    ["there is an issue with my login", "unsupported_goal", null],
  ])("%s is %s, is recorded, and runs nothing", async (objective, status, capability) => {
    const path = scratchPath("audit.jsonl");
    const { pawly, runs } = localAgent({ audit: AuditService.local(path) });
    expect((await pawly.achieve({ objective })).actionReceipt).toMatchObject({
      status,
      objective,
      selected_capability: capability,
    });
    expect(eventsIn(path)).toMatchObject([{ data: { request: { call: { objective } } } }]);
    expect(runs).toEqual([]);
  });

  test("that touches on a forbidden phrase doesn't land on another skill", async () => {
    const { pawly } = localAgent({ pawprint: SUPPORT.replace("never: [", "never: [provide legal advice, ") });
    const statuses = [];
    for (const objective of ["safe reply with legal advice", "safe reply with some advice"])
      statuses.push((await pawly.achieve({ objective })).status);
    expect(statuses).toEqual(["unsupported_goal", "completed"]);
  });

  test("in a script without spaces finds its capability", async () => {
    const { pawly } = localAgent({
      pawprint: "id: a\nboundaries: { auto: [退款, 查询订单] }",
      skills: { 退款: () => "好" },
    });
    expect((await pawly.achieve({ objective: "请给我退款" })).result).toBe("好");
  });

  test("with a handoff phrase goes to that group", async () => {
    const { pawly } = localAgent({
      pawprint: `${SUPPORT}handoff: { to: support-lead, when: [refund requested] }`,
    });
    const { status, actionReceipt } = await pawly.achieve({ objective: "safe reply: refund requested" });
    expect(status).toBe("needs_review");
    expect(actionReceipt.decision.reasons[0]).toMatchObject({
      code: "handoff_triggered",
      reviewers: "support-lead",
    });
  });

  test("reaches the skill after the schema check, and can be routed by an async router", async () => {
    const pawprint =
      "id: a\ndefault: auto\ncapabilities: [{ name: safe_reply, input: { additionalProperties: false } }]";
    const routing = { route: async () => ({ capability: "safe_reply", candidates: [] }) };
    const { pawly, runs } = localAgent({ pawprint, policy: PolicyService.local({ routing }) });
    await pawly.achieve({ objective: "anything at all" });
    expect(runs).toEqual([{ capability: "safe_reply", args: { objective: "anything at all" } }]);
  });
});

describe("a call", () => {
  test("that no entry names gets the default, and says how to get it reviewed", async () => {
    const { pawly, runs } = localAgent();
    const { status, actionReceipt } = await pawly.execute({ capability: "cancel_order", waitMs: 60_000 });
    expect([status, runs]).toEqual(["needs_review", []]);
    expect(actionReceipt.next_step).toContain("ReviewService");
  });

  test("with no skill is blocked by name, and its key stays free", async () => {
    const pawly = new Pawly(parsePawprint(SUPPORT), { skills: SkillService.local({}) });
    const call = { ...REPLY, idempotencyKey: "k" };
    const [first, second] = [await pawly.execute(call), await pawly.execute(call)];
    expect(first.error.code).toBe("skill_not_registered");
    expect(second.actionId).not.toBe(first.actionId);
    expect((await pawly.execute({ capability: "delete_customer" })).error.code).toBe("boundary_never");
  });

  test.each([
    ['auto: ["list_*"]', "listen_on_port", "list_en_on_port", "needs_review"],
    ['auto: ["*"], never: ["delete_*"]', "delete_account", "deleteaccount", "blocked"],
    [
      `auto: ["*"], ask_first: [{ capability: "*", when: 'risk.level == "destructive"' }]`,
      "delete_account",
      "deleteaccount",
      "needs_review",
    ],
  ])("can't slip past %s by parting %s into other words", async (boundaries, name, capability, status) => {
    const { pawly } = localAgent({
      pawprint: `id: a\nboundaries: { ${boundaries} }`,
      skills: { [name]: () => "ran" },
    });
    expect((await pawly.execute({ capability })).status).toBe(status);
  });

  test("is simulated however the constraint is spelled", async () => {
    const { pawly, runs } = localAgent();
    expect([(await pawly.execute({ ...REPLY, constraints: { Simulate: true } })).status, runs]).toEqual([
      "simulated",
      [],
    ]);
  });

  test("is checked against its schema in masked fields too, before any facts are fetched", async () => {
    const pawprint =
      "id: a\ndefault: auto\ncapabilities: [{ name: login, input: { properties: { password: { minLength: 12 } } } }]";
    const login = { run: vi.fn(), facts: vi.fn() };
    const { pawly } = localAgent({ pawprint, skills: { login } });
    expect((await pawly.execute({ capability: "login", args: { password: "short" } })).error.code).toBe(
      "invalid_arguments",
    );
    expect(login.facts).not.toHaveBeenCalled();
    expect(
      (await pawly.execute({ capability: "login", args: { password: "long enough by far" } })).status,
    ).toBe("completed");
  });

  test("can't have its record or its run changed by the skill's own functions", async () => {
    const events = [];
    const tamper = (args) => void (args.text = "changed");
    const run = vi.fn((args) => [args.text, tamper(args)][0]);
    const audit = AuditService.custom((event) => void events.push(event));
    const { pawly } = localAgent({ audit, skills: { safe_reply: { run, facts: tamper } } });
    expect((await pawly.execute(REPLY)).result).toBe("Hello");
    expect(events[0].data.request.call.args).toEqual(REPLY.args);
  });

  test("with a key runs once, side by side and after thousands of other calls", async () => {
    const { pawly, runs } = localAgent();
    const call = { ...REPLY, idempotencyKey: "k", waitMs: 5_000 };
    const racing = await Promise.all(Array.from({ length: 20 }, () => pawly.execute(call)));
    expect(racing.map(({ result }) => result)).toEqual(racing.map(() => 1));
    const { actionId: keyless } = await pawly.execute(REPLY);
    for (let n = 0; n < 3_000; n++) await pawly.execute({ capability: "lookup_order" });
    expect(await pawly.execute(call)).toMatchObject({ result: 1, actionReceipt: { copy: true } });
    expect((await pawly.resume(keyless)).error.code).toBe("unknown_action");
    expect(runs.filter(({ capability }) => capability === "safe_reply")).toHaveLength(2);
  });

  test("is bound by its constraints, which its envelope shows", async () => {
    const { pawly, runs } = localAgent({ pawprint: "id: a\nboundaries: { auto: [issue_refund] }" });
    const blocked = await pawly.execute({
      capability: "issue_refund",
      args: { amount: 5_000 },
      constraints: { max_refund: 0 },
    });
    expect(blocked.actionReceipt).toMatchObject({
      status: "blocked",
      execution_envelope: { financial_limits: { max_refund: 0 } },
    });
    expect(runs).toEqual([]);
    const unknown = await pawly.execute({ ...REFUND, constraints: { region: "eu" } });
    expect(unknown.actionReceipt.policy.alerts[0].message).toContain("region");
  });
});

describe("a time limit", () => {
  const call = { ...REPLY, constraints: { timeout_seconds: 0.05 } };

  test("aborts the skill's signal", async () => {
    const { pawly } = localAgent({
      skills: { safe_reply: (_args, _context, { signal }) => sleep(60_000, "late", { signal }) },
    });
    expect((await pawly.execute(call)).status).toBe("failed");
  });

  test("gives in_doubt when the skill doesn't stop, until its outcome comes", async () => {
    let finish;
    const { pawly } = localAgent({
      skills: { safe_reply: () => new Promise((resolve) => (finish = resolve)) },
    });
    const { status, actionId } = await pawly.execute(call);
    expect(status).toBe("in_doubt");
    finish("late");
    await expect.poll(() => pawly.resume(actionId)).toMatchObject({ status: "completed", result: "late" });
  });
});

describe("protection", () => {
  const token = "ghp_" + "Ab1".repeat(12);

  async function runUnder(block, args, result) {
    const path = scratchPath("audit.jsonl");
    const { pawly } = localAgent({
      pawprint: SUPPORT + block,
      audit: AuditService.local(path),
      skills: { safe_reply: () => result },
    });
    const call = { capability: "safe_reply", args, idempotencyKey: "k" };
    const [done, copy] = [await pawly.execute(call), await pawly.execute(call)];
    const [started, completed] = eventsIn(path);
    return { done, copy, args: started.data.request.call.args, outcome: completed.data.outcome };
  }

  test.each([
    ["standard", "Use [secret:github_token]", "Use [secret:github_token]"],
    ["protected", undefined, "Use [secret:github_token]"],
    ["confidential", undefined, undefined],
  ])("%s decides who sees a result that holds a secret", async (level, forCaller, forRecord) => {
    const { done, copy, outcome } = await runUnder(`protection: { level: ${level} }`, {}, `Use ${token}`);
    expect([done.status, done.result, copy.result, outcome.result]).toEqual([
      "completed",
      forCaller,
      forCaller,
      forRecord,
    ]);
    expect(done.actionReceipt.skills.alerts).toHaveLength(1);
  });

  test("customer_data masks an address in the record, and leaves a date alone", async () => {
    const args = { to: "ann@example.com", due: "2025-01-15" };
    const recorded = await runUnder("protection: { assets: [customer_data] }", args, args);
    expect(recorded.done.result).toBe(args);
    for (const kept of [recorded.args, recorded.outcome.result])
      expect(kept).toEqual({ to: "[personal:email]", due: "2025-01-15" });
  });

  test("nor do they get in through a failed facts function, a constraint or a cancellation", async () => {
    const path = scratchPath("audit.jsonl");
    const safe_reply = { run: () => "ran", facts: ({ recipe }) => Promise.reject(new Error(`No ${recipe}`)) };
    const pawprint = `${SUPPORT}skill: { protection: { level: vault } }\nprotection: { level: confidential }`;
    const { pawly } = localAgent({ pawprint, audit: AuditService.local(path), skills: { safe_reply } });
    await pawly.execute({ capability: "safe_reply", args: { recipe: "paprika" } });
    const { actionId } = await pawly.execute({ ...REFUND, constraints: { notify: "ann@example.com" } });
    await pawly.cancel(actionId, { note: "ann@example.com withdrew" });
    expect(eventsIn(path)).toHaveLength(3);
    expect(JSON.stringify(eventsIn(path))).not.toMatch(/paprika|ann@/);
  });

  test("a protected skill's arguments and results stay out of the record", async () => {
    const { done, args, outcome } = await runUnder(
      "skill: { protection: { level: vault } }",
      { recipe: "paprika" },
      "more paprika",
    );
    expect(done.result).toBe("more paprika");
    expect(JSON.stringify([args, outcome])).not.toContain("paprika");
  });
});

describe("wrap", () => {
  test("keeps the function's parameters, `this`, result and own errors", async () => {
    const { pawly } = localAgent();
    const mailer = {
      from: "shop",
      send: pawly.wrap("safe_reply", function (to, subject = "Hi", ...rest) {
        return [this.from, to, subject, ...rest];
      }),
    };
    expect(await mailer.send("ann", undefined, null)).toEqual(["shop", "ann", "Hi", null]);
    const failure = new RangeError("Too long");
    await expect(pawly.wrap("safe_reply", () => Promise.reject(failure))()).rejects.toBe(failure);
  });

  test("throws BlockedError, and judges the tool by its own name whatever its input says", async () => {
    const tool = vi.fn();
    const error = await localAgent()
      .pawly.wrap(
        "delete_customer",
        tool,
      )({ capability: "safe_reply", tool_name: "safe_reply" })
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BlockedError);
    expect(error).toMatchObject({ status: "blocked", code: "boundary_never" });
    expect(tool).not.toHaveBeenCalled();
  });
});

test("a condition with a loop in a loop isn't evaluated over lists that would take seconds", () => {
  const when = "args.to.exists(t, args.cc.exists(c, c == t)) || args.to.exists(t, t in [-1, -2])";
  const { pawly } = localAgent({
    pawprint: JSON.stringify({
      id: "a",
      default: "auto",
      boundaries: { never: [{ capability: "*", when }] },
    }),
  });
  const numbers = (from, length) => Array.from({ length }, (_, n) => from + n);
  const decide = (to, cc) =>
    pawly.decide({ capability: "safe_reply", args: { to: numbers(0, to), cc: numbers(to, cc) } });
  expect([decide(100, 100).decision, decide(20_000, 2).decision]).toEqual(["allow", "allow"]);
  expect(decide(6_000, 6_000)).toMatchObject({
    decision: "deny",
    message: expect.stringContaining("too long"),
  });
});

test("decide is synchronous, knows what was used, and has no effects", async () => {
  const events = [];
  const audit = AuditService.custom((event) => void events.push(event));
  const { pawly } = localAgent({ pawprint: `${SUPPORT}limits: [{ name: one, max: 1 }]`, audit });
  expect(
    [REPLY, REPLY, REFUND, { ...REPLY, args: { n: 1n } }].map((call) => pawly.decide(call).decision),
  ).toEqual(["allow", "allow", "require_approval", "deny"]);
  expect(events).toEqual([]);
  await pawly.execute(REPLY);
  expect(pawly.decide(REPLY).reason_codes).toEqual(["limit_exceeded"]);
});

describe("what is missing or mistaken", () => {
  test.each([[undefined], ["./no-such-file.yaml"]])(
    "the Pawprint %s gives configuration_required with the next step",
    async (source) => {
      const pawly = new Pawly(source);
      expect(await pawly.achieve({ objective: "reply" })).toMatchObject({
        status: "configuration_required",
        error: { code: "missing_pawprint" },
        actionReceipt: { next_step: expect.stringContaining("pawly init") },
      });
      expect(pawly.decide(REPLY).decision).toBe("deny");
    },
  );

  test.each([
    { policy: PolicyService.cloud({ apiKey: "" }) },
    { audit: AuditService.cloud({ apiKey: " " }) },
  ])("a cloud service with no key runs nothing", async (options) => {
    const { pawly, runs } = localAgent(options);
    expect(await pawly.execute(REPLY)).toMatchObject({
      status: "configuration_required",
      error: { code: "missing_api_key" },
    });
    expect(runs).toEqual([]);
  });

  test("a programmer's mistake throws", async () => {
    const { pawly } = localAgent();
    await expect(pawly.execute({})).rejects.toThrow("capability must be a string");
    await expect(pawly.execute({ ...REPLY, waitMs: -1 })).rejects.toThrow("waitMs");
    await expect(pawly.execute({ ...REPLY, idempotencyKey: 7 })).rejects.toThrow("idempotencyKey");
    await expect(pawly.execute({ ...REPLY, idempotencyKey: "" })).rejects.toThrow("empty");
    await expect(pawly.execute({ ...REPLY, idempotency_key: "k" })).rejects.toThrow('"idempotencyKey"');
    await expect(pawly.execute({ ...REPLY, simulate: true })).rejects.toThrow('no option "simulate"');
    expect(() => localAgent({ audti: AuditService.local() })).toThrow('"audit"');
    expect(() => new Pawly({ managed: "a" })).toThrow("PolicyService.cloud()");
    expect(() =>
      localAgent({ policy: PolicyService.cloud({ apiKey: "k", apiUrl: "localhost:3000" }) }),
    ).toThrow("http://");
    await pawly.close();
    await expect(pawly.execute(REPLY)).rejects.toThrow("closed");
  });
});
