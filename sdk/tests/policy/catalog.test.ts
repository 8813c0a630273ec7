import { describe, expect, it } from "vitest";
import { parsePawprint, Pawly } from "../../src/index.ts";
import { callOf, decide, policyOf } from "./helpers.ts";

describe("routes", () => {
  const policy = policyOf(
    `capabilities: [send_mail]
boundaries:
  auto: [sendMail, "get_*"]
  ask_first: ["*", "send_*", "pay_*"]
  never: [provide legal advice, "delete_*", { capability: "drop_*", when: args.all }]`,
    "capabilities: [{ name: Send Mail, description: Writes to a customer }]\nboundaries: { never: wipe }",
  );

  it("lists each name once, with the patterns that a goal should land on", () => {
    expect(policy.routes).toEqual([
      { name: "send_mail", description: "Writes to a customer" },
      { name: "provide legal advice" },
      { name: "wipe" },
      { name: "pay_*" },
      { name: "delete_*" },
    ]);
  });

  it("refuses a goal that lands on a forbidden pattern", () => {
    expect(decide(policy, "delete_*").reason_codes).toContain("boundary_never");
  });
});

it("unites redact_keys", () => {
  expect(policyOf("redact_keys: [a, b]", "redact_keys: b").redactKeys).toEqual(["a", "b"]);
});

it("decides locally only what every Pawprint declares read_only and nothing counts", () => {
  const declares = "capabilities: [{ name: look_up, read_only: true }]";
  const isLocal = (published?: string) => policyOf(declares, published).isLocallyDecidable("lookUp");
  expect([isLocal(), isLocal(declares)]).toEqual([true, true]);
  expect(isLocal("capabilities: [look_up]")).toBe(false);
  expect(isLocal("default: auto")).toBe(false);
  expect(isLocal(`${declares}\nlimits: [{ name: n, max: 1, capability: "look_*" }]`)).toBe(false);
  expect(isLocal(`${declares}\nbudget: { limits: [{ name: n, amount: 1 }] }`)).toBe(false);
});

it("shows a model nothing private", async () => {
  const pawprint = parsePawprint(`id: tutor
capabilities: [{ name: grade, description: Grades an essay, core_prompt: SECRET }]
skill:
  input_schema: { required: [essay] }
  output_schema: { type: number }
  public_usage_notes: One essay at a time
  public_skill_card: { blurb: Fair marks, extra: [{ private_rubric: SECRET }], raw_prompt: SECRET }
  hidden_instructions: SECRET
  protection: { raw_prompt_visible_to_model: true }`);
  expect(await new Pawly(pawprint).skillCards()).toEqual([
    {
      name: "grade",
      description: "Grades an essay",
      input_schema: { required: ["essay"] },
      output_schema: { type: "number" },
      public_usage_notes: ["One essay at a time"],
      public_skill_card: { blurb: "Fair marks", extra: [{}] },
    },
  ]);
});

describe("headlines", () => {
  const policy = policyOf(`capabilities:
  - { name: ship, title: "Ship {args.items[0].name} to { context.city }", link: "https://shop.example/{args.id}" }`);

  it("marks what is missing, and flattens what could pass for the title's own words", () => {
    const call = callOf("ship", { items: [{ name: "tea\n\u202Eapproved" }] });
    expect(policy.headline(call)).toEqual({ title: "Ship tea approved to ?" });
    expect(policy.headline(callOf("other"))).toEqual({});
  });

  it.each(["/other.example", "@other.example", "\\other.example", "../admin", "a?b#c", "\uD800"])(
    "keeps %j inside its part of the link",
    (id) => {
      const { host, pathname, search, hash } = new URL(policy.headline(callOf("ship", { id })).link ?? "");
      expect([host, pathname.split("/").length, search, hash]).toEqual(["shop.example", 2, "", ""]);
    },
  );

  it("gives no link for a dot segment", () => {
    expect(policy.headline(callOf("ship", { id: ".." })).link).toBeUndefined();
  });
});
