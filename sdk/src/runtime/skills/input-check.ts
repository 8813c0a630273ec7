import type { Skill } from "../../core/gate/services.ts";
import type { JsonObject } from "../../core/json.ts";
import { ValueError } from "../../core/pawprint/errors.ts";
import { compileInputSchema, MAX_FAULTS_SHOWN } from "../../core/policy/input-schema.ts";
import { formatPath } from "../../core/policy/paths.ts";
import { MAX_NOTE_LENGTH } from "../../core/protocol/limits.ts";
import { snapshot } from "../../core/protocol/snapshot.ts";
import { messageOf } from "../../core/refusal.ts";
import { isLoose, methodOf, type Loose } from "./shapes.ts";

type Check = (args: JsonObject) => ReturnType<NonNullable<Skill["checkInput"]>>;

/** What Pawly uses of a Zod schema, or of one that follows https://standardschema.dev, as Valibot's and ArkType's do. */
type LibrarySchema =
  | { safeParseAsync(value: unknown): Promise<{ error?: Verdict }> }
  | { "~standard": { validate(value: unknown): Verdict | Promise<Verdict> } };

interface Verdict {
  issues?: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[];
}

/** By schema, since a server may register the same skills for each request. */
const checks = new WeakMap<object, Check>();

export function isLibrarySchema(value: unknown): value is LibrarySchema {
  return (
    (isLoose(value) || typeof value === "function") && ("~standard" in value || "safeParseAsync" in value)
  );
}

/** Checks arguments against a skill's own schema, which is compiled on first use. It never changes them. */
export function inputCheckOf(schema: object): Check {
  return async (args) => {
    try {
      const check = checks.get(schema) ?? compile(schema);
      checks.set(schema, check);
      return await check(args);
    } catch (error) {
      const advice = error instanceof ValueError && error.suggestion ? ` ${error.suggestion}` : "";
      return `The skill's input schema could not be applied: ${messageOf(error)}${advice}`;
    }
  };
}

function compile(schema: object): Check {
  if (isLibrarySchema(schema)) return async (args) => describe(await faultsOf(schema, copyOf(args)));
  // MCP's tools give a schema for each field.
  const fields = Object.entries(schema);
  if (fields.length > 0 && fields.every(([, field]) => isLibrarySchema(field))) {
    return async (args) => {
      const values = copyOf(args);
      const faults = fields.map(([name, field]) => faultsOf(field, values[name], name));
      return describe((await Promise.all(faults)).flat());
    };
  }
  // The AI SDK's `jsonSchema()` wraps one.
  const json = methodOf(schema as Loose, "toJSONSchema")?.({ io: "input" }) ?? (schema as Loose).jsonSchema;
  return compileInputSchema(snapshot(json ?? schema, "input"), "code");
}

/** A schema's own code could change what it is given. */
function copyOf(args: JsonObject): JsonObject {
  return snapshot(args, "args");
}

async function faultsOf(schema: LibrarySchema, value: unknown, ...at: string[]): Promise<string[]> {
  // Zod's standard `validate` runs an asynchronous check twice, and leaves the first one's rejection unhandled.
  const { issues = [] } =
    "safeParseAsync" in schema
      ? ((await schema.safeParseAsync(value)).error ?? {})
      : await schema["~standard"].validate(value);
  return [...issues].slice(0, MAX_FAULTS_SHOWN).map(({ message, path = [] }) => {
    const keys = [...path].map((step) => (typeof step === "object" ? step.key : step));
    const steps = keys.map((key) => (typeof key === "number" ? key : String(key)));
    return `${formatPath(["args", ...at, ...steps])}: ${message}`;
  });
}

function describe(faults: string[]): string | undefined {
  return faults.slice(0, MAX_FAULTS_SHOWN).join("; ").slice(0, MAX_NOTE_LENGTH) || undefined;
}
