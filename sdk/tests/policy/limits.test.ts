import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../src/core/json.ts";
import { callOf, HOUR, metered, NOW, policyOf } from "./helpers.ts";

const limited = (limit: string) =>
  `default: auto\nlimits: [{ name: cap, capability: [pay, "send_*"], ${limit} }]`;
const pay = (amount: JsonObject[string], context: JsonObject = {}) => callOf("pay", { amount }, { context });

describe("limits", () => {
  it("allows three under a limit of 3, across the capabilities that it names", () => {
    const run = metered(policyOf(limited("max: 3")));
    const decisions = ["pay", "send_mail", "other", "Pay", "pay"].map((name) => run(callOf(name)).decision);
    expect(decisions).toEqual(["allow", "allow", "allow", "allow", "deny"]);
  });

  it("adds decimals as people do", () => {
    const run = metered(policyOf(limited("sum: args.amount, max: 0.3")));
    expect([0.1, 0.2, 0.000001].map((amount) => run(pay(amount)).decision)).toEqual([
      "allow",
      "allow",
      "deny",
    ]);
  });

  it("forgives drift in a long sum, and not a cent", () => {
    let used = 0;
    for (let count = 1; count < 1_000_000; count++) used += 0.1;
    const policy = policyOf(limited("sum: args.amount, max: 100000"));
    expect([0.1, 0.11].map((amount) => policy.decide(pay(amount), NOW, () => used).decision)).toEqual([
      "allow",
      "deny",
    ]);
    const large = policyOf(limited("sum: args.amount, max: 1000000000"));
    expect(large.decide(pay(1_000_000_000.01), NOW).decision).toBe("deny");
  });

  it("counts each value of per apart, in a rolling window", () => {
    const run = metered(policyOf(limited("per: context.user, max: 1, window: 1h")));
    expect(run(pay(1, { user: 7 })).decision).toBe("allow");
    expect(run(pay(1, { user: 8 })).decision).toBe("allow");
    expect(run(pay(1, { user: "7" }), NOW + HOUR - 1).decision).toBe("deny");
    expect(run(pay(1, { user: 7 }), NOW + HOUR).decision).toBe("allow");
  });

  it.each([
    [pay(1), "context.user is missing"],
    [pay(1, { user: null }), "context.user is null"],
    [pay(1, { user: "" }), "context.user is empty"],
    [pay(1, { user: ["a"] }), "context.user is a list"],
    [pay(-1, { user: "a" }), "args.amount is a negative number"],
    [pay("1", { user: "a" }), "args.amount is text"],
    [
      {
        ...pay(1, { user: "[masked]" }),
        secrets: [{ path: ["context", "user"], kind: "x", expected: true }],
      },
      "masked",
    ],
  ])("triggers `then` when it can't count (%#)", (call, why) => {
    const policy = policyOf(limited("sum: args.amount, per: context.user, max: 9, then: ask_first"));
    expect(policy.decide(call, NOW)).toMatchObject({
      decision: "require_approval",
      reason_codes: ["limit_unevaluable"],
      message: expect.stringContaining(why),
    });
    expect(policy.charges(call, NOW)).toEqual([]);
  });

  it("keeps its reason's key as use grows and across versions", () => {
    const keyAt = (limit: string, used: number) =>
      policyOf(limited(limit)).decide(pay(1), NOW, () => used).reasons[0]?.key;
    expect(keyAt("max: 1, then: ask_first", 5)).toMatch(/^limit_exceeded/);
    expect(keyAt("max: 1, then: ask_first", 5)).toBe(keyAt("max: 2, then: ask_first", 9));
  });

  it("charges a bucket that two Pawprints share once, by the larger amount", () => {
    const policy = policyOf(
      limited("sum: args.amount, max: 100, count_failed: false"),
      limited("sum: args.amount * 2, max: 50"),
    );
    expect(policy.charges(pay(10), NOW)).toEqual([
      { bucket: expect.any(String), amount: 20, count_failed: true },
    ]);
    expect(policy.decide(pay(10), NOW, () => 40).reasons[0]).toMatchObject({
      effect: "deny",
      origin: "published",
    });
  });

  it("charges nothing where no limit applies", () => {
    const free = policyOf("default: auto");
    expect([free.hasLimits, policyOf(limited("max: 1")).hasLimits]).toEqual([false, true]);
    expect(free.charges(pay(1), NOW)).toBe(policyOf(limited("max: 1")).charges(callOf("other"), NOW));
  });
});

describe("budgets", () => {
  const budget = (limit: string, rest = "") =>
    metered(policyOf(`default: auto\nbudget: { limits: [{ ${limit} }], ${rest} }`));

  it("warns at a threshold, and refuses when a hard one is spent", () => {
    const run = budget(
      "name: calls, amount: 2, unit: count, enforcement: hard",
      "warning_thresholds: [{ limit: calls, percent: 80 }]",
    );
    expect(run(callOf("a")).alerts).toBeUndefined();
    expect(run(callOf("b"))).toMatchObject({ decision: "allow", alerts: [{ code: "budget_warning" }] });
    expect(run(callOf("c"))).toMatchObject({ decision: "deny", reason_codes: ["budget_exhausted"] });
  });

  it("only warns when it isn't hard", () => {
    const run = budget("name: calls, amount: 0, unit: count, enforcement: soft");
    expect(run(callOf("a"))).toMatchObject({ decision: "allow", alerts: [{ code: "budget_exhausted" }] });
  });

  it("adds what the call reports under its name", () => {
    const run = budget("name: tokens, amount: 100, unit: tokens, enforcement: hard");
    expect(run(callOf("a", { tokens: 1 }, { context: { tokens: 90 } })).decision).toBe("allow");
    expect(run(callOf("a")).decision).toBe("allow");
    expect(run(callOf("a", { tokens: 11 })).decision).toBe("deny");
    expect(run(callOf("a", { tokens: -50 })).decision).toBe("deny");
  });

  it("adds a capability's cost to a budget named cost", () => {
    const run = metered(
      policyOf(`default: auto\ncapabilities: [{ name: a, cost: 0.6 }]
budget: { limits: [{ name: cost, amount: 1, enforcement: hard }] }`),
    );
    expect([run(callOf("a")).decision, run(callOf("a")).decision]).toEqual(["allow", "deny"]);
  });
});

describe("max_calls_per_user_per_day", () => {
  it("counts each user for a day, and unnamed users together", () => {
    const run = metered(policyOf("default: auto\nskill: { protection: { max_calls_per_user_per_day: 1 } }"));
    const contexts: JsonObject[] = [
      { user_id: "a" },
      { user_id: "b" },
      { user_id: "a" },
      {},
      { user_id: null },
    ];
    expect(contexts.map((context) => run(pay(1, context)).decision)).toEqual([
      "allow",
      "allow",
      "deny",
      "allow",
      "deny",
    ]);
    expect(run(pay(1, { user_id: "a" }), NOW + 24 * HOUR).decision).toBe("allow");
  });
});
