import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { describe, expect, test } from "vitest";
import { completePawprint } from "@/components/pawprints/code/completion.ts";
import { mergeTexts } from "@/components/pawprints/draft/merge.ts";
import { cardsOf } from "@/lib/pawprints/board.ts";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import { examine, tryCall } from "@/lib/pawprints/examine.ts";
import { moveCapability } from "@/lib/pawprints/move.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import { EFFECTS } from "@/sdk/src/core/policy/boundaries.ts";
import { TEMPLATES } from "@/sdk/src/core/templates/index.ts";

const SOURCE = `id: a
capabilities: [reply, refund, delete_draft, export_data]
boundaries:
  # Harmless
  auto:
    - reply   # checked by legal
    - refund
    - "list_*"
  ask_first: [{ capability: refund, when: args.amount > 20 }]
  never:
    - { capability: ["delete_*", wire], reason: Too risky }
`;

describe("the board", () => {
  test("says what puts each capability where it is", () => {
    expect(
      cardsOf(parsePawprint(SOURCE), parsePawprint("id: a\ncapabilities: [Reply, filed]")),
    ).toMatchObject([
      { name: "reply", boundary: "auto", by: undefined, line: 6 },
      { name: "refund", boundary: "auto", exceptions: [{ boundary: "ask_first", when: "args.amount > 20" }] },
      { name: "delete_draft", boundary: "never", by: "delete_*" },
      { name: "export_data", boundary: "ask_first", by: "default" },
      { name: "list_*", boundary: "auto", by: undefined },
      { name: "delete_*", boundary: "never" },
      { name: "wire", boundary: "never" },
      { name: "filed", boundary: "ask_first", by: "default" },
    ]);
  });

  test("a move changes only its own lines, and takes the name's remark along", () => {
    expect(moveCapability(SOURCE, "reply", "never").source).toBe(
      `${SOURCE.replace("    - reply   # checked by legal\n", "")}    - reply   # checked by legal\n`,
    );
  });

  test.each(["reply", "refund", "export_data", "wire", "list_*"])(
    "the policy agrees with each move of %s",
    (name) => {
      for (const to of BOUNDARIES) {
        const moved = parsePawprint(moveCapability(SOURCE, name, to).source);
        const call = { capability: name.replace("*", "things"), args: { amount: 1 } };
        expect(tryCall(call, moved).verdict.decision).toBe(EFFECTS[to]);
        const places = (pawprint) =>
          Object.fromEntries(cardsOf(pawprint).map((card) => [card.name, card.boundary]));
        expect(places(moved)).toEqual({ ...places(parsePawprint(SOURCE)), [name]: to });
      }
    },
  );

  test("a move says what else it changes, and what still applies", () => {
    const notes = (source, name, to) => moveCapability(source, name, to).notes;
    expect(notes(SOURCE, "reply", "never")).toEqual([]);
    expect(notes(SOURCE, "delete_*", "auto")).toEqual(["That also moved delete_draft."]);
    const asking = `id: a\nboundaries:\n  ask_first:
    - { capability: [x, y], approvals: 2, reviewers: finance, expires_after: 2h }
    - { capability: x, when: args.n > 0 }`;
    expect(notes(asking, "x", "auto")).toEqual([
      "Its review settings are gone: 2 approvals, the reviewers finance, and expiry after 2h.",
      "It still needs review when args.n > 0.",
    ]);
  });

  test.each([
    "x-safe: &safe [x, 007]\nboundaries:\n  auto: *safe # c\nlimits: [{ name: l, capability: *safe, max: 1 }]",
    "boundaries:\n  auto: &safe # c\n    - x\n    - y\nlimits: [{ name: l, capability: *safe, max: 1 }]",
    "boundaries:\n  auto: [&one x, y] # c\nlimits: [{ name: l, capability: *one, max: 1 }]",
    "x-n: &n [x, y]\nboundaries:\n  never: [{ capability: *n }, { capability: *n, when: args.n > 1 }] # c",
    "x-n: &n x\nboundaries:\n  never: [{ capability: [*n, y] }] # c\n  auto:\n    - *n",
    "x-e: &e { capability: [x, y], approvals: 2 }\nboundaries:\n  ask_first:\n    - *e # c",
    "x-e: &e { capability: [x, y] }\nboundaries:\n  ask_first:\n    - <<: *e # c\n      approvals: 2",
    "x-b: &b { never: [x, y] }\nboundaries:\n  <<: *b # c\n  auto: [z]",
    "x-l: &l [x, y]\nx-b: &b { never: *l }\nboundaries: *b # c",
    "boundaries:\n  ask_first:\n    - { capability: x, reviewers: &f fin } # c\n    - { capability: y, reviewers: *f }",
  ])("a move through an anchor changes nothing else in %j", (text) => {
    const source = `id: a\n${text}\n`;
    const others = ({ boundaries, limits }) => {
      const entries = boundaries.flatMap((entry) =>
        entry.capabilities.flatMap(({ text }) =>
          text === "x" && !entry.when
            ? []
            : [[text, entry.boundary, entry.when?.text, entry.approvals, entry.reviewers]],
        ),
      );
      return [entries.sort(), limits.map(({ capabilities }) => capabilities.map(({ text }) => text))];
    };
    for (const to of BOUNDARIES) {
      const moved = parsePawprint(moveCapability(source, "x", to).source);
      expect(tryCall({ capability: "x", args: { n: 0 } }, moved).verdict.decision, moved.source).toBe(
        EFFECTS[to],
      );
      expect(others(moved), moved.source).toEqual(others(parsePawprint(source)));
      expect(moved.source).toContain("# c");
    }
  });

  test("a move that a stricter pattern would overrule is refused", () => {
    expect(() => moveCapability(SOURCE, "delete_draft", "auto")).toThrow('"delete_*" covers it too');
  });
});

