import { describe, expect, it } from "vitest";
import type { Call } from "../../src/core/call.ts";
import type { JsonObject } from "../../src/core/json.ts";
import { decide, policyOf } from "./helpers.ts";

/** True or false; for a condition that can't be evaluated, the message, once it is seen to fail closed. */
function evaluate(condition: string, args: JsonObject = {}, rest: Partial<Call> = {}): boolean | string {
  const entry = `[{ capability: pay_bill, when: ${JSON.stringify(condition)} }]`;
  const under = (body: string) =>
    decide(policyOf(`${body}\nprotection: { level: open }`), "payBill", args, rest);
  const never = under(`default: auto\nboundaries: { never: ${entry} }`);
  const ask = under(`default: auto\nboundaries: { ask_first: ${entry} }`);
  const auto = under(`default: never\nboundaries: { auto: ${entry} }`);
  expect(ask.decision === "require_approval").toBe(never.decision === "deny");
  if (never.decision === "allow" || auto.decision === "allow") {
    expect(never.decision).not.toBe(auto.decision);
    return auto.decision === "allow";
  }
  expect(auto.message).toContain("could not be checked");
  return never.message;
}

describe("conditions", () => {
  it.each<[string, JsonObject, boolean]>([
    ["args.n * 2 > 9", { n: 5 }, true],
    ["100 - args.n / 2 == 97.5", { n: 5 }, true],
    ["(args.n + 1) * 2 == 12", { n: 5 }, true],
    ["args.n - (3 - 1) == 3", { n: 5 }, true],
    ["-args.n < -4", { n: 5 }, true],
    ["args.n % 2 == 1", { n: 5 }, true],
    ["7 / 2 == 3", {}, true],
    ["size(args.list) * 0.5 == 1", { list: [1, 2] }, true],
    ["args.a + args.b > 0.3", { a: 0.1, b: 0.2 }, false],
    ["args.a - args.b == 0.1", { a: 100_000_000.1, b: 100_000_000 }, true],
    ["args.a * 3 <= 59.97", { a: 19.99 }, true],
    ["args.a % 0.1 == 0", { a: 0.3 }, true],
    ["args.a / 3 * 3 == 100", { a: 100 }, true],
    ["sum(args.list) == 0.6", { list: [0.1, 0.2, 0.3] }, true],
    ["sum(args.list) == 0", { list: [] }, true],
    ["args.items.map(i, i.price * i.count).sum() > 10", { items: [{ price: 2.5, count: 5 }] }, true],
    ["args.items.exists(i, i.tag == 'x')", { items: [{ tag: "y" }, { tag: "x" }] }, true],
    ["args.n in [1, 2.5]", { n: 1 }, true],
    ["args.s in ['a', 'b']", { s: "c" }, false],
    ["'k' in args", { k: null }, true],
    ["args.s + \"'!\" != '''a'!'''", { s: "a" }, false],
    ["args.list == [1, 2] && args.map == {'a': 1}", { list: [1, 2], map: { a: 1 } }, true],
    ["args['odd-key'][0] == 1 // first\n && true", { "odd-key": [1] }, true],
    ["args.s == null", { s: null }, true],
    ["args.s != null", { s: "x" }, true],
    ["has(args.n) && args.n > 1", {}, false],
    ["!(args.n > 1 ? args.a : args.b)", { n: 2, a: false }, true],
    ["args.missing > 1 || args.n > 1", { n: 2 }, true],
    ["cel.bind(x, args.n + 1, x * x == 9)", { n: 2 }, true],
    ["args.s.matches(r'(?i)^drop\\s')", { s: "DROP table" }, true],
    ["args.s.matches(args.pattern)", { s: "abc", pattern: "b" }, true],
    ["capability == 'pay_bill' && capability in ['Pay Bill']", {}, true],
    ["objective.contains('urgent')", {}, false],
    ["now.getHours() == 15 && now.getHours('America/New_York') == 10", {}, true],
    ["now - timestamp(args.at) > duration('24h')", { at: "2025-03-01T00:00:00Z" }, true],
  ])("evaluates %s", (condition, args, expected) => {
    expect(evaluate(condition, args)).toBe(expected);
  });

  it("evaluates a long chain", () => {
    const chain = Array.from({ length: 200 }, (_, index) => `args.n == ${index}`).join(" || ");
    expect(evaluate(chain, { n: 199 })).toBe(true);
  });

  it.each<[string, JsonObject, string]>([
    ["args.n > 1", {}, "args.n is missing"],
    ["args.a.b > 1", { a: {} }, "args.a.b is missing"],
    ["args.toString == 1", {}, "args.toString is missing"],
    ["args.n > 20", { n: "50" }, "args.n is text"],
    ["args.n == 50", { n: "50" }, "args.n is text"],
    ["args.n != 50", { n: "50" }, "args.n is text"],
    ["args.n in [50]", { n: "50" }, "args.n is text"],
    ["args.n * 2 > 1", { n: "50" }, "args.n is text"],
    ["args.n > 20", { n: null }, "args.n is null"],
    ["args.a == args.b", { a: null, b: null }, "args.a is null"],
    ["args.force == true", { force: "true" }, "args.force is text"],
    ["args.force", { force: 1 }, "args.force is a number"],
    ["args.env == 'prod'", { env: ["prod"] }, "args.env is a list"],
    ["args.env.matches('prod')", { env: ["prod"] }, "args.env is a list"],
    ["sum(args.list) > 1", { list: [1, "2"] }, "args.list is a list"],
    ["args.a / args.b > 1", { a: 0, b: 0 }, "args.b is zero"],
    ["double(args.s) > 1", { s: "NaN" }, "args.s is text"],
    ["args.items.all(i, i.price < 5)", { items: [{}] }, "i.price is missing"],
    ["args.s.matches(args.pattern)", { s: "a", pattern: "(" }, "args.pattern is text"],
    ["now > timestamp(args.at)", { at: "soon" }, "args.at is text"],
  ])("fails closed on %s with %j", (condition, args, why) => {
    expect(evaluate(condition, args)).toContain(why);
  });

  it("can't read a masked field, but can read around it", () => {
    const args = { auth: { token: "[masked]", user: "ada" }, key: "token" };
    const rest = { secrets: [{ path: ["args", "auth", "token"], kind: "token", expected: true }] };
    expect(evaluate("args.auth.token == 'x'", args, rest)).toContain("args.auth.token holds a masked secret");
    expect(evaluate("args.auth[args.key] == 'x'", args, rest)).toContain("masked");
    expect(evaluate("[args].exists(a, a.auth.token == 'x')", args, rest)).toContain("masked");
    expect(evaluate("has(args.auth.token) && args.auth.user == 'ada'", args, rest)).toBe(true);
  });

  it("matches in linear time a pattern that would backtrack for ever", () => {
    expect(evaluate("args.s.matches('^(a+)+$')", { s: `${"a".repeat(50_000)}!` })).toBe(false);
  });
});
