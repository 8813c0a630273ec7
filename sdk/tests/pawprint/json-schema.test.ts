import { readFileSync, writeFileSync } from "node:fs";
import { Ajv } from "ajv";
import { format } from "prettier";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { pawprintJsonSchema } from "../../src/core/pawprint/grammar.ts";
import { parsePawprint } from "../../src/core/pawprint/parse.ts";
import { SUPPORT_WORKER } from "../policy/helpers.ts";

const path = new URL("../../pawprint.schema.json", import.meta.url);

describe("pawprint.schema.json", () => {
  it("is what the parser's grammar gives (set UPDATE_SCHEMA=1 to write it again)", async () => {
    const schema = pawprintJsonSchema();
    if (process.env.UPDATE_SCHEMA) {
      writeFileSync(path, await format(JSON.stringify(schema), { parser: "json", printWidth: 110 }));
    }
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(schema);
  });

  const validate = new Ajv({ strictTypes: false }).compile(pawprintJsonSchema());

  it.each([
    SUPPORT_WORKER,
    "metadata: { id: a }\nboundaries: { block: lone, allow: }\nx-note: 1",
    "id: a\nskill: { raw_prompt: text, private_notes: [a], protection: { level: vault } }",
  ])("accepts what the parser accepts (%#)", (text) => {
    expect(parsePawprint(text).id).toBeTruthy();
    expect(validate(parse(text))).toBe(true);
  });

  it.each([
    "name: a",
    "id: a\nboundaries: { nevr: [a] }",
    "id: a\nboundaries: { auto: [{ capability: a, approvals: 2 }] }",
    "id: a\nlimits: [{ name: a }]",
    "id: a\ndefault: sometimes",
  ])("refuses %j, as the parser does", (text) => {
    expect(() => parsePawprint(text)).toThrow();
    expect(validate(parse(text))).toBe(false);
  });
});
