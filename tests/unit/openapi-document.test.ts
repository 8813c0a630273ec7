import { expect, test } from "vitest";
import { readDocument } from "@/lib/skills/import/document.ts";
import { readOperation } from "@/lib/skills/import/operation.ts";

test.each([
  ["```yaml\nopenapi: 3.0.3\npaths: {}\n```\n", /Markdown fence/],
  ["openapi:\u00a03.0.3\npaths: {}\n", /no-break or wide space/],
  ['// Our API\n{ "openapi": "3.0.3" }\n', /A comment starts with "#"/],
  ["\uFEFF\r\n", /is empty/],
])("the error for %j names the cause", async (text, cause) => {
  await expect(readDocument(text)).rejects.toThrow(cause);
});

test.each([
  ['"true"', '"false"'],
  ["yes", "no"],
])("%s and %s are read as true and false", async (yes, no) => {
  const draftOf = async (on, off) => {
    const document = await readDocument(`openapi: 3.0.3
x-operation:
  parameters: [{ name: tags, in: query, required: ${on}, explode: ${off}, schema: { type: array } }]
  requestBody:
    content:
      application/json:
        schema: { properties: { note: { type: string, nullable: ${on}, readOnly: ${off} } } }`);
    const found = { name: "tag", method: "post", path: "/tags", shared: {}, own: document["x-operation"] };
    return readOperation(document, found, "https://api.example").draft;
  };
  const clean = await draftOf("true", "false");
  expect(clean.input_schema).toMatchObject({ required: ["tags"], properties: { note: {} } });
  expect(await draftOf(yes, no)).toEqual(clean);
});
