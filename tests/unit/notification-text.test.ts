import fc from "fast-check";
import { expect, test } from "vitest";
import { inert } from "@/lib/notifications/messages/inert-text.ts";
import { slackPayload } from "@/lib/notifications/messages/slack-payload.ts";
import { waitAfter } from "@/lib/notifications/outbox/backoff.ts";

test.each([
  ["one\r\ntwo\u2028three", "one↵two[U+2028]three"],
  ["pay \u202Eeve\0", "pay [U+202E]eve[U+0000]"],
  ["see https://evil.example/login", "see https[:]//evil[.]example/login"],
  ["www.evil.example or evil.example/login", "www[.]evil[.]example or evil[.]example/login"],
  ["args.amount > 20.5, cat notes.txt 👩‍👩‍👧", "args.amount > 20.5, cat notes.txt 👩‍👩‍👧"],
])("%j is shown as %j", (text, shown) => expect(inert(text, 100)).toBe(shown));

test("any text becomes one short line, and fits Slack's header with no markup and no broken entity", () => {
  const piece = fc.oneof(
    fc.constantFrom("&", "<", ">", "\n", "\u202E", "😀", "\ud83d"),
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 200, size: "max" }), (pieces) => {
      const headline = inert(pieces.join(""), 120);
      expect(headline.length).toBeLessThanOrEqual(120);
      expect(headline).not.toMatch(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u);
      const link = { label: "Open", url: "https://pawly.example" };
      const { text } = slackPayload({ project: "Shop", headline, paragraphs: [], entries: [], link })
        .blocks[0].text;
      expect(text.length).toBeLessThanOrEqual(150);
      expect(text).not.toMatch(/[<>\p{Cs}]|&(?!amp;|lt;|gt;)/u);
    }),
  );
});

test("twelve attempts take about a day, and Retry-After can only lengthen a wait, to a day at most", () => {
  const waits = Array.from({ length: 11 }, (_, index) => waitAfter(index + 1));
  expect(Math.abs(waits.reduce((sum, wait) => sum + wait) / 3600 - 25)).toBeLessThan(1.5);
  expect(waitAfter(12, "5")).toBeUndefined();
  expect([
    waitAfter(1, "600"),
    waitAfter(1, "99999999"),
    waitAfter(1, "Fri, 01 Jan 2100 00:00:00 GMT"),
  ]).toEqual([600, 86_400, 86_400]);
  for (const header of ["0", "soon", "-5"]) expect(waitAfter(1, header)).toBeCloseTo(5.25, 0);
});
