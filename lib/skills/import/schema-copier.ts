import { canonicalJson, isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { compilePattern } from "@/sdk/src/core/policy/pattern.ts";
import { MAX_DEFINITION_LENGTH } from "../definition.ts";
import { flagOf, follow, listOf, objectOf, skip, targetOf } from "./document.ts";

export const TOO_LARGE = "Its schema is too large or too deep once its references are filled in.";

const MOST_SCHEMAS = 2_000;
const MOST_LEVELS = 24;

const PLAIN_KEYWORDS =
  `type description enum const format pattern minLength maxLength minimum maximum multipleOf
  exclusiveMinimum exclusiveMaximum minItems maxItems uniqueItems minProperties maxProperties`.split(/\s+/);

/** Turns one operation's schemas into plain JSON Schema with no references, within a budget. */
export class SchemaCopier {
  readonly #document: JsonObject;
  readonly #notes: Set<string>;
  readonly #depth: number;
  #schemas = 0;
  #characters = 0;

  /** `depth` is how many levels of fields it keeps. */
  constructor(document: JsonObject, notes: Set<string>, depth: number) {
    this.#depth = depth;
    this.#document = document;
    this.#notes = notes;
  }

  /** `within` has the references that led here, and `depth` counts the fields on the way. */
  copy(given: Json | undefined, within: readonly string[] = [], level = 0, depth = 0): JsonObject {
    if (++this.#schemas > MOST_SCHEMAS || this.#characters > MAX_DEFINITION_LENGTH || level > MOST_LEVELS)
      skip(TOO_LARGE);
    const { $ref, nullable, ...schema } = objectOf(given);
    if (flagOf(nullable) === true)
      return orNull(this.copy({ ...objectOf(given), nullable: false }, within, level, depth));
    const inner = (part: Json | undefined): JsonObject => this.copy(part, within, level + 1, depth);
    if (typeof $ref === "string") {
      if (within.includes($ref)) {
        this.#notes.add(`${$ref.split("/").at(-1)} contains itself. Where it does, any value is taken.`);
        return {};
      }
      return merged([
        this.copy(targetOf(this.#document, $ref), [...within, $ref], level + 1, depth),
        inner(schema),
      ]);
    }

    const copy = plainPartOf(schema);
    if (typeof copy.pattern === "string" && !isUsable(copy.pattern)) {
      this.#notes.add(
        "A pattern that RE2 can't match, as one with a lookahead, is left for the service to check.",
      );
      delete copy.pattern;
    }
    this.#characters += JSON.stringify(copy).length;
    // The opposite of a looser copy would be stricter than the original.
    if (schema.not) this.#notes.add('A "not" is left for the service to check.');
    if (depth >= this.#depth && (schema.properties || schema.additionalProperties)) {
      this.#notes.add(
        "Its schema is too large to keep whole, so inner fields are left for the service to check.",
      );
      return copy;
    }
    for (const key of ["items", "additionalProperties"]) {
      const part = schema[key];
      if (isJsonObject(part) || part === false) copy[key] = part && inner(part);
    }
    // Copies are looser than their originals, so a value may fit more than one.
    const choices = schema.oneOf ?? schema.anyOf;
    if (Array.isArray(choices)) copy.anyOf = choices.map(inner);
    if (Array.isArray(schema.prefixItems)) copy.prefixItems = schema.prefixItems.map(inner);
    const properties = Object.entries(objectOf(schema.properties));
    const readOnly = new Set(
      properties.flatMap(([name, part]) => (flagOf(follow(this.#document, part).readOnly) ? name : [])),
    );
    const writable = properties.filter(([name]) => !readOnly.has(name));
    if (writable.length > 0)
      copy.properties = Object.fromEntries(
        writable.map(([name, part]) => [name, this.copy(part, within, level + 1, depth + 1)]),
      );
    const required = listOf(schema.required).filter(
      (name) => typeof name === "string" && !readOnly.has(name),
    );
    if (required.length > 0) copy.required = required;
    return merged([...listOf(schema.allOf).map(inner), copy]);
  }
}

function isUsable(pattern: string): boolean {
  try {
    return Boolean(compilePattern(pattern));
  } catch {
    return false;
  }
}

/** OpenAPI 3.0's `nullable`, as services mean it: also beside a reference, a choice or a list of values. */
function orNull(schema: JsonObject): JsonObject {
  if (schema.allOf || schema.anyOf) return { anyOf: [schema, { type: "null" }] };
  const widened = (key: string, more: Json): JsonObject =>
    schema[key] === undefined ? {} : { [key]: [...new Set([schema[key], more].flat())] };
  return { ...schema, ...widened("type", "null"), ...widened("enum", null) };
}

/** With OpenAPI 3.0's spelling of exclusive bounds put into JSON Schema's. */
function plainPartOf(schema: JsonObject): JsonObject {
  const copy = Object.fromEntries(Object.entries(schema).filter(([key]) => PLAIN_KEYWORDS.includes(key)));
  for (const [exclusive, bound] of Object.entries({
    exclusiveMinimum: "minimum",
    exclusiveMaximum: "maximum",
  })) {
    if (typeof copy[exclusive] !== "boolean") continue;
    if (copy[exclusive] && copy[bound] !== undefined) copy[exclusive] = copy[bound];
    else delete copy[exclusive];
  }
  return copy;
}

/** One schema where the parts don't disagree, so that a body's fields can become arguments of their own. */
function merged(parts: JsonObject[]): JsonObject {
  const [whole, properties] = [new Map<string, Json>(), new Map<string, Json>()];
  const required = new Set(parts.flatMap((part) => listOf(part.required)));
  for (const { properties: fields, ...part } of parts) {
    delete part.required;
    for (const [key, value] of Object.entries(part)) {
      const differs = whole.has(key) && canonicalJson(whole.get(key)) !== canonicalJson(value);
      if (differs && key !== "description") return { allOf: parts };
      whole.set(key, value);
    }
    for (const [name, field] of Object.entries(objectOf(fields)))
      properties.set(
        name,
        properties.has(name) ? merged([properties.get(name), field].map(objectOf)) : field,
      );
  }
  return {
    ...Object.fromEntries(whole),
    ...(properties.size > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.size > 0 && { required: [...required] }),
  };
}
