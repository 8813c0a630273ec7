import type { JsonObject } from "../core/json.ts";
import type { Fields } from "../runtime/skills/skill.ts";

/** The fields that a reviewer changed. The others should keep their own values, which JSON may only describe. */
export function editedFields(approved: JsonObject, asked: Fields): JsonObject {
  return Object.fromEntries(
    Object.entries(approved).filter(
      ([field, value]) => JSON.stringify(value) !== JSON.stringify(asked[field]),
    ),
  );
}
