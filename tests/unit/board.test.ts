import { CompletionContext } from "@codemirror/autocomplete";
import { EditorState } from "@codemirror/state";
import { describe, expect, test } from "vitest";
import { completePawprint } from "@/components/pawprints/code/completion.ts";
import { mergeTexts } from "@/components/pawprints/draft/merge.ts";
import { cardsOf, moveCapability } from "@/lib/pawprints/board.ts";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import { examine, tryCall } from "@/lib/pawprints/examine.ts";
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
    expect(moveCapability(SOURCE, "reply", "never")).toBe(
      `${SOURCE.replace("    - reply   # checked by legal\n", "")}    - reply   # checked by legal\n`,
    );
  });

  test.each(["reply", "refund", "export_data", "wire", "list_*"])(
    "the policy agrees with each move of %s",
    (name) => {
      for (const to of BOUNDARIES) {
        const moved = parsePawprint(moveCapability(SOURCE, name, to));
        const call = { capability: name.replace("*", "things"), args: { amount: 1 } };
        expect(tryCall(call, moved).verdict.decision).toBe(EFFECTS[to]);
        const places = (pawprint) =>
          Object.fromEntries(cardsOf(pawprint).map((card) => [card.name, card.boundary]));
        expect(places(moved)).toEqual({ ...places(parsePawprint(SOURCE)), [name]: to });
      }
    },
  );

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
  const limit = (max) => `limits: [{ name: daily, max: ${max} }]`;

  test.each([
    ["boundaries: { auto: [x] }", "boundaries: { never: [x] }", "x is refused."],
    ["boundaries: { auto: [x] }", "default: ask_first", "x needs review by default."],
    [asks(50), asks(20), "x needs review when args.n > 20."],
    [asks(20), asks(20, ", approvals: 2"), "x needs 2 approvals when args.n > 20."],
    [runs(50), runs(20), "x needs review unless args.n < 20."],
    [limit(9), limit(5), "limit daily, at 5."],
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
