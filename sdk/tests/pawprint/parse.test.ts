import { describe, expect, it } from "vitest";
import { stringify, parse as parseYaml } from "yaml";
import type { PawprintError } from "../../src/core/pawprint/errors.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { HOUR, pawprintOf, SUPPORT_WORKER } from "../policy/helpers.ts";

const PLACES = new Set(["source", "line", "column", "at", "defaultLine"]);
const meaningOf = (text: string) =>
  JSON.parse(JSON.stringify(parsePawprint(text), (key, value) => (PLACES.has(key) ? undefined : value)));
const entriesOf = (body: string) =>
  pawprintOf(body).boundaries.flatMap(({ boundary, capabilities }) =>
    capabilities.map(({ text }) => `${boundary} ${text}`),
  );

function errorOf(text: string): PawprintError {
  try {
    parsePawprint(text);
  } catch (error) {
    expect(error).toHaveProperty("name", "PawprintError");
    return error as PawprintError;
  }
  throw new Error("The Pawprint was accepted");
}

describe("dialects", () => {
  it("reads identity under metadata, and the other spellings", () => {
    const pawprint = parsePawprint(`
metadata: { id: clerk, name: Clerk, description: Files things }
role: Records
capabilities: [{ name: answer questions, description: From the handbook }]
boundaries: { allow: [answer questions], review: [send mail], block: ["give legal, or tax, advice"] }
budget:
  limits: [{ name: calls, amount: 10, unit: count, enforcement: hard }]
  warning_thresholds: [{ limit: calls, percent: 80 }]
protection: { level: protected, assets: [customer_data], handling: cautious }
skill:
  license: { type: MIT, attribution_required: yes }
  protection: { level: vault, watermark_outputs: no }
  private_rubric: { anything: [goes] }
`);
    expect(pawprint).toMatchObject({
      id: "clerk",
      name: "Clerk",
      description: "Files things",
      boundaries: [{ boundary: "auto" }, { boundary: "ask_first" }, { boundary: "never" }],
      budgets: [{ name: "calls", amount: 10, hard: true, warnAtPercent: [80] }],
      protection: { level: "protected", assets: ["customer_data"], handling: "cautious" },
      skill: { level: "vault" },
    });
  });

  it("merges both spellings of a boundary", () => {
    expect(entriesOf("boundaries: { never: [a], block: [b] }")).toEqual(["never a", "never b"]);
  });

  it("has safe defaults", () => {
    expect(pawprintOf("limits: [{ name: n, max: 1 }]")).toMatchObject({
      name: "agent",
      default: "ask_first",
      protection: { level: "standard", assets: [], handling: "auto" },
      limits: [{ then: "never", countFailed: true }],
    });
  });

  it("gives plain data", () => {
    const pawprint = parsePawprint(SUPPORT_WORKER);
    expect(JSON.parse(JSON.stringify(pawprint))).toEqual(pawprint);
    expect(pawprint.review).toEqual({
      expiresAfterMs: 24 * HOUR,
      escalate: { afterMs: HOUR / 4, to: "support-lead" },
    });
  });
});

