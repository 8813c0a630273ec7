import { expect, it } from "vitest";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { uploadOf } from "../../src/runtime/uploaded-file.ts";
import { SUPPORT_WORKER } from "../policy/helpers.ts";

const REST = "boundaries:\n  never: [wipe]\n";

it.each([
  "skill:\n  raw_prompt: SECRET # kept\n",
  "skill:\n  core_prompt: |\n    SECRET\n\n    SECRET\n  developer_secret: 'SECRET'\n",
  "skill:\n  internal_rules:\n    - SECRET\n    - { rule: SECRET }\n  private_notes:\n",
  'skill: { raw_prompt: "SECRET\n  SECRET", public_usage_notes: [Be brief] }\n',
  "capabilities:\n  - name: grade\n    private_rubric: >-\n      SECRET\n    skill: { hidden_instructions: SECRET }\n",
  "x-prompt: &prompt SECRET\nskill: { raw_prompt: *prompt }\n",
  "x-base: &base { raw_prompt: SECRET }\nskill: { <<: *base }\n",
])("the private values of %j are not uploaded, and the rest keeps its lines", (part) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    const file = parsePawprint(`\uFEFFid: a\n${part}${REST}`.replaceAll("\n", lineEnd));
    const { source } = uploadOf(file);
    expect(source).not.toContain("SECRET");
    const texts = { source: "", uploadSource: "" };
    const sameLines = (pawprint) =>
      JSON.stringify({ ...pawprint, ...texts }, (key, value) => (key === "column" ? undefined : value));
    expect(sameLines(parsePawprint(source))).toBe(sameLines(file));
  }
});

it.each([
  SUPPORT_WORKER.replaceAll("\n", "\r\n"),
  "id: a\ncapabilities: [{ name: sign, input: { properties: { private_key: { type: string } } } }]",
  "id: a\nskill: { private_name: &name wipe }\nboundaries: { never: *name }",
])("what the rules need is uploaded as it is", (source) => {
  expect(uploadOf(parsePawprint(source)).source).toBe(source);
});
