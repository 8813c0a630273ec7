import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../src/core/json.ts";
import { envelopeOf, timeoutMsOf } from "../../src/core/policy/constraints.ts";
import { callOf, decide, policyOf } from "./helpers.ts";

const policy = policyOf(`default: auto
capabilities: [issue_refund, { name: print, cost: args.pages * 0.1 }, { name: ship, cost: 3 }]`);

describe("constraints", () => {
  it.each<[string, JsonObject, JsonObject, string, string]>([
    ["ship", {}, { max_cost: 3 }, "allow", "allow_within_boundaries"],
    ["ship", {}, { max_total_cost: 2 }, "deny", "constraint_exceeded"],
    ["print", { pages: 3 }, { budget: 0.3 }, "allow", "allow_within_boundaries"],
    ["print", {}, { max_cost: 1 }, "require_approval", "constraint_unevaluable"],
    ["issue_refund", { amount: 5000 }, { max_refund: 0 }, "deny", "constraint_exceeded"],
    ["issueRefund", { amount: 51 }, { maxRefundAmount: 50 }, "deny", "constraint_exceeded"],
    ["issue_refund", { amount: 50 }, { max_refund: 50 }, "allow", "allow_within_boundaries"],
    ["issue_refund", {}, { max_refund: 50 }, "require_approval", "constraint_unevaluable"],
    ["issue_refund", { amount: "5000" }, { max_refund: 50 }, "deny", "constraint_unevaluable"],
    ["ship", { amount: 5000 }, { max_refund: 50 }, "allow", "allow_within_boundaries"],
    ["ship", {}, { max_skill_calls: 0 }, "deny", "constraint_exceeded"],
    ["ship", {}, { max_skill_calls: 1, requires_approval: false }, "allow", "allow_within_boundaries"],
    ["ship", {}, { approval_required: true }, "require_approval", "approval_required"],
    ["ship", { weight: 11 }, { weight_above: 10 }, "require_approval", "approval_required"],
    ["ship", { weight: 10 }, { weight_above: 10 }, "allow", "allow_within_boundaries"],
    ["ship", { weight: "11" }, { weight_above: 10 }, "require_approval", "constraint_unevaluable"],
    ["ship", {}, { weight_above: 10 }, "require_approval", "constraint_unevaluable"],
  ])("decides %s %j under %j", (capability, args, constraints, decision, code) => {
    const result = decide(policy, capability, args, { constraints });
    expect([result.decision, result.reason_codes, result.alerts]).toEqual([decision, [code], undefined]);
  });

  it("falls back on context.amount", () => {
    const result = decide(
      policy,
      "issue_refund",
      {},
      { context: { amount: 60 }, constraints: { max_refund: 50 } },
    );
    expect(result).toMatchObject({ decision: "deny", message: expect.stringContaining("context.amount") });
  });

  it.each<JsonObject>([
    { max_refund: "50" },
    { max_refund: null },
    { max_cost: -1 },
    { timeout_seconds: "5" },
    { timeout_seconds: 0 },
    { max_skill_calls: "0" },
    { requires_approval: "true" },
    { amount_above: [] },
    { simulate: 1 },
  ])("refuses the malformed %j", (constraints) => {
    const result = decide(policy, "issue_refund", { amount: 1 }, { constraints });
    expect(result).toMatchObject({ decision: "deny", reason_codes: ["invalid_constraint"] });
  });

  it("alerts about what it doesn't enforce", () => {
    const constraints = { max_refund: 5, max_cost: 1, max_refnud: 5 };
    const result = decide(policyOf("default: auto"), "reply", {}, { constraints });
    expect(result.decision).toBe("allow");
    expect(result.alerts).toMatchObject([
      { code: "constraint_not_enforced", message: expect.stringContaining('"refund"') },
      { message: expect.stringContaining("has no cost") },
      { action: 'Did you mean "max_refund"?' },
    ]);
  });

  it.each([
    ["auto", "allow"],
    ["ask_first", "require_approval"],
    ["never", "deny"],
  ])("marks a simulation and keeps the decision under %s", (boundary, decision) => {
    const result = decide(policyOf(`default: ${boundary}`), "a", {}, { constraints: { simulate: true } });
    expect(result).toMatchObject({ decision, reason_codes: expect.arrayContaining(["simulate_requested"]) });
  });

  it.each([
    [0.7, "allow"],
    [0.69, "require_approval"],
    [NaN, "require_approval"],
    [40, "require_approval"],
  ])("decides at a confidence of %s", (confidence, decision) => {
    expect(decide(policy, "ship", {}, { confidence }).decision).toBe(decision);
  });

  it("sorts constraints into the envelope", () => {
    const constraints = { max_cost: 2, timeout_seconds: 5, amount_above: 9, simulate: true };
    expect(envelopeOf(callOf("ship", {}, { context: { order_id: "1" }, constraints }))).toEqual({
      resource_scope: { order_id: "1" },
      allowed_capabilities: ["ship"],
      financial_limits: { max_cost: 2 },
      execution_limits: { timeout_seconds: 5 },
      approval_policy: { amount_above: 9 },
    });
    expect(envelopeOf(callOf("")).allowed_capabilities).toEqual([]);
  });

  it("takes the shortest time limit that a timer can hold", () => {
    expect(timeoutMsOf({ timeout_seconds: 5, deadline_seconds: 0.25 })).toBe(250);
    expect(timeoutMsOf({ max_duration_seconds: 1e9 })).toBe(2 ** 31 - 1);
    expect(timeoutMsOf({ max_cost: 1 })).toBeUndefined();
  });
});
