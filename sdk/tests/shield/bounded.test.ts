import fc from "fast-check";
import { expect, test } from "vitest";
import { boundedRecord } from "../../src/core/shield/bounded.ts";
import { Shield } from "../../src/core/shield/secrets.ts";
import { beginKey, endKey, keyLine, stripeKey } from "./fakes.ts";

const shield = new Shield([]);
const record = (result: unknown, known?: string[]) => boundedRecord(result, shield, known);
const bytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
const depth = (value: unknown): number =>
  typeof value === "object" && value ? 1 + Math.max(0, ...Object.values(value).map(depth)) : 0;
const fail = () => {
  throw new Error("no");
};

test("small JSON is recorded exactly", () => {
  const result = JSON.parse(String.raw`{"__proto__":[1.5,null,true],"text":"\u0000\ud800🐾","":{}}`);
  expect(JSON.stringify(record(result))).toBe(JSON.stringify({ value: result, exact: true }));
});

test("secrets are masked, which leaves the record exact", () => {
  expect(record({ token: { a: 1 }, log: `${stripeKey} hunter2`, [stripeKey]: 1 }, ["hunter2"])).toEqual({
    value: {
      token: "[secret:token]",
      log: "[secret:stripe_key] [secret:repeated]",
      "[secret:stripe_key]": 1,
    },
    exact: true,
  });
});

const cycle: Record<string, unknown> = {};
cycle.self = cycle;

test.each<[string, unknown, unknown]>([
  ["undefined", undefined, null],
  ["a BigInt", { n: 10n }, { n: "10" }],
  ["NaN", [NaN], ["NaN"]],
  ["a function", fail, "[function]"],
  ["a cycle", cycle, { self: "[circular]" }],
  ["a date", new Date(0), "1970-01-01T00:00:00.000Z"],
  ["an error", new RangeError(stripeKey), { name: "RangeError", message: "[secret:stripe_key]" }],
  ["a buffer", Buffer.alloc(3), "[3 bytes]"],
  [
    "a map",
    new Map<unknown, string>([
      ["password", "x"],
      [1, "a"],
      ["1", "b"],
    ]),
    { password: "[secret:password]", 1: "a", "1 (2)": "b" },
  ],
  ["a set", new Set([1]), [1]],
  ["a promise", Promise.resolve(), "[stream or promise]"],
  [
    "a throwing getter",
    Object.defineProperty({ a: 1 }, "b", { get: fail, enumerable: true }),
    { a: 1, b: "[unreadable]" },
  ],
  ["a throwing toJSON", { toJSON: fail }, "[unreadable]"],
])("%s is converted", (_, result, value) => {
  expect(record(result)).toEqual({ value, exact: false });
});

const nest = (levels: number, wrap: (inner: unknown) => unknown) =>
  Array.from({ length: levels }).reduce(wrap, "x");

test.each<[string, () => unknown]>([
  ["a long string", () => "x".repeat(10_000_000)],
  ["escapes and emoji", () => Array(40).fill("\0🐾é".repeat(20_000))],
  ["a vast sparse array", () => new Array(4e9)],
  [
    "many fields",
    () => Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`${"k".repeat(300)}${n}`, n])),
  ],
  ["deep nesting", () => nest(10_000, (inner) => [inner])],
  ["shared branches", () => nest(100, (inner) => ({ ["a".repeat(250)]: inner, b: inner }))],
  [
    "an endless toJSON",
    function endless(): unknown {
      return { toJSON: endless };
    },
  ],
])("%s is cut to size", (_, build) => {
  const { value, exact } = record(build());
  expect(exact).toBe(false);
  expect(bytes(value)).toBeLessThanOrEqual(64_000);
  expect(depth(value)).toBeLessThanOrEqual(32);
});

test("the fields after a huge one are kept", () => {
  expect(record({ stdout: "line\n".repeat(100_000), exit_code: 1 }).value).toMatchObject({ exit_code: 1 });
});

test.each([stripeKey, "hunter2-" + keyLine, `${beginKey}\n${`${keyLine}\n`.repeat(50)}${endKey}`])(
  "a cut leaves no part of a secret (%#)",
  (secret) => {
    for (let shift = 0; shift < 40; shift++) {
      const text = `${".".repeat(shift * 3)} ${`${secret} `.repeat(400_000 / secret.length)}`;
      expect(record(text, ["hunter2-" + keyLine]).value).toMatch(/^[. ]*(?:\[secret:\w+\] ?)*…\[cut\]$/);
    }
  },
);

test("anything becomes JSON", () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    withBoxedValues: true,
    withNullPrototype: true,
  });
  fc.assert(
    fc.property(anything, (result) => {
      const { value } = record(result);
      expect(JSON.parse(JSON.stringify(value))).toEqual(withoutNegativeZero(value));
    }),
    { seed: 1 },
  );
});

function withoutNegativeZero(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNegativeZero);
  if (typeof value !== "object" || !value) return value === 0 ? 0 : value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutNegativeZero(inner)]));
}
