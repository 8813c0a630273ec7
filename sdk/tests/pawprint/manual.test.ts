import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { lintPawprint } from "../../src/core/pawprint/lint.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";

it("loads the manual's example with no warning", () => {
  const manual = readFileSync(new URL("../../../docs/pawprint.md", import.meta.url), "utf8");
  const example = /```yaml\n(.*?)```/s.exec(manual)?.[1] ?? "";
  expect(lintPawprint(parsePawprint(example))).toEqual([]);
});
