import fc from "fast-check";
import { expect, test } from "vitest";
import { parseQuery } from "@/lib/search/language/parse-query.ts";
import { splitQuery, writeFilter } from "@/lib/search/language/syntax.ts";
import { periodOf } from "@/lib/search/language/times.ts";

const clock = { now: Date.parse("2027-01-02T03:00:00Z"), zone: "America/New_York" };
const piece = fc.oneof(
  fc.constantFrom(...' "\\,*-:<>=!.()[]“”\0\ud800é退09', " OR ", "NOT ", " AND ", "7d", "2027-01-01", "1e9"),
  fc.constantFrom("status", "args", "after", "on", "has", "duration", "reviewer", "constructor", "failed"),
  fc.string({ unit: "binary", maxLength: 2 }),
);
const text = fc.string({ unit: piece, maxLength: 12 });

test("any text is a search, or is refused with a message", () => {
  const property = fc.property(text, (q) => {
    try {
      parseQuery(q, clock, "me@example.com");
    } catch (error) {
      expect(error.code, error.stack).toBe("invalid_query");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5_000 });
});

test("a written filter reads back as its value, whatever follows it", () => {
  const property = fc.property(text, (value) => {
    const [{ parts }, next] = splitQuery(`${writeFilter("run", value)} next`);
    expect(parts).toMatchObject([{ name: "run", operator: ":", values: [{ text: value, isPrefix: false }] }]);
    expect(next.written).toBe("next");
  });
  fc.assert(property, { seed: 1, numRuns: 2_000 });
});

test.each(["https://a.example/b?c=d", "LANG=C", "10:30", "--force", "-5", '"status:open"', "a>b"])(
  "%s is words",
  (q) =>
    expect(splitQuery(q).map(({ parts }) => [parts[0].name, parts[0].isNegated])).toEqual([
      [undefined, false],
    ]),
);

test.each([
  ["today", "2027-01-01T05:00:00Z"],
  ["90m", "2027-01-02T01:30:00Z"],
  ["2026-07", "2026-07-01T04:00:00Z"],
  ["2026-03-08T02:30", "2026-03-08T07:30:00Z"],
  ["2026-11-01T01:30", "2026-11-01T05:30:00Z"],
  ["2026-11-01T01:30:05.250+05:30", "2026-10-31T20:00:05.250Z"],
])("after:%s starts at %s", (written, start) => {
  expect(periodOf("after", written, clock).start).toBe(Date.parse(start));
});
