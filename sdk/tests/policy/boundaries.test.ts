import { describe, expect, it } from "vitest";
import { matchesName, nameKey } from "../../src/core/policy/names.ts";
import { Policy } from "../../src/core/policy/policy.ts";
import { callOf, decide, HOUR, NOW, policyOf } from "./helpers.ts";

describe("names", () => {
  it.each(["Delete Customer", "deleteCustomer", "DELETE-CUSTOMER", "delete.customer", "deletecustomer"])(
    "takes %s for delete_customer",
    (name) => expect(nameKey(name)).toBe(nameKey("delete_customer")),
  );

  it.each([
    ["list_*", "list_open_orders", true],
    ["list_*", "listOrders", true],
    ["list_*", "list", true],
    ["list_*", "listen_on_port", false],
    ["list*", "listen", false],
    ["list_*", "purge_list_items", false],
    ["*_user", "delete_user", true],
    ["*_user", "delete_superuser", false],
    ["*delete*", "mcp__crm__delete_lead", true],
    ["*delete*", "undelete_lead", false],
    ["github_*", "GitHubPush", true],
    ["a_*_a", "a", false],
    ["a_*_b_*_c", "a_c_b_x_c", true],
    ["delete_customer", "delete_customer_note", false],
    ["delete_customer", "customer_delete", false],
  ])("%s against %s is %s", (pattern, name, expected) => {
    expect(matchesName(pattern, name)).toBe(expected);
  });

  it("doesn't let a respelling keep a name's auto entry and lose its never entry", () => {
    const policy = policyOf("boundaries: { auto: delete_temp, never: 'delete_*' }");
    expect(decide(policy, "deletetemp").decision).toBe("deny");
  });
});

describe("boundaries", () => {
  const policy = policyOf(`capabilities: [issue_refund]
boundaries: { auto: [lookup_order, 退款], ask_first: send_email, never: delete_customer }`);

  it.each([
    ["退款", "allow", "allow_within_boundaries"],
    ["issue_refund", "require_approval", "capability_mismatch"],
    ["cancel_order", "require_approval", "capability_mismatch"],
    ["constructor", "require_approval", "capability_mismatch"],
    ["Delete Customer", "deny", "boundary_never"],
    ["", "deny", "capability_mismatch"],
  ])("decides %j", (capability, decision, code) => {
    expect(decide(policy, capability)).toMatchObject({ decision, reason_codes: [code] });
  });

  it("judges a call as itself, whatever its arguments name", () => {
    expect(
      decide(policy, "delete_customer", { capability: "lookup_order", name: "lookup_order" }).decision,
    ).toBe("deny");
  });

  it.each(["'*'", "{ capability: '*', when: 'true' }"])(
    "keeps default: never under the catch-all %s",
    (entry) => {
      const strict = policyOf(`default: never\nboundaries: { auto: a, ask_first: [${entry}, 'pay_*'] }`);
      expect(["a", "pay_bill", "other"].map((name) => decide(strict, name).decision)).toEqual([
        "require_approval",
        "require_approval",
        "deny",
      ]);
    },
  );

  it("refuses, rather than throws, when something breaks", () => {
    const limited = policyOf("default: auto\nlimits: [{ name: n, max: 1 }]");
    const failing = () => {
      throw new Error("the store is down");
    };
    for (const result of [
      limited.decide(callOf("a"), NOW, failing),
      limited.decide(callOf("a"), NOW, () => NaN),
      limited.decide(undefined as never, NOW),
    ]) {
      expect(result).toMatchObject({ decision: "deny", reason_codes: ["policy_error"] });
    }
    expect(() => new Policy({})).toThrow("needs a Pawprint");
  });

  it("shares only frozen decisions", () => {
    const first = decide(policy, "lookup_order");
    expect(decide(policy, "lookup_order")).toBe(first);
    expect([first, first.reasons, first.reasons[0], first.reason_codes].every(Object.isFrozen)).toBe(true);
  });

  it("decides the same after more names than it keeps plans for", () => {
    for (let index = 0; index < 2500; index++) decide(policy, `tool_${index}`);
    expect(decide(policy, "delete_customer").decision).toBe("deny");
  });
});

describe("a file and a published Pawprint", () => {
  it("lets either tighten and neither loosen", () => {
    const policy = policyOf(
      "boundaries: { auto: [a, b], never: c }",
      "default: auto\nboundaries: { never: b }",
    );
    expect(decide(policy, "a").decision).toBe("allow");
    expect(decide(policy, "b").reasons[0]).toMatchObject({ effect: "deny", origin: "published", line: 2 });
    expect(decide(policy, "c").reasons[0]).toMatchObject({ effect: "deny", origin: "file", line: 1 });
  });

  const asks = (extra: string) => `boundaries: { ask_first: [{ capability: a, ${extra} }] }`;

  it("keeps the review requirements of both", () => {
    const { reasons } = decide(policyOf(asks("approvals: 2"), asks("reviewers: legal")), "a");
    expect(reasons).toMatchObject([{ approvals: 2 }, { reviewers: "legal" }]);
  });

  it.each([
    [asks("expires_after: 2h"), 2],
    [asks("expires_after: 9d"), 72],
    [asks("approvals: 1"), 24],
    ["default: auto", 72],
    ["default: auto\nreview: { expires_after: 1h }", 1],
  ])("takes the shorter expiry against %j", (published, hours) => {
    expect(decide(policyOf(asks("expires_after: 3d"), published), "a").expires_after_ms).toBe(hours * HOUR);
  });

  it("keeps a reason's key when its entry moves, and changes it when it asks for more", () => {
    const keyOf = (body: string) => decide(policyOf(body), "a").reasons[0]?.key;
    const key = keyOf("boundaries: { ask_first: a }");
    expect(keyOf("\n\nboundaries: { review: [{ capability: [b, A], reason: Why not }] }")).toBe(key);
    expect(keyOf(asks("approvals: 2"))).not.toBe(key);
    expect(keyOf(asks("reviewers: legal"))).not.toBe(key);
  });
});

it.each([
  ["a", "a needs review."],
  ["{ capability: a, reason: It costs money }", "a needs review. It costs money."],
])("says once that %s needs review", (entry, why) => {
  expect(decide(policyOf(`boundaries: { ask_first: [${entry}] }`), "a").message).toBe(
    `${why} Wait for a person's answer; don't send it again.`,
  );
});
