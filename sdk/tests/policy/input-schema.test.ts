import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../src/core/json.ts";
import { decide, policyOf } from "./helpers.ts";

const withInput = (schema: JsonObject) =>
  policyOf(`default: auto\ncapabilities: [{ name: pay, input: ${JSON.stringify(schema)} }]`);

const policy = withInput({
  type: "object",
  required: ["amount"],
  additionalProperties: false,
  properties: {
    amount: { type: "number", multipleOf: 0.01, "x-unit": "EUR" },
    method: { enum: ["card", "cash"] },
    pin: { anyOf: [{ type: "integer" }, { pattern: "^\\d{4}$" }] },
    note: { pattern: "^(a+)+$" },
    lines: { items: { $ref: "#/$defs/line" } },
    tags: { patternProperties: { "^(a+)+$": { type: "string" } } },
  },
  $defs: { line: { required: ["sku"] } },
});

describe("input schemas", () => {
  it.each([
    // As Zod 3 and 4.1 write an email address.
    String.raw`^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$`,
    String.raw`^(?=.*(?:@|[)(]))(?!a\)|\.)\S+$`,
  ])("looks ahead from the start of %s, as JavaScript does", (pattern) => {
    const checked = withInput({ properties: { to: { pattern }, id: { pattern: "^(?=1)\\d$" } } });
    for (const to of [
      "ann@shop.example",
      ".ann@shop.example",
      "a..n@shop.example",
      "ann",
      "a)",
      "b)",
      "a @",
    ]) {
      const fault = checked.checkArguments("pay", { to, id: "1" });
      expect([to, fault === undefined]).toEqual([to, new RegExp(pattern).test(to)]);
    }
  });

  it.each(["^(?!a)b|c", "^(?=a)?b", "a(?=b)", "^(?=a"])("refuses the pattern %s", (pattern) => {
    expect(() => withInput({ properties: { to: { pattern } } })).toThrow(/RE2/);
  });

  it.each<[JsonObject, string]>([
    [{}, "args.amount is required"],
    [{ amount: "5" }, "args.amount must be number"],
    [{ amount: 1, method: "gold" }, 'args.method must be one of ["card","cash"]'],
    [{ amount: 1, lines: [{ sku: 1 }, {}] }, "args.lines[1].sku is required"],
    [{ amount: 1, amuont: 1 }, "args.amuont is not an allowed field"],
  ])("refuses %j", (args, fault) => {
    expect(policy.checkArguments("Pay", args)).toContain(fault);
    expect(decide(policy, "pay", args)).toMatchObject({
      decision: "deny",
      reason_codes: ["invalid_arguments"],
      message: expect.stringContaining(fault),
    });
  });

  it("accepts arguments that fit, each pattern being its own", () => {
    expect(policy.checkArguments("pay", { amount: 19.99, pin: "1234", note: "aa" })).toBeUndefined();
    expect(policy.checkArguments("undeclared", { anything: 1 })).toBeUndefined();
  });

  it("quotes no value, nor a key that could be a secret", () => {
    const message = policy.checkArguments("pay", { amount: "hunter2", pin: "hunter2", k9x_41hunter2: 1 });
    expect(message).toContain("args.amount");
    expect(message).not.toContain("hunter2");
  });

  it("ignores faults that a placeholder causes, and no others", () => {
    const secrets = [{ path: ["args", "pin"], kind: "pin", expected: true }];
    expect(decide(policy, "pay", { amount: 1, pin: "[masked]" }, { secrets }).decision).toBe("allow");
    expect(decide(policy, "pay", { pin: "[masked]" }, { secrets }).decision).toBe("deny");
    const either = withInput({ oneOf: [{ required: ["iban"] }, { properties: { pin: { maxLength: 4 } } }] });
    expect(decide(either, "pay", { pin: "[masked]" }, { secrets }).decision).toBe("allow");
  });

  it("runs patterns in linear time", () => {
    const text = `${"a".repeat(50_000)}!`;
    expect(policy.checkArguments("pay", { amount: 1, note: text, tags: { [text]: 1 } })).toContain(
      "args.note",
    );
  });

  it("reads draft-07 when the schema says so", () => {
    const $schema = "http://json-schema.org/draft-07/schema#";
    const tuple = withInput({ $schema, properties: { pair: { items: [{ type: "string" }] } } });
    expect(tuple.checkArguments("pay", { pair: [1] })).toContain("args.pair[0] must be string");
  });

  it("applies the skill's schema to capabilities without their own, and both Pawprints' schemas", () => {
    const both = policyOf(
      "capabilities: [a, { name: b, input: {} }]\nskill: { input_schema: { required: [x] } }",
      "capabilities: [{ name: b, input: { required: [y] } }]",
    );
    expect(both.checkArguments("a", {})).toContain("args.x is required");
    expect(both.checkArguments("b", {})).toContain("args.y is required");
  });
});
