import type { Ajv, ErrorObject, Options, ValidateFunction } from "ajv";
import type { MaskedSecret } from "../call.ts";
import type { JsonObject } from "../json.ts";
import { loadAjv } from "../on-demand/libraries.cjs";
import { orNothing } from "../or-nothing.ts";
import { ValueError } from "../pawprint/errors.ts";
import { didYouMean, nearest, suggestFrom } from "../pawprint/suggest.ts";
import { formatPath, startsWith, touchesSecret, type Path } from "./paths.ts";
import { compileSchemaPattern } from "./schema-pattern.ts";

/** What is wrong with the arguments, naming fields and never values; undefined when they fit. */
export type InputCheck = (args: JsonObject, secrets?: readonly MaskedSecret[]) => string | undefined;

export const MAX_FAULTS_SHOWN = 5;
const TYPES = ["object", "array", "string", "number", "integer", "boolean", "null"];
/** Keywords whose verdict on a value can turn on a masked part of it. */
const COMBINING = new Set(["anyOf", "oneOf", "not", "if", "contains", "uniqueItems", "enum", "const"]);

const OPTIONS: Options = {
  allErrors: true,
  ownProperties: true,
  // Compiling checks each keyword's value already, and the meta-schemas take longer than all the rest.
  meta: false,
  validateSchema: false,
  validateFormats: false,
  strictSchema: "log",
  strictTypes: false,
  strictTuples: false,
  // Ajv looks for matching properties with a backtracking RegExp.
  allowMatchingProperties: true,
  multipleOfPrecision: 6,
  code: { regExp: Object.assign((pattern: string) => compileSchemaPattern(pattern), { code: "re2js" }) },
};

/**
 * Throws a ValueError for a schema that is malformed or has a misspelt keyword. One from the application's `code`
 * was written for other readers too, so it may have their keywords, and patterns as JavaScript reads them.
 */
export function compileInputSchema(schema: JsonObject, origin: "pawprint" | "code" = "pawprint"): InputCheck {
  const validate = compile(schema, origin === "code");
  const schemaText = JSON.stringify(schema);
  return (args, secrets) => {
    if (validate(args)) return undefined;
    const errors = secrets ? withoutMasked(validate.errors ?? [], secrets) : (validate.errors ?? []);
    const faults = new Set(errors.slice(0, MAX_FAULTS_SHOWN).map((error) => describe(error, schemaText)));
    return faults.size > 0 ? [...faults].join("; ") : undefined;
  };
}

function compile(schema: JsonObject, isFromCode: boolean): ValidateFunction {
  // An asynchronous validator returns a promise, which would pass for true.
  if (schema.$async) throw new ValueError('"$async" is not supported.', "Remove it.", "$async");
  const warn = (warning: unknown): void => {
    const keyword = /unknown keyword: "(.*)"/.exec(String(warning))?.[1];
    if (keyword === undefined || keyword === "example" || keyword.startsWith("x-")) return;
    const known = nearest(keyword, Object.keys(ajv.RULES.keywords));
    if (isFromCode && !known && Object.keys(schema).some((key) => key in ajv.RULES.keywords)) return;
    const suggestion = known
      ? didYouMean(known)
      : 'Put fields under "properties"; start your own keys with "x-".';
    throw new ValueError(`Unknown JSON Schema keyword "${keyword}".`, suggestion, keyword);
  };
  // Many generators name no dialect, and write a tuple as draft 7 does.
  const hasOldTuple = isFromCode && !schema.$schema && JSON.stringify(schema).includes('"items":[');
  const Dialect = loadAjv()[hasOldTuple || /draft-0\d/.test(String(schema.$schema)) ? "Ajv" : "Ajv2020"];
  const ajv: Ajv = new Dialect({
    ...OPTIONS,
    code: isFromCode ? { regExp: Object.assign(nativePattern, { code: "RegExp" }) } : OPTIONS.code,
    logger: { warn, log: warn, error: warn },
  });
  try {
    return ajv.compile(schema);
  } catch (error) {
    if (error instanceof ValueError) throw error;
    const { message } = error as Error;
    const type = /^type must be JSONType.*?: (.*)/.exec(message)?.[1];
    if (type !== undefined)
      throw new ValueError(`Unknown JSON Schema type "${type}".`, suggestFrom(type, TYPES));
    const keyword = /^(\S+) value must be/.exec(message)?.[1];
    throw new ValueError(`The JSON Schema is not valid: ${message}.`, undefined, keyword);
  }
}

/** A pattern comes without its flags, and the `u` flag refuses escapes such as `\_`. */
function nativePattern(pattern: string): RegExp {
  return orNothing(() => new RegExp(pattern, "u")) ?? new RegExp(pattern);
}

/** Drops the errors that a placeholder may have caused. The real values are checked before masking. */
function withoutMasked(errors: ErrorObject[], secrets: readonly MaskedSecret[]): ErrorObject[] {
  const undecided = errors
    .filter((error) => COMBINING.has(error.keyword) && touchesSecret(pathOf(error), secrets))
    .map(pathOf);
  const ignored = [...secrets.map(({ path }) => path), ...undecided];
  return errors.filter((error) => !ignored.some((path) => startsWith(pathOf(error), path)));
}

function pathOf({ instancePath }: ErrorObject): Path {
  const steps = instancePath.split("/").slice(1);
  return [
    "args",
    ...steps.map((step) =>
      /^\d{1,6}$/.test(step) ? +step : step.replaceAll("~1", "/").replaceAll("~0", "~"),
    ),
  ];
}

function describe(error: ErrorObject, schemaText: string): string {
  const { missingProperty, additionalProperty, unevaluatedProperty, allowedValues } = error.params;
  const extra: string | undefined = additionalProperty ?? unevaluatedProperty;
  const child: string | undefined = missingProperty ?? extra;
  // The caller chooses keys too, and one may be a secret: show the schema's own, and plain words.
  const steps = [...pathOf(error), ...(child === undefined ? [] : [child])].map((step) =>
    typeof step === "number" ||
    /^[\p{L}_ -]{1,24}\d?$/u.test(step) ||
    schemaText.includes(JSON.stringify(step))
      ? step
      : "<key>",
  );
  const field = formatPath(steps);
  if (missingProperty !== undefined) return `${field} is required`;
  if (extra !== undefined) return `${field} is not an allowed field`;
  if (allowedValues) return `${field} must be one of ${JSON.stringify(allowedValues)}`;
  return `${field} ${error.message}`;
}