describe("files as people save them", () => {
  const data = parseYaml(SUPPORT_WORKER);

  it.each([
    ["CRLF", SUPPORT_WORKER.replaceAll("\n", "\r\n")],
    ["CR", SUPPORT_WORKER.replaceAll("\n", "\r")],
    ["a byte-order mark", `\uFEFF${SUPPORT_WORKER}`],
    ["comments", SUPPORT_WORKER.replaceAll("\n", "  # GDPR\n")],
    ["document markers", `# header\n---\n${SUPPORT_WORKER}---\n# footer\n`],
    ["a YAML 1.1 directive", `%YAML 1.1\n---\n${SUPPORT_WORKER}`],
    ["folded block text", stringify(data, { defaultStringType: "BLOCK_FOLDED", defaultKeyType: "PLAIN" })],
    ["JSON with tabs", JSON.stringify({ $schema: "./pawprint.schema.json", ...data }, null, "\t")],
    ["JSON on one line", JSON.stringify(data)],
    ["a quoted number", SUPPORT_WORKER.replace("max: 500", 'max: "500"')],
  ])("reads %s the same", (_, text) => {
    expect(meaningOf(text)).toEqual(meaningOf(SUPPORT_WORKER));
  });

  it("reads empty lists, lone names and other scripts", () => {
    expect(
      entriesOf(
        "boundaries:\n  auto:\n  allow: []\n  review: 退款\n  never:\n    - löschen\n    -\n    - 007",
      ),
    ).toEqual(["ask_first 退款", "never löschen", "never 007"]);
  });

  it("reads a phrase that was wrapped", () => {
    expect(entriesOf("boundaries:\n  never:\n    - give advice on\n      legal matters")).toEqual([
      "never give advice on legal matters",
    ]);
  });

  it("resolves anchors and merge keys", () => {
    const { boundaries } = pawprintOf(`
x-big: &big { capability: &money [pay, refund], when: args.amount > 5, approvals: 2 }
boundaries:
  auto: *money
  ask_first: [{ approvals: 3, <<: *big }]`);
    expect(
      boundaries.map(({ capabilities, approvals, when }) => [capabilities.length, approvals, when?.text]),
    ).toEqual([
      [1, undefined, undefined],
      [1, undefined, undefined],
      [2, 3, "args.amount > 5"],
    ]);
  });

  it.each([
    ["90s", 90_000],
    ["1h30m", 1.5 * HOUR],
    ["3 days", 72 * HOUR],
    ["0.5h", HOUR / 2],
  ])("reads the duration %s", (text, ms) => {
    expect(pawprintOf(`review: { expires_after: ${text} }`).review.expiresAfterMs).toBe(ms);
  });
});

