import { isJsonObject, type Json, type JsonObject } from "../json.ts";
import { valueAt, type Path } from "./paths.ts";

/** Keywords that can add fields which `properties` doesn't list. */
const EXTENDING = ["$ref", "allOf", "anyOf", "oneOf", "if", "patternProperties", "additionalProperties"];

/** The schema of an argument, or the step that the schema lacks; neither when it doesn't say. */
export function schemaAt(
  input: JsonObject | undefined,
  [root, ...steps]: Path,
): { schema?: JsonObject; missing?: { step: string; known: string[] } } {
  let schema: Json | undefined = root === "args" ? input : undefined;
  for (const step of steps) {
    if (!isJsonObject(schema)) return {};
    const parent: JsonObject = schema;
    schema =
      typeof step === "number" ? parent.items : (valueAt(parent.properties, [step]) as Json | undefined);
    const known = isJsonObject(parent.properties) ? Object.keys(parent.properties) : [];
    if (schema === undefined && known.length > 0 && !EXTENDING.some((keyword) => parent[keyword])) {
      return { missing: { step: String(step), known } };
    }
  }
  return isJsonObject(schema) ? { schema } : {};
}
