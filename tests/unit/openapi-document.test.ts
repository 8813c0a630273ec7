import { expect, test } from "vitest";
import { readDocument } from "@/lib/skills/import/document.ts";

test.each([
  ["```yaml\nopenapi: 3.0.3\npaths: {}\n```\n", /Markdown fence/],
  ["openapi:\u00a03.0.3\npaths: {}\n", /no-break or wide space/],
  ['// Our API\n{ "openapi": "3.0.3" }\n', /A comment starts with "#"/],
  ["\uFEFF\r\n", /is empty/],
])("the error for %j names the cause", async (text, cause) => {
  await expect(readDocument(text)).rejects.toThrow(cause);
});
