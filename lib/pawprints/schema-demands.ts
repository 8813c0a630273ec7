import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";

const ANNOTATIONS = ["description", "title", "examples", "example", "default", "format", "$comment"];

/** Whether all that fits one JSON Schema surely fits the other. It says no where it can't tell. */
export function demandsAsMuch(schema: unknown, other: unknown): boolean {
  if (!isJsonObject(other)) return other === undefined || isSame(schema, other);
  const own = isJsonObject(schema) ? schema : {};
  return Object.keys(other).every((keyword) => ANNOTATIONS.includes(keyword) || keeps(own, other, keyword));
}

function keeps(own: JsonObject, other: JsonObject, keyword: string): boolean {
  const [ours, theirs] = [own[keyword], other[keyword]];
  if (keyword === "properties") {
    const [fields, others] = [fieldsOf(own), fieldsOf(other)];
    return Object.keys(others).every((name) => demandsAsMuch(fields[name], others[name]));
  }
  if (keyword === "additionalProperties") {
    const hasNoMore = isAmong(Object.keys(fieldsOf(own)), Object.keys(fieldsOf(other)));
    return theirs === true || (hasNoMore && demandsAsMuch(ours, theirs));
  }
  if (keyword === "items") return demandsAsMuch(ours, theirs);
  if (keyword === "required") return isAmong(theirs, ours ?? []);
  if (keyword === "enum") return isAmong(ours, theirs);
  if (typeof ours === "number" && typeof theirs === "number") {
    if (/^(exclusive)?max/i.test(keyword)) return ours <= theirs;
    if (/^(exclusive)?min/i.test(keyword)) return ours >= theirs;
  }
  return isSame(ours, theirs);
}

function fieldsOf({ properties }: JsonObject): JsonObject {
  return isJsonObject(properties) ? properties : {};
}

function isAmong(some: Json | undefined, all: Json | undefined): boolean {
  return (
    Array.isArray(some) && Array.isArray(all) && some.every((one) => all.some((each) => isSame(one, each)))
  );
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
