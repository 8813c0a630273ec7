import type { RiskLevel } from "../../core/classify/verbs.ts";
import type { JsonObject } from "../../core/json.ts";
import { loadAjv } from "../../core/on-demand/libraries.cjs";
import { fieldsOf, type Fields } from "./json-rpc.ts";

/** A tool, as its server lists it. */
export interface Tool extends Fields {
  name: string;
}

export function toolsIn(result: Fields | undefined): Tool[] {
  const tools: unknown[] = Array.isArray(result?.tools) ? result.tools : [];
  return tools.filter((tool): tool is Tool => typeof fieldsOf(tool).name === "string");
}

/** A server's word that a tool is harmless counts for nothing. */
export function leastRiskOf({ annotations }: Tool): RiskLevel | undefined {
  const { destructiveHint, readOnlyHint } = fieldsOf(annotations);
  if (destructiveHint === true) return "destructive";
  return readOnlyHint === false ? "cautious" : undefined;
}

/** Throws if the arguments don't fit. Unlike a Pawprint's schema, a server's may have any keyword or pattern. */
export function checkInput({ inputSchema }: Tool, args: JsonObject): void {
  const schema = { ...fieldsOf(inputSchema), $async: false };
  const Dialect = loadAjv()[/draft-0\d/.test(String(fieldsOf(inputSchema).$schema)) ? "Ajv" : "Ajv2020"];
  const ajv = new Dialect({ strict: false, validateSchema: false, validateFormats: false });
  if (!ajv.validate(schema, args)) throw new Error(ajv.errorsText(ajv.errors, { dataVar: "args" }));
}

/**
 * The field that one of the arguments spells in another letter case. Some servers would take `Path` for `path`,
 * which a rule on `args.path` never saw.
 */
export function misspeltField({ inputSchema }: Tool, args: Fields): string | undefined {
  const fields = fieldsOf(fieldsOf(inputSchema).properties);
  const folded = (name: string): string => name.toLowerCase().toUpperCase();
  const unknown = new Set(
    Object.keys(args).flatMap((key) => (Object.hasOwn(fields, key) ? [] : folded(key))),
  );
  return unknown.size > 0 ? Object.keys(fields).find((field) => unknown.has(folded(field))) : undefined;
}
