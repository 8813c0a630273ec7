import { jsonSchema } from "ai";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { guardLoop } from "../../src/adapters/loop.ts";
import { parsePawprint, Pawly, ReviewService, SkillService } from "../../src/index.ts";

const PAWPRINT = `
id: shop
capabilities:
  - { name: refund, description: Refund an order }
boundaries:
  auto: [refund]
  ask_first: [{ capability: refund, when: has(args.large) }]
`;
const JSON_SCHEMA = {
  type: "object",
  properties: { amount: { type: "number", maximum: 100 } },
  required: ["amount"],
};

function shop(skill: object, review = undefined) {
  const run = vi.fn(() => "paid");
  const skills = SkillService.local({ refund: { run, ...skill } });
  const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, review });
  return { run, pawly, refund: (args, more = {}) => pawly.execute({ capability: "refund", args, ...more }) };
}

describe.each([
  ["Zod 4", { input: z.object({ amount: z.number().max(100) }) }],
  ["Zod 3", { input: z3.object({ amount: z3.number().max(100) }) }],
  ["a check that is asynchronous", { input: z.object({ amount: z.number().refine(async (n) => n <= 100) }) }],
  [
    "a schema that is a function",
    {
      input: Object.assign(() => {}, { "~standard": z.object({ amount: z.number().max(100) })["~standard"] }),
    },
  ],
  ["a schema for each field", { inputSchema: { amount: z.number().max(100) } }],
  ["JSON Schema", { input: JSON_SCHEMA }],
  [
    "JSON Schema with another vendor's keywords",
    { parameters: { ...JSON_SCHEMA, propertyOrdering: ["amount"] } },
  ],
  [
    "JSON Schema with a tuple of draft 7, and a pattern that needs no Unicode",
    {
      input: {
        ...JSON_SCHEMA,
        patternProperties: { "^\\_at$": { type: "array", items: [{ type: "number" }] } },
      },
    },
  ],
  ["the AI SDK's jsonSchema", { inputSchema: jsonSchema(JSON_SCHEMA) }],
])("a skill with %s", (_name, skill) => {
  test.each([{ amount: "9999" }, { amount: 9999 }, {}])("doesn't run with %j", async (args) => {
    const { run, refund } = shop(skill);
    expect(await refund(args)).toMatchObject({
      status: "blocked",
      error: { code: "invalid_arguments", message: expect.stringContaining("args.amount") },
    });
    expect(run).not.toHaveBeenCalled();
  });

  test("runs with arguments that fit", async () => {
    expect((await shop(skill).refund({ amount: 100 })).result).toBe("paid");
  });
});

test("the skill gets the arguments that were judged, whatever its schema would make of them", async () => {
  const input = z.object({
    amount: z.number().transform((n) => n * 100),
    currency: z.string().default("eur"),
  });
  const { run, refund } = shop({ input });
  await refund({ amount: 5 });
  expect(run.mock.calls[0][0]).toEqual({ amount: 5 });
});

test("a call that doesn't fit asks nobody, fetches no facts and uses no key up", async () => {
  const [facts, asked] = [vi.fn(() => ({})), vi.fn(() => true)];
  const { refund } = shop({ input: JSON_SCHEMA, facts }, ReviewService.callback(asked));
  expect((await refund({ amount: 900, large: true }, { idempotencyKey: "k" })).status).toBe("blocked");
  expect([facts.mock.calls, asked.mock.calls]).toEqual([[], []]);
  expect((await refund({ amount: 9 }, { idempotencyKey: "k" })).status).toBe("completed");
});

test("an edit that doesn't fit is withdrawn, and never runs", async () => {
  const review = ReviewService.callback(() => ({ approved: true, args: { amount: 900 } }));
  const { run, pawly, refund } = shop({ input: JSON_SCHEMA }, review);
  const { status, error, actionId } = await refund({ amount: 90, large: true });
  expect([status, error.code]).toEqual(["blocked", "invalid_arguments"]);
  expect([(await pawly.resume(actionId)).status, await pawly.work({ once: true })]).toEqual(["cancelled", 0]);
  expect(run).not.toHaveBeenCalled();
});

test.each([
  [{ properties: { amount: { maximun: 100 } } }, 'Did you mean "maximum"?'],
  [{ amount: "number" }, 'Put fields under "properties"'],
  [z.object({}).refine(() => Promise.reject(new Error("The price list is away"))), "The price list is away"],
])("a schema that can't be applied blocks the call, and says why (%#)", async (input, cause) => {
  const { status, error } = await shop({ input }).refund({ amount: 900 });
  expect([status, error.message]).toEqual(["blocked", expect.stringContaining(cause)]);
});

test("a pattern is read as JavaScript reads it", async () => {
  const { refund } = shop({ input: { type: "object", properties: { code: { pattern: "^(.)\\1(?!x)" } } } });
  expect([(await refund({ code: "aab" })).status, (await refund({ code: "aax" })).status]).toEqual([
    "completed",
    "blocked",
  ]);
});

test.each([
  ["asks for", z.object({ objective: z.string() })],
  ["has no place for", z.strictObject({})],
])("a routed goal runs a skill whose schema %s it", async (_name, input) => {
  expect((await shop({ input }).pawly.achieve({ objective: "Refund an order" })).status).toBe("completed");
});

test("a loop's tool is checked against its own schema", async () => {
  const run = vi.fn();
  const act = guardLoop(new Pawly(parsePawprint(PAWPRINT)), { refund: { run, input: JSON_SCHEMA } });
  expect((await act({ name: "refund", args: { amount: "9999" } })).error?.code).toBe("invalid_arguments");
  expect([(await act({ name: "refund", args: { amount: 5 } })).status, run.mock.calls.length]).toEqual([
    "completed",
    1,
  ]);
});

test.each([
  { ...JSON_SCHEMA, additionalProperties: false },
  z.strictObject({ amount: z.number().max(100) }),
  z3.object({ amount: z3.number().max(100) }).strict(),
])(
  "an executor's schema covers the fields that its payload takes from the context (%#)",
  async (parameters) => {
    const skills = SkillService.fromOpenAITools([
      { tool_name: "refund", parameters, executor: () => "paid" },
    ]);
    const pawly = new Pawly(parsePawprint(PAWPRINT), { skills });
    const refund = async (amount) =>
      (await pawly.achieve({ objective: "Refund an order", context: { amount, customer: "c-7" } })).status;
    expect([await refund(5), await refund(9999)]).toEqual(["completed", "blocked"]);
  },
);
