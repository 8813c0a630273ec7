import { isJsonObject, type Json, type JsonObject } from "../json.ts";

const SHAPE = /^((string|array|object)\(\d{1,7}\)|number|boolean|null)$/;

function shape(value: Json): string {
  if (value === null) return "null";
  // The console summarises what an SDK has summarised already.
  if (typeof value === "string") return SHAPE.test(value) ? value : `string(${value.length})`;
  if (Array.isArray(value)) return `array(${value.length})`;
  return isJsonObject(value) ? `object(${Object.keys(value).length})` : typeof value;
}

/** Shape without values: `{ note: "Hi", items: [7] }` gives `{ note: "string(2)", items: "array(1)" }`. */
export function summarise(value: Json): Json {
  if (!isJsonObject(value)) return shape(value);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, shape(field)]));
}

/** Whether an object looks like what `summarise` makes of one. */
export function isSummary(fields: JsonObject): boolean {
  const values = Object.values(fields);
  return values.length > 0 && values.every((value) => typeof value === "string" && SHAPE.test(value));
}
