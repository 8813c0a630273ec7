import { describe, expect, it } from "vitest";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { Policy } from "../../src/core/policy/policy.ts";
import { callOf, decide, HOUR, NOW, SUPPORT_WORKER } from "./helpers.ts";

const policy = new Policy({ file: parsePawprint(SUPPORT_WORKER) });
const known = { context: { customer_id: "c1" }, facts: { order_total: 900, customer: "Ada" } };
const refund = (amount: number | string) => callOf("issue_refund", { order_id: "A/1", amount }, known);

describe("a Pawprint that uses most of the language", () => {
  it.each([
    [20, "allow", ["allow_within_boundaries"], undefined],
    [20.01, "require_approval", ["boundary_ask_first"], 24 * HOUR],
    [600, "require_approval", ["boundary_ask_first", "limit_exceeded"], 72 * HOUR],
    [901, "deny", ["boundary_never", "boundary_ask_first", "limit_exceeded"], undefined],
  ])("decides a refund of %s", (amount, decision, codes, expiry) => {
    const result = policy.decide(refund(amount), NOW);
    expect([result.decision, result.reason_codes, result.expires_after_ms]).toEqual([
      decision,
      codes,
      expiry,
    ]);
  });

  it("carries every review requirement, with its line", () => {
    expect(policy.decide(refund(600), NOW).reasons).toMatchObject([
      { line: 18, origin: "file", entry: "ask_first: issue_refund when args.amount > 20" },
      { line: 19, approvals: 2, reviewers: "finance" },
      { line: 28, code: "limit_exceeded" },
      { line: 16, effect: "allow" },
    ]);
  });

  it("tells the model why, and what to do", () => {
    expect(policy.decide(refund(901), NOW).message).toMatch(/refused\. More than was paid\. Don't repeat/);
    expect(policy.decide(refund("5"), NOW).message).toContain("args.amount must be number");
  });

  it("refuses a refund when the facts are missing", () => {
    const result = policy.decide({ ...refund(5), facts: undefined }, NOW);
    expect(result.decision).toBe("deny");
    expect(result.message).toContain("facts.order_total is missing");
  });

  it.each([
    ["safe_reply", "allow"],
    ["lookup_invoice", "allow"],
    ["lookup_and_purge", "require_approval"],
    ["cancel_order", "require_approval"],
    ["deleteCustomer", "deny"],
  ])("decides %s", (capability, decision) => {
    expect(decide(policy, capability).decision).toBe(decision);
  });

  it("hands a matching goal to the named group", () => {
    const result = decide(policy, "safe_reply", {}, { objective: "The customer is asking for exceptions" });
    expect(result.reasons[0]).toMatchObject({
      code: "handoff_triggered",
      reviewers: "support-lead",
      line: 24,
    });
    expect(decide(policy, "safe_reply", {}, { objective: "the customer asks for a date" }).decision).toBe(
      "allow",
    );
  });

  it("renders the headline", () => {
    expect(policy.headline(refund(30))).toEqual({
      title: "Refund 30 of 900 to Ada",
      link: "https://shop.example/orders/A%2F1",
    });
  });

  it("scores a riskier call or a stricter decision higher", () => {
    const scores = [
      decide(policy, "lookup_order"),
      policy.decide(refund(5), NOW),
      policy.decide(refund(50), NOW),
      decide(policy, "delete_customer"),
    ].map(({ risk_score }) => risk_score);
    expect(scores).toEqual([...new Set(scores)].sort());
  });
});
