import fc from "fast-check";
import { expect, test } from "vitest";
import { hasPhrase, readingsOf, tokensOf } from "../../src/core/text/search-terms.ts";

function finds(query: string, text: string) {
  return readingsOf(query).some((all) => all.every((phrase) => hasPhrase(tokensOf(text), phrase, false)));
}

test.each([
  ["refund", "stripe.refund"],
  ["refund", "issueRefund"],
  ["issuerefund", "issueRefund"],
  ["issueRefund", "issueRefund"],
  ["issue_refund", "issueRefund"],
  ["issueRefund", "issue_refund"],
  ["the issue refund call", "the issueRefund call"],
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
  ["refund order", "order refund"],
  ["mia@example.com", "mia and bob@example.com"],
  ["mia@example.com", "mia@example.org and bob@example.com"],
  ["退款", "款退"],
  ["🐾", "🐕"],
])("%s does not find %s", (query, text) => {
  expect(finds(query, text)).toBe(false);
});

test("any text finds itself, and each of its terms can be stored", () => {
  const unit = fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom("\0", "\ud800", "𐐀".repeat(33), "a", "B", "Σ"),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(finds(text, text)).toBe(readingsOf(text).length > 0);
      for (const { term } of tokensOf(text)) {
        expect(term).toMatch(/^[^\0\p{Surrogate}]+$/u);
        expect(term.length).toBeLessThanOrEqual(64);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
