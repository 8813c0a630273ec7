import { expect, test } from "vitest";
import { maskPersonal } from "../../src/core/shield/personal.ts";
import { summarise } from "../../src/core/shield/summary.ts";
import { card, groupedCard } from "./fakes.ts";

test.each([
  ["email", "ann.lee+shop@mail.example.com"],
  ["email", "josé@example.com"],
  ["phone", "+1 (415) 555-0123"],
  ["phone", "(415) 555-0123"],
  ["phone", "415-555-0123"],
  ["phone", "415.555.0123"],
  ["phone", "+442079460123"],
  ["phone", "020 7946 0123"],
  ["card_number", card],
  ["card_number", groupedCard],
  ["national_id", "123-45-6789"],
  ["national_id", "AB 12 34 56 C"],
  ["national_id", "11010519491231002X"],
  ["bank_account", "GB82 WEST 1234 5698 7654 32"],
])("%s: %s", (kind, text) => {
  expect(maskPersonal(`It is ${text}.`)).toBe(`It is [personal:${kind}].`);
});

test("a bare number is a phone number only when called one", () => {
  expect(maskPersonal("call me on 4155550123 about 4155550124")).toBe(
    "call me on [personal:phone] about 4155550124",
  );
});

test.each([
  "2025-01-15",
  "call on 2025-01-15 10:30",
  "01-02-2025 03.04.2025",
  "2025-01-15T10:30:00+02:00",
  "1736937000000",
  "#W2378156 credit_card_9513926 8384507844",
  "order 112-1234567-1234567",
  "order 415-555-0123",
  "$1,234,567.89 +12345678.90 1 234 567 890",
  "550e8400-e29b-41d4-a716-446655440000",
  "ISBN 0-306-40615-2 or 978-0-306-40615-7",
  "192.168.100.200",
  "react@19.3.0 git@example.com:a/b.git logo@2x.png",
])("%s is ordinary", (text) => {
  const input = { text };
  expect(maskPersonal(input)).toBe(input);
});

test("fields are masked by name, once", () => {
  const input = {
    passengers: [{ firstName: "Mei", name: "Mei K", dob: "1990-04-05" }],
    shipping_address: { city: "Oslo" },
    zip: 28236,
    phone: "[secret:repeated]",
    product: { name: "Lamp", order_id: card },
    send_email: true,
    ip_address: "10.0.0.1",
    email: { to: "ann@example.com", subject: "Hi" },
    "bob@example.com": 1,
  };
  const masked = maskPersonal(input);
  expect(masked).toEqual({
    passengers: [{ firstName: "[personal:name]", name: "[personal:name]", dob: "[personal:birth_date]" }],
    shipping_address: "[personal:address]",
    zip: "[personal:address]",
    phone: "[secret:repeated]",
    product: input.product,
    send_email: true,
    ip_address: "10.0.0.1",
    email: { to: "[personal:email]", subject: "Hi" },
    "[personal:email]": 1,
  });
  expect(maskPersonal(masked)).toBe(masked);
});

test("a summary has shape and no values", () => {
  expect(summarise({ a: "Hi", b: 5, c: [1], d: { e: 1 }, f: null, g: true })).toEqual({
    a: "string(2)",
    b: "number",
    c: "array(1)",
    d: "object(1)",
    f: "null",
    g: "boolean",
  });
  expect(summarise("text")).toBe("string(4)");
  expect(Object.keys(summarise(JSON.parse('{"__proto__":1}')) as object)).toEqual(["__proto__"]);
});
