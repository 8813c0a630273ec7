import { describe, expect, test } from "vitest";
import { addEntry, removeName, setCondition } from "@/lib/pawprints/edit-source.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";

const LAYOUTS = {
  block: `id: a # c1
boundaries:
  auto: # c2
    # c3
    - one # c4
    - two

  ask_first:
    - capability: [three, four] # c5
      # c6
      when: args.n > 1 # c7
      approvals: 2
    - when: >
        args.n > 2
      capability:
        - five
        - six # c8
  never:
  -
    # c9 - x
    seven
  - { capability: eight, when: args.n > 3 }
# c10
default: never
`,
  flow: `id: a
boundaries:
  allow: [one, two] # c1
  review: [
      three, # c2
      { capability: [four, five], when: args.n > 1 } # c3
    ]
  block: [six,
    seven,]`,
  lone: `id: a
boundaries:
  auto: one # c1
  ask_first:
    capability: two # c2
    when: args.n > 1
  never: { capability: three }
`,
  blank: "id: a\nboundaries:\n  auto: # c1\n  review: ~\n  never: []\n",
  blankSection: "id: a\nboundaries: # c1\ndefault: auto\n",
  noSection: "---\nid: a # c1",
  lastLine: "id: a\nboundaries:\n  auto:\n    - one",
  oneLine: "{ id: a, boundaries: { auto: [one], never: } }",
  json: JSON.stringify(
    {
      id: "a",
      boundaries: { auto: ["one", "two"], never: [{ capability: ["three", "four"], when: "args.n > 1" }] },
    },
    undefined,
    2,
  ),
  tightJson: '{"id":"a"}',
};
const SAVED = {
  plain: (text) => text,
  "with CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
};
const WHEN = 'args.tag in ["a: b", "#c"]';

const entries = (source) => parsePawprint(source).boundaries;
const short = ({ boundary, capabilities, when, approvals }) =>
  [boundary, capabilities.map(({ text }) => text).join("+"), when?.text, approvals].join("|");
const comments = (source) => (source.match(/# c\d+/g) ?? []).sort();

describe.each(Object.keys(SAVED))("a file saved %s", (saved) => {
  test.each(Object.keys(LAYOUTS))("every edit of the %s layout changes only its entry", (layout) => {
    const source = SAVED[saved](LAYOUTS[layout]);
    const all = entries(source);
    const check = (changed, expected) => {
      expect(entries(changed).map(short).sort(), changed).toEqual(expected.map(short).sort());
      expect(comments(changed), changed).toEqual(comments(source));
      if (source.includes("\r")) expect(changed).toMatch(/^\uFEFF(?:[^\r\n]|\r\n)*$/);
      if (/json/i.test(layout)) JSON.parse(changed.replace("\uFEFF", ""));
    };
    const capabilities = [{ text: "*_new" }];
    const when = { text: WHEN };
    for (const boundary of ["auto", "ask_first", "never"] as const) {
      check(addEntry(source, boundary, "*_new"), [...all, { boundary, capabilities }]);
      check(addEntry(source, boundary, { capability: "*_new", when: WHEN }), [
        ...all,
        { boundary, capabilities, when },
      ]);
    }
    for (const entry of all) {
      const others = all.filter((each) => each !== entry);
      check(setCondition(source, entry, WHEN), [...others, { ...entry, when }]);
      for (const name of entry.capabilities) {
        const left = entry.capabilities.filter((each) => each !== name);
        check(
          removeName(source, entry, name),
          left.length ? [...others, { ...entry, capabilities: left }] : others,
        );
      }
    }
  });

  test.each(["block", "flow", "json", "lastLine"])(
    "adding and removing leaves the %s layout byte for byte",
    (layout) => {
      const source = SAVED[saved](LAYOUTS[layout]);
      for (const { boundary } of entries(source)) {
        const added = addEntry(source, boundary, "extra");
        const entry = entries(added).find(({ capabilities }) => capabilities[0].text === "extra");
        expect(removeName(added, entry, entry.capabilities[0])).toBe(source);
      }
    },
  );
});

test("a new list follows the file's dialect", () => {
  expect(addEntry("id: a\nboundaries:\n  allow: [one]\n", "never", "two")).toBe(
    "id: a\nboundaries:\n  allow: [one]\n  block:\n    - two\n",
  );
});

test("what an anchor shares is refused, and so is a bad condition", () => {
  const source = "id: a\nx-safe: &safe [one]\nboundaries:\n  auto: *safe\n  never: [two]\n";
  expect(() => addEntry(source, "auto", "three")).toThrow(/anchor/);
  expect(() => removeName(source, entries(source)[0], entries(source)[0].capabilities[0])).toThrow(/anchor/);
  expect(() => addEntry("id: a\nx-b: &b { never: [one] }\nboundaries: { <<: *b }", "never", "two")).toThrow(
    /anchor/,
  );
  expect(() => setCondition(source, entries(source)[1], "args.n >")).toThrow(/not valid/);
});
