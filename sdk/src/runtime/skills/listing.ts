import { isAbsolute, sep } from "node:path";
import type { SkillListing } from "../../core/protocol/catalog.ts";
import { snapshot } from "../../core/protocol/snapshot.ts";
import { isLibrarySchema } from "./input-check.ts";
import { isLoose, methodOf } from "./shapes.ts";
import type { Registered } from "./skill-registry.ts";
import type { Described } from "./skill.ts";

const SCHEMA_KEYS = ["input", "inputSchema", "input_schema", "parameters"];

export function describedOf(skill: unknown): Described {
  if (!isLoose(skill)) return {};
  return {
    description: typeof skill.description === "string" ? skill.description : undefined,
    input: SCHEMA_KEYS.map((key) => skill[key]).find((each) => isLoose(each) || isLibrarySchema(each)),
  };
}

export function listingOf({ name, skill, origin = "code" }: Registered): SkillListing {
  // The rest of a path tells of the machine, not of the skill.
  const source = isAbsolute(origin) ? origin.split(sep).slice(-2).join("/") : origin;
  return { name, description: skill.description, input_schema: jsonSchemaOf(skill.input), source };
}

/** A skill whose schema has no JSON form is listed without it. */
export function jsonSchemaOf(input: object | undefined): SkillListing["input_schema"] {
  if (!isLoose(input)) return undefined;
  try {
    return snapshot(methodOf(input, "toJSONSchema")?.({ io: "input" }) ?? input, "input");
  } catch {
    return undefined;
  }
}
