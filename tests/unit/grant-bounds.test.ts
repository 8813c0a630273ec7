import fc from "fast-check";
import { expect, test } from "vitest";
import { boundedFields, conditionOf } from "@/components/grants/bounds.ts";
import { parseCondition } from "@/sdk/src/core/action/grant.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";

function suggestedFor(args: JsonObject) {
  const fields = boundedFields(args, []);
  const condition = parseCondition(
    conditionOf(
      Object.keys(args),
      fields.map(({ suggested }) => suggested),
    ),
  );
  return (other: JsonObject) =>
    condition({ capability: "refund", args: other, context: {}, constraints: {} }, Date.now());
}

test("the suggested condition holds for the call that it was drawn from", () => {
  const names = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 4 }),
    fc.constantFrom("amount", "in", "size", "a b"),
  );
  fc.assert(
    fc.property(
      fc.dictionary(names, fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }), { maxKeys: 3 }),
      (value) => {
        const args = JSON.parse(JSON.stringify(value));
        expect(suggestedFor(args)(args)).toBe(true);
      },
    ),
    { numRuns: 300, examples: [[{ huge: 67239179556592250, odd: ["\u007f\ufffd"] }]] },
  );
});

test("it allows smaller amounts, and nothing else", () => {
  const args = { order_id: 7, amount: 42, options: { tags: ["a"] } };
  const allows = suggestedFor(args);
  expect(allows({ ...args, amount: 1 })).toBe(true);
  const changes: JsonObject[] = [
    { amount: 43 },
    { amount: -1 },
    { amount: "1" },
    { order_id: 6 },
    { force: true },
    { options: { tags: ["a", "b"] } },
  ];
  expect(changes.filter((change) => allows({ ...args, ...change }))).toEqual([]);
});

test("nothing is suggested for a value that a condition can't hold", () => {
  const fields = boundedFields({ key: "[secret:key]", text: "x".repeat(700) }, [
    { path: ["key"], kind: "key", expected: true },
  ]);
  expect(fields.map(({ suggested }) => suggested)).toEqual([undefined, undefined]);
});
