import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../src/core/json.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { addDecimal } from "../../src/core/policy/decimal.ts";
import type { Decision } from "../../src/core/policy/decision.ts";
import { Policy } from "../../src/core/policy/policy.ts";
import { callOf, NOW, SUPPORT_WORKER } from "./helpers.ts";

const RUNS = { seed: 20_250_304, numRuns: 300 };
const EFFECTS = ["allow", "require_approval", "deny"];

const names = ["pay_bill", "payBill", "paybill", "pay", "list_users", "listen", "list_en", "delete_users"];
const pattern = fc.constantFrom(...names, "*", "pay_*", "list_*", "*_users");
const condition = fc.constantFrom(
  "args.n > 10",
  "args.n <= 50",
  "args.n == 0",
  "has(args.n)",
  "risk.level != 'safe'",
);

const entryUnder = (...boundaries: string[]) =>
  fc.record({
    boundary: fc.constantFrom(...boundaries),
    capability: fc.array(pattern, { minLength: 1, maxLength: 2 }),
    when: fc.option(condition, { nil: undefined }),
    expires_after: fc.constantFrom(undefined, "1h", "3d"),
  });
const anyEntry = entryUnder("auto", "ask_first", "never");
const anyFile = fc.record({
  entries: fc.array(anyEntry, { maxLength: 6 }),
  fallback: fc.constantFrom("auto", "ask_first", "never"),
});
const anyCalls = fc.array(
  fc
    .tuple(
      fc.constantFrom(...names, "other"),
      fc.constantFrom<JsonObject>({}, { n: 0 }, { n: 20 }, { n: 99 }, { n: "20" }),
    )
    .map(([name, args]) => callOf(name, args)),
  { minLength: 10, maxLength: 10 },
);

type File = typeof anyFile extends fc.Arbitrary<infer T> ? T : never;

function pawprintFrom({ entries, fallback }: File) {
  const boundaries: Record<string, object[]> = {};
  for (const { boundary, expires_after, ...entry } of entries) {
    (boundaries[boundary] ??= []).push(boundary === "ask_first" ? { ...entry, expires_after } : entry);
  }
  return parsePawprint(JSON.stringify({ id: "agent", default: fallback, boundaries }, null, 1));
}

const policyFrom = (file: File) => new Policy({ file: pawprintFrom(file) });
const essenceOf = ({ decision, reasons, expires_after_ms, risk_score }: Decision) => [
  decision,
  reasons.map(({ key }) => key).sort(),
  expires_after_ms,
  risk_score,
];

describe("for any Pawprint", () => {
  it("the order of entries never matters, nor what was decided before", () => {
    const shuffled = anyFile.chain((file) =>
      fc.tuple(fc.constant(file), fc.shuffledSubarray(file.entries, { minLength: file.entries.length })),
    );
    const property = fc.property(shuffled, anyCalls, ([file, entries], calls) => {
      const [warm, reordered] = [policyFrom(file), pawprintFrom({ ...file, entries })];
      for (const call of calls) {
        expect(essenceOf(warm.decide(call, NOW))).toEqual(
          essenceOf(new Policy({ file: reordered }).decide(call, NOW)),
        );
      }
    });
    fc.assert(property, RUNS);
  });

  it("adding a never or ask_first entry lifts no refusal by never, and allows nothing new", () => {
    const property = fc.property(
      anyFile,
      entryUnder("never", "ask_first"),
      anyCalls,
      (file, added, calls) => {
        const [before, after] = [
          policyFrom(file),
          policyFrom({ ...file, entries: [...file.entries, added] }),
        ];
        for (const call of calls) {
          const [was, is] = [before.decide(call, NOW), after.decide(call, NOW)];
          if (was.reason_codes.includes("boundary_never")) expect(is.decision).toBe("deny");
          if (was.decision !== "allow") expect(is.decision).not.toBe("allow");
        }
      },
    );
    fc.assert(property, RUNS);
  });

  it("two together decide as the stricter of them does", () => {
    const property = fc.property(anyFile, anyFile, anyCalls, (file, published, calls) => {
      const both = new Policy({ file: pawprintFrom(file), published: pawprintFrom(published) });
      const alone = [policyFrom(file), policyFrom(published)];
      for (const call of calls) {
        const strictest = Math.max(...alone.map((each) => EFFECTS.indexOf(each.decide(call, NOW).decision)));
        expect(both.decide(call, NOW).decision).toBe(EFFECTS[strictest]);
      }
    });
    fc.assert(property, RUNS);
  });
});

it("a damaged file either loads or gives a PawprintError with a place", () => {
  const damage = fc.constantFrom(
    "",
    ":",
    "- ",
    "[",
    "}",
    '"',
    "*",
    "&a ",
    "!",
    "? ",
    "\n",
    "\t",
    "#",
    "|",
    "null",
  );
  const property = fc.property(fc.nat(SUPPORT_WORKER.length), fc.nat(12), damage, (at, cut, text) => {
    let policy: Policy;
    try {
      policy = new Policy({
        file: parsePawprint(SUPPORT_WORKER.slice(0, at) + text + SUPPORT_WORKER.slice(at + cut)),
      });
    } catch (error) {
      const place = {
        line: expect.toSatisfy((line) => line > 0),
        column: expect.toSatisfy((column) => column > 0),
      };
      expect(error).toMatchObject({
        name: "PawprintError",
        problems: expect.arrayContaining([expect.objectContaining(place)]),
      });
      return;
    }
    expect(policy.decide(callOf("issue_refund", { amount: 1 }), NOW).reason_codes).not.toContain(
      "policy_error",
    );
  });
  fc.assert(property, { ...RUNS, numRuns: 600 });
});

it("cents add up exactly", () => {
  const cents = fc.integer({ min: -1e12, max: 1e12 });
  fc.assert(
    fc.property(cents, cents, (a, b) => addDecimal(a / 100, b / 100) === (a + b) / 100),
    { ...RUNS, numRuns: 5000 },
  );
});