describe("errors", () => {
  const when = (condition: string) => `boundaries:\n  auto:\n    - capability: a\n      when: ${condition}`;
  const input = (schema: string) => `capabilities:\n  - name: a\n    input: ${schema}`;

  it.each([
    ["boundaries:\n  nevr: [a]", 2, 3, /Unknown key "nevr".*Did you mean "never"/],
    ["boundaries:\n\u00a0\u00a0never: [a]", 2, 1, /no-break or wide space/],
    ["boundaries:\n  askFirst: [a]", 2, 3, /Did you mean "ask_first"/],
    ["constructor: 1", 1, 1, /Unknown key "constructor"/],
    ["boundaries:\n  never: [a]\n  never: [b]", 3, 3, /repeated.*line 2/],
    ["boundaries:\n  never: a, b", 2, 10, /one item or several/],
    ["boundaries:\n  never:\n    - drop_table\n      delete_user", 3, 7, /several lines/],
    ["boundaries:\n  never: |\n    drop_table\n    delete_user", 2, 10, /several lines/],
    ["boundaries:\n  never: [*_user]", 2, 11, /put it in quotes/],
    ["boundaries:\n  never:\n    - *", 3, 7, /needs quotes/],
    ["boundaries:\n  never: ['???']", 2, 11, /no letters/],
    ["boundaries:\n\tnever: [a]", 2, 1, /Indent with spaces/],
    ["boundaries:\n  never: [{ capability: [] }]", 2, 25, /names nothing/],
    ["boundaries:\n  never: [{ when: 'true' }]", 2, 11, /no "capability"/],
    ["boundaries:\n  auto: [{ capability: a, approvals: 2 }]", 2, 27, /Unknown key "approvals"/],
    ["boundaries:\n  review: [{ capability: a, approvals: 0 }]", 2, 40, /1 or more/],
    ["boundaries:\n  review: [{ capability: a, reviewers: }]", 2, 40, /is empty/],
    [when(""), 4, 13, /is empty/],
    [when("! args.risky"), 4, 15, /leading "!".*quotes/],
    [when("!has(args.risky)"), 4, 29, /leading "!"/],
    [when("arg.amount > 1"), 4, 13, /Did you mean "args"/],
    [when("args.a > 1 && amount > 1"), 4, 27, /Write args.amount/],
    [when("args.a > 1 and args.b > 1"), 4, 24, /Write "&&"/],
    [when("args.a = 1"), 4, 20, /Compare with "=="/],
    [when('args.a.startswith("x")'), 4, 13, /Did you mean "startsWith"/],
    [when("1 + 1"), 4, 13, /must give true or false/],
    [when('args.a.matches("(?=x)")'), 4, 28, /RE2/],
    [when('"rm" in args.words'), 4, 18, /Put the whole value in quotes/],
    [when(`'"rm" in risk.comands'`), 4, 22, /risk.comands is not a field.*commands/],
    [when("risk.paths.exists(p, p.inside)"), 4, 34, /p.inside is not a field/],
    [input("{ type: object, requried: [a] }"), 3, 28, /Did you mean "required"/],
    [input("{ type: strng }"), 3, 12, /"strng".*Did you mean "string"/],
    [input("{ required: a }"), 3, 14, /must be/],
    [input("{ $async: true }"), 3, 14, /not supported/],
    [input("{ $ref: 'https://example.com/schema' }"), 3, 12, /can't resolve/],
    [input("{ properties: { a: { pattern: '(a)\\1' } } }"), 3, 12, /RE2/],
    ["capabilities: [get_user, getUser]", 1, 26, /same name as "get_user"/],
    ["capabilities: ['get_*']", 1, 16, /wildcard/],
    ["capabilities: [{ name: a, cost: -1 }]", 1, 33, /negative/],
    ["capabilities: [{ name: a, title: 'Pay {arg.x}' }]", 1, 39, /Did you mean "args"/],
    ["capabilities: [{ name: a, title: 'Pay {{args.x}}' }]", 1, 34, /single braces/],
    ["capabilities: [{ name: a, link: 'javascript:alert(1)' }]", 1, 33, /must start with http/],
    ["capabilities: [{ name: a, link: 'https://shop.example{args.path}' }]", 1, 33, /no field in it/],
    ["capabilities: [{ name: a, link: 'https:///{args.host}' }]", 1, 33, /no field in it/],
    ["limits:\n  - name: a\n    max: 1,000", 3, 10, /thousands/],
    ["limits: [{ name: a, max: .inf }]", 1, 26, /must be a number/],
    ["limits: [{ name: a, max: 1, window: 24 }]", 1, 37, /number and a unit/],
    ["limits: [{ name: a, max: 1, window: 1M }]", 1, 37, /number and a unit/],
    ["limits: [{ name: a, max: 1 }, { name: A, max: 2 }]", 1, 39, /same name/],
    ["budget: { warning_thresholds: [{ limit: calls, percent: 1 }] }", 1, 41, /no limit named/],
    ["boundaries:\n  never:\n    - drop table\n      - delete user", 3, 7, /several lines/],
    ["boundaries:\n  never: >\n    drop_table\n    delete_user", 2, 10, /several lines/],
    ["```yaml", 1, 1, /Markdown fence/],
    ["// a note", 1, 1, /starts with "#"/],
    ["name:\u00A0Clerk", 1, 1, /no-break/],
    ['name: "Clerk\\0"', 1, 7, /control character/],
    ["default: nver", 1, 10, /Did you mean "never"/],
    ["metadata: { id: other }", 1, 11, /Keep one/],
    ["name: a\n---\nname: b", 3, 1, /second document/],
    ["name: Caf\uFFFD", 1, 7, /UTF-8/],
    ["x-loop: &loop [*loop]", 1, 16, /no anchor/],
  ])("points at the fault in %j", (body, line, column, cause) => {
    const error = errorOf(`${body}\nid: agent\n`);
    expect(error.message).toMatch(cause);
    expect(error.problems[0]).toMatchObject({ line, column });
  });

  it.each([
    ["", /empty/],
    ["# nothing", /empty/],
    ["- a", /must be a map/],
    ["name: a", /no "id"/],
    ["i\0d\0:\0", /UTF-8/],
  ])("refuses %j", (text, cause) => {
    expect(errorOf(text).message).toMatch(cause);
  });

  it("reports all problems at once, in order", () => {
    const { problems } = errorOf("id: a\ndefault: maybe\nstyel: {}\nlimits: [{ name: a }]");
    expect(problems.map(({ line }) => line)).toEqual([2, 3, 4]);
  });

  it("refuses over 1 MB, counted in bytes", () => {
    expect(errorOf(`id: a\n# ${"退".repeat(400_000)}`).message).toContain("over 1 MB");
  });

  it("refuses an alias explosion", () => {
    const levels = Array.from(
      { length: 30 },
      (_, i) => `x-${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`).join()}]`,
    );
    expect(errorOf(["id: a", "x-0: &a0 lol", ...levels].join("\n")).message).toContain("Aliases expand");
  });

  it.each([200, 50_000])("refuses nesting %i deep", (depth) => {
    expect(errorOf(`id: a\nx-a: ${"[".repeat(depth)}${"]".repeat(depth)}`).message).toContain("nested");
  });
});
