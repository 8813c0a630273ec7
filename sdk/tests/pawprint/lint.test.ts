import { describe, expect, it } from "vitest";
import { lintPawprint } from "../../src/core/pawprint/lint.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { pawprintOf, SUPPORT_WORKER } from "../policy/helpers.ts";

const lint = (body: string) =>
  lintPawprint(pawprintOf(body)).map(
    ({ code, message, suggestion = "" }) => `${code}: ${message} ${suggestion}`,
  );

const PAY = `default: never
capabilities:
  - name: pay
    input:
      properties:
        amount: { type: integer }
        method: { enum: [card, cash] }
        payee: { properties: { iban: { type: string } } }
        extra: { type: object }
`;
const payWhen = (condition: string) =>
  `${PAY}boundaries: { never: [{ capability: pay, when: '${condition}' }] }`;
const rivals = (loose: string, strict: string) =>
  `boundaries: { auto: [{ capability: a, when: '${loose}' }], never: [{ capability: a, when: '${strict}' }] }`;

describe("lint", () => {
  it("says nothing of a sound Pawprint", () => {
    expect(lintPawprint(parsePawprint(SUPPORT_WORKER))).toEqual([]);
  });

  it("suggests the name that a boundary nearly has", () => {
    expect(
      lintPawprint(pawprintOf("capabilities: [issue_refund]\nboundaries:\n  ask_first: [issue_refnud]")),
    ).toMatchObject([
      { line: 1, code: "no_boundary" },
      { line: 3, column: 15, code: "near_miss", suggestion: 'Did you mean "issue_refund"?' },
    ]);
  });

  it.each([
    [
      "boundaries: { auto: issue_refund, ask_first: [{ capability: issue_refnud, when: args.amount > 20 }] }",
      /near_miss.*"issue_refund"/,
    ],
    [
      "default: auto\ncapabilities: [issue_refund]\nboundaries: { never: refund_issue }",
      /near_miss.*"issue_refund"/,
    ],
    [
      "default: auto\ncapabilities: [delete_user]\nboundaries: { never: 'delte_*' }",
      /near_miss.*"delete_\*"/,
    ],
    [
      "boundaries: { auto: send_mail }\nlimits: [{ name: n, max: 1, capability: send_mial }]",
      /near_miss.*"send_mail"/,
    ],
    ["boundaries:\n  never:\n    - drop_table, delete_user", /comma_in_name/],
    ["boundaries: { auto: deleteUser, never: 'delete_*' }", /never_applies.*never entry on line 1/],
    ["boundaries: { auto: 'delete_old_*', review: 'delete_*' }", /never_applies/],
    ["boundaries: { auto: a, review: '*' }", /never_applies.*use default: ask_first/],
    ["boundaries: { never: a }\nlimits: [{ name: n, max: 1, capability: a }]", /never_applies.*limit "n"/],
    [rivals("args.n > 500 && args.ok", "100 <= args.n"), /never_applies/],
    [rivals("args.n == 5", "args.n >= 5"), /never_applies/],
    [rivals("args.n > facts.n", "args.n>facts.n"), /never_applies/],
    [payWhen("args.amount > 50 && args.amount < 20"), /never_applies.*never true/],
    [payWhen('args.method == "card" && args.method == "cash"'), /never true/],
    [payWhen("false"), /never true/],
    [payWhen("args.amont > 5"), /unknown_field.*"amount"/],
    [payWhen('args.payee.ibn == "x"'), /unknown_field.*args.payee.ibn.*"iban"/],
    [payWhen('args.amount == "5"'), /type_mismatch/],
    [payWhen('args.method == "crad"'), /unknown_value.*"card"/],
    [payWhen('risk.level == "destructve"'), /unknown_value.*"destructive"/],
    [`${PAY}    title: Pay {args.total}`, /unknown_field.*args.total/],
    [`${PAY}limits: [{ name: n, max: 1, sum: args.total }]`, /unknown_field.*args.total/],
    [`${PAY}        to: { format: email }`, /no_effect.*"format"/],
    ["skill: { protection: { watermark_outputs: true } }", /no_effect.*watermark_outputs/],
    ["protection: { assets: [paid_api] }", /no_effect.*paid_api/],
    ["protection: { assets: [external_write] }", /no_effect.*only when/],
    ["budget: { limits: [{ name: n, amount: 1, enforcement: hadr }] }", /near_miss.*"hard"/],
    ["default: auto\ncapabilities: [{ name: purge_cache, read_only: true }]", /suspect_read_only/],
  ])("warns once about %j", (body, expected) => {
    expect(lint(body)).toEqual([expect.stringMatching(expected)]);
  });

  it.each([
    "capabilities: [reply]\nboundaries: { auto: reply, never: [provide legal advice, 'drop_*'] }",
    "boundaries: { auto: 'delete_*', never: delete_user }",
    "budget: { limits: [{ name: n, amount: 1, enforcement: warn }] }",
    rivals("args.n >= 100", "args.n > 100"),
    rivals("args.n > 5", "args.n > 100"),
    rivals("args.n != 5", "args.n > 1"),
    rivals("args.n > 500", "args.n > 100 && args.ok"),
    payWhen("args.amount >= 20 && args.amount <= 20"),
    payWhen("args.extra.anything > 1 || context.anything > 1"),
  ])("has nothing to say about %j", (body) => {
    expect(lint(body)).toEqual([]);
  });
});