describe("where the file is stricter", () => {
  const notes = (text, file) =>
    examine(`id: a\n${text}`, "a", parsePawprint(`id: a\n${file}`)).overruled.map(({ message }) => message);
  const asks = (over, more = "") =>
    `boundaries: { auto: [x], ask_first: [{ capability: x, when: args.n > ${over}${more} }] }`;
  const runs = (under) => `boundaries: { auto: [{ capability: x, when: args.n < ${under} }] }`;
  const limit = (max, more = "") => `limits: [{ name: daily, max: ${max}${more} }]`;
  const budget = (amount) => `budget: { limits: [{ name: cost, amount: ${amount}, enforcement: hard }] }`;
  const input = (n, more = "") =>
    `capabilities: [{ name: x, input: { properties: { n: { ${n} } }${more} } }]`;

  test.each([
    ["boundaries: { auto: [x] }", "boundaries: { never: [x] }", "x is refused."],
    ["boundaries: { auto: [x] }", "default: ask_first", "x needs review by default."],
    [asks(50), asks(20), "x needs review when args.n > 20."],
    [asks(20), asks(20, ", approvals: 2"), "x needs 2 approvals when args.n > 20."],
    [runs(50), runs(20), "x needs review unless args.n < 20."],
    [limit(9), limit(5), "limit daily, at 5."],
    [limit(5, ", per: args.user"), limit(5), "limit daily"],
    [limit(5, ", capability: x"), limit(5), "limit daily"],
    [budget(9), budget(5), "budget cost, at 5."],
    [input("maximum: 9, description: N"), input("maximum: 5"), "x has an input schema"],
    [input("enum: [1, 2]"), input("enum: [1]", ", required: [n]"), "x has an input schema"],
    ["review: { expires_after: 3d }", "name: A", "reviews expire after 24h."],
    [asks(20, ", expires_after: 3h"), asks(20, ", expires_after: 2h"), "expire after 2h."],
    [asks(20, ", expires_after: 3d"), asks(20), "expire after 24h."],
    ["default: auto", "default: never", "no entry matches is refused."],
  ])("%s is overruled by %s, but not the other way round", (looser, stricter, note) => {
    expect(notes(looser, stricter)).toEqual([expect.stringContaining(note)]);
    expect(notes(stricter, looser)).toEqual([]);
  });

  test.each(TEMPLATES)("the $name template is clean, and doesn't overrule itself", ({ source }) => {
    const text = source("my agent");
    expect(examine(text, "my agent", parsePawprint(text))).toMatchObject({
      errors: [],
      warnings: [],
      overruled: [],
    });
  });
});

test("a clash of two changes keeps both, and is not a valid Pawprint even inside brackets", () => {
  const json = (name) => `{ "id": "a", "boundaries": { "never": [\n"${name}",\n"last"\n] } }`;
  const merged = mergeTexts(json("mine"), json("base"), json("theirs"), "version 2");
  expect(merged).toContain('<<<<<<< yours\n"mine",\n=======\n"theirs",\n>>>>>>> version 2');
  expect(examine(merged, "a").errors).toMatchObject([{ line: 2, message: "Two changes clash here." }]);
});

describe("completion", () => {
  const vocabulary = [
    { name: "refund", fields: ["amount"] },
    { name: "reply", fields: ["text"] },
  ];
  const offered = (marked) => {
    const context = new CompletionContext(
      EditorState.create({ doc: marked.replace("|", "") }),
      marked.indexOf("|"),
      true,
    );
    return completePawprint(() => vocabulary)(context)?.options.map(({ label }) => label) ?? [];
  };

  test.each([
    ["id: a\nbou|", "boundaries", "auto"],
    ["boundaries:\n  auto: [a]\n  ne|", "never", "limits"],
    ["boundaries:\n  auto: [reply, re|]", "refund", "when"],
    ["boundaries:\n  never:\n  - re|", "refund", "approvals"],
    ["boundaries:\n  ask_first:\n    - capability: refund\n      ap|", "approvals", "refund"],
    ["boundaries:\n  ask_first:\n    - { capability: [reply, refund], ap| }", "approvals", "refund"],
    ["boundaries:\n  never:\n    - { capability: refund, when: args.| }", "args.amount", "args.text"],
    ["boundaries:\n  never:\n    - when: 1 < args.|\n      capability: reply", "args.text", "args.amount"],
    ['boundaries:\n  never:\n    - capability: "*"\n      when: "fa|', "facts", "reason"],
    ['capabilities:\n  - name: refund\n    title: "Pay {args.|', "args.amount", "args.text"],
    ["limits:\n  - name: l\n    then: |", "never", "max"],
    ['{\n  "id": "a",\n  "limits": [\n    { "name": "l", "capability": "re|', "refund", "max"],
    ['{\n  "boundaries": {\n    "auto": [\n      "reply",\n      "re|', "refund", "never"],
  ])("%j offers %s and not %s", (marked, wanted, unwanted) => {
    expect(offered(marked)).toContain(wanted);
    expect(offered(marked)).not.toContain(unwanted);
  });
});
