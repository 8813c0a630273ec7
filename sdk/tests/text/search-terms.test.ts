import fc from "fast-check";
import { expect, test } from "vitest";
import { indexTerms, queryTerms } from "../../src/core/text/search-terms.ts";

function termsOf(text: string) {
  const terms = new Set<string>();
  indexTerms(text, terms);
  return terms;
}

function finds(query: string, text: string) {
  const wanted = queryTerms(query);
  return wanted.length > 0 && wanted.every((term) => termsOf(text).has(term));
}

test.each([
  ["refund", "stripe.refund"],
  ["refund", "issueRefund"],
  ["issuerefund", "issueRefund"],
  ["issueRefund", "issueRefund"],
  ["issue_refund", "issueRefund"],
  ["github", "GitHub"],
  ["GitHub", "github"],
  ["#W2378156", "order #W2378156."],
  ["w2378156", "#W2378156"],
  ["ann.lee@example.com", "to <Ann.Lee@example.com>"],
  ["cafe", "Café"],
  ["café", "cafe\u0301"],
  ["istanbul", "İstanbul"],
  ["退", "请退款"],
  ["退款", "请给订单123退款"],
  ["订单123", "请给订单123退款"],
  ["🐾", "good🐾dog"],
  ["👍", "👍🏽"],
  ["🇳🇴", "from 🇳🇴"],
  ["a".repeat(100), "a".repeat(100)],
])("%s finds %s", (query, text) => {
  expect(finds(query, text)).toBe(true);
});

test.each([
  ["fund", "refund"],
  ["refund order", "refund"],
  ["退款", "款退"],
  ["🐾", "🐕"],
])("%s does not find %s", (query, text) => {
  expect(finds(query, text)).toBe(false);
});

test("any text has all of its own query's terms, and each can be stored", () => {
  const unit = fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom("\0", "\ud800", "𐐀".repeat(33), "a", "B", "Σ"),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const terms = [...termsOf(text)];
      expect(terms).toEqual(expect.arrayContaining(queryTerms(text)));
      for (const term of terms) {
        expect(term).toMatch(/^[^\0\p{Surrogate}]+$/u);
        expect(term.length).toBeLessThanOrEqual(64);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
