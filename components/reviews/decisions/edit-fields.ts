import { splitAtHidden, visibleJson } from "@/lib/platform/hidden-characters.ts";
import { canonicalJson, isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";

/** How a field is typed in. Only `text` is taken as it stands: the others are read as JSON. */
type Control = "text" | "number" | "choice" | "json";

export interface EditField {
  name: string;
  /** Undefined for a field that the schema has and the call doesn't. */
  value: Json | undefined;
  control: Control;
  choices: Json[];
  required: boolean;
  whole: boolean;
  minimum: number;
  maximum: number;
  description: string | undefined;
}

/** What was typed, with its control, since another reviewer's edit may change the field's type meanwhile. */
export interface Typed {
  control: Control;
  text: string;
}

function own(object: Json | undefined, name: string): Json | undefined {
  return isJsonObject(object) && Object.hasOwn(object, name) ? object[name] : undefined;
}

function controlOf(value: Json | undefined, types: Json[]): Control {
  const type = value === undefined ? types[0] : typeof value;
  if (type === "number" || type === "integer") return "number";
  // A text box would drop a CR and hide a NUL. As JSON they are exact, and in sight.
  const hasHidden = typeof value === "string" && splitAtHidden(value).length > 1;
  return type === "string" && !hasHidden ? "text" : "json";
}

function fieldOf(name: string, value: Json | undefined, schemas: JsonObject[]): EditField {
  const said = (keyword: string): Json[] =>
    schemas.map((schema) => own(own(schema.properties, name), keyword)).filter((each) => each !== undefined);
  const numbers = (keyword: string): number[] => said(keyword).filter((each) => typeof each === "number");
  const types = said("type").flat();
  const isBoolean = value === undefined ? types[0] === "boolean" : typeof value === "boolean";
  const [listed = isBoolean ? [true, false] : [], ...others] = said("enum").filter((each) =>
    Array.isArray(each),
  );
  const choices = listed.filter((choice) =>
    others.every((list) => list.map(canonicalJson).includes(canonicalJson(choice))),
  );
  return {
    name,
    value,
    control: choices.length > 0 ? "choice" : controlOf(value, types),
    choices,
    required: schemas.some(({ required }) => Array.isArray(required) && required.includes(name)),
    whole: types.includes("integer") && !types.includes("number"),
    minimum: Math.max(...numbers("minimum")),
    maximum: Math.min(...numbers("maximum")),
    description: said("description").find((each) => typeof each === "string"),
  };
}

/** The call's arguments, then those that its schemas would also take. The console checks what this doesn't. */
export function editFields(args: JsonObject, schemas: JsonObject[]): EditField[] {
  const declared = schemas.flatMap(({ properties }) =>
    isJsonObject(properties) ? Object.keys(properties) : [],
  );
  return [...new Set([...Object.keys(args), ...declared])].map((name) =>
    fieldOf(name, own(args, name), schemas),
  );
}

export function untouched({ control, value }: EditField): Typed {
  if (value === undefined) return { control, text: "" };
  return { control, text: control === "text" ? String(value) : visibleJson(value) };
}

export function rangeOf({ minimum, maximum }: EditField): string {
  const bounds = [minimum > -Infinity && `at least ${minimum}`, maximum < Infinity && `at most ${maximum}`];
  return bounds.filter(Boolean).join(" and ");
}

function parse(text: string): Json | undefined {
  try {
    // JSON would send 1e999 as null.
    return JSON.parse(text, (_, value: Json) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError();
      return value;
    }) as Json;
  } catch {
    return undefined;
  }
}

/** The new value, or what is wrong with it, or neither if nothing would change. */
export function readTyped(field: EditField, { control, text }: Typed): { value?: Json; fault?: string } {
  if (field.value === undefined && text === "") return {};
  const value = control === "text" ? text : parse(text);
  if (value !== undefined && field.value !== undefined && canonicalJson(value) === canonicalJson(field.value))
    return {};
  if (control === "number" && typeof value !== "number") return { fault: "Enter a number, such as 12.5." };
  if (value === undefined) return { fault: "This isn't valid JSON. Text goes in double quotes." };
  if (typeof value === "number") {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
      return { fault: "This number is too large to be kept exact." };
    if (field.whole && !Number.isInteger(value)) return { fault: "Enter a whole number." };
    if (value < field.minimum || value > field.maximum) return { fault: `It must be ${rangeOf(field)}.` };
  }
  return { value };
}
