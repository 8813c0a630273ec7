// A client may show its model only a result's `structuredContent`, and may check that against the tool's
// `outputSchema`. So a notice goes into the first, and the second makes room for it.
import { isJsonObject } from "../../core/json.ts";
import { fieldsOf, type Fields } from "./json-rpc.ts";
import type { Tool } from "./tool.ts";

const NOTICE = "pawly_notice";
const NOTICE_SCHEMA = {
  type: "string",
  description: "What Pawly, which guards this tool, says of this call.",
};

/** With no other keyword at its root, a schema takes one more field once its `properties` list it. */
const SIMPLE_KEYWORD =
  /^(?:\$schema|\$id|\$defs|definitions|title|description|type|properties|required|additionalProperties)$/;
/** A string with a placeholder in it may break these. */
const STRING_RULE = /"(?:pattern|format|minLength|maxLength)":/;

export function structuredWithNotice(content: unknown, notice: string): Fields {
  if (!isJsonObject(content)) return { [NOTICE]: notice, result: content };
  // The server may be another gateway.
  const { [NOTICE]: earlier, ...fields } = content;
  return { [NOTICE]: typeof earlier === "string" ? `${notice} ${earlier}` : notice, ...fields };
}

/** The tool as the client is told of it. */
export function withRoomForNotice(tool: Tool): Tool {
  const schema = tool.outputSchema;
  if (!isJsonObject(schema)) return tool;
  const isSimple =
    schema.type === "object" &&
    Object.keys(schema).every((keyword) => SIMPLE_KEYWORD.test(keyword)) &&
    !STRING_RULE.test(JSON.stringify(schema));
  if (isSimple) {
    const properties = { ...fieldsOf(schema.properties), [NOTICE]: NOTICE_SCHEMA };
    return { ...tool, outputSchema: { ...schema, properties } };
  }
  const { $schema, $id, ...own } = schema;
  const withNotice = { type: "object", properties: { [NOTICE]: NOTICE_SCHEMA }, required: [NOTICE] };
  const type = schema.type === "object" ? "object" : undefined;
  return { ...tool, outputSchema: { $schema, $id, type, anyOf: [moved(own, "#/anyOf/0"), withNotice] } };
}

/** A schema whose references to its own parts still hold at its new place. One with an `$id` is its own root. */
function moved(schema: unknown, place: string): unknown {
  if (Array.isArray(schema)) return schema.map((each) => moved(each, place));
  if (!isJsonObject(schema) || typeof schema.$id === "string") return schema;
  return Object.fromEntries(
    Object.entries(schema).map(([keyword, value]) => [
      keyword,
      keyword === "$ref" && typeof value === "string"
        ? value.replace(/^#(?=\/|$)/, place)
        : moved(value, place),
    ]),
  );
}
