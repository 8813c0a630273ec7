import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { structuredWithNotice, withRoomForNotice } from "../../src/cli/mcp/structured.ts";

const amount = { type: "number" };
const closed = { type: "object", properties: { amount }, required: ["amount"], additionalProperties: false };

test.each([
  [closed, { amount: 5 }],
  [{ ...closed, maxProperties: 1 }, { amount: 5 }],
  [{ ...closed, additionalProperties: amount }, { amount: 5 }],
  [{ type: "object", oneOf: [closed] }, { amount: 5 }],
  [{ type: "object", $ref: "#/definitions/paid", definitions: { paid: closed } }, { amount: 5 }],
  [
    {
      ...closed,
      properties: { amount, tax: { $ref: "#/properties/amount" } },
      propertyNames: { maxLength: 6 },
    },
    { amount: 5, tax: 1 },
  ],
  [{ type: "array", items: { anyOf: [amount, { $ref: "#" }] } }, [5, [6]]],
])("the listed form of %j takes a result with a notice or without, and no wrong one", (schema, result) => {
  const { outputSchema } = JSON.parse(
    JSON.stringify(withRoomForNotice({ name: "pay", outputSchema: schema })),
  );
  const fits = new Ajv({ strict: false }).compile(outputSchema);
  const told = structuredWithNotice(result, "Changed");
  expect(told).toEqual({ pawly_notice: "Changed", ...(Array.isArray(result) ? { result } : result) });
  expect([fits(result), fits(told), fits({ amount: "5" })]).toEqual([true, true, false]);
});

test("a masked string may break its pattern, since it comes with a notice", () => {
  const outputSchema = { type: "object", properties: { key: { type: "string", pattern: "^sk_" } } };
  const fits = new Ajv({ strict: false }).compile(
    withRoomForNotice({ name: "get", outputSchema }).outputSchema,
  );
  expect(fits(structuredWithNotice({ key: "[secret:stripe_key]" }, "Masked"))).toBe(true);
});
