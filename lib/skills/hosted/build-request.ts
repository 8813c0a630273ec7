import { LRUCache } from "lru-cache";
import { refuse } from "@/lib/platform/errors.ts";
import type { MaskedSecret } from "@/sdk/src/core/call.ts";
import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { compileInputSchema, type InputCheck } from "@/sdk/src/core/policy/input-schema.ts";
import type { HostedDefinition } from "./definition.ts";
import { fill, fillText, placeholdersIn, textOf, wrong, type Values } from "./template.ts";

/** Without its credential, so that it can be shown. */
export interface BuiltRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

const CONTENT_TYPES = { json: "application/json; charset=utf-8", form: "application/x-www-form-urlencoded" };

const inputChecks = new LRUCache<string, InputCheck>({
  max: 500,
  memoMethod: (schema) => compileInputSchema(JSON.parse(schema) as JsonObject),
});

/** Throws `invalid_arguments`, naming fields and never values. `secrets` are those masked in the arguments. */
export function buildRequest(
  definition: HostedDefinition,
  values: Values,
  secrets?: readonly MaskedSecret[],
): BuiltRequest {
  checkArguments(definition, values.args, secrets);
  const { method, url, query = {}, headers, encoding } = definition.request;
  const body = fill(definition.request.body, values);
  // Where an argument is the whole form, its caller chooses the outer keys too.
  if (encoding === "form" && typeof definition.request.body === "string" && isJsonObject(body))
    Object.keys(body).forEach(plainKey);
  const search = formOf(fill(query, values));
  return {
    method,
    url: addressOf(url, values) + (search && `?${search}`),
    headers: {
      accept: "application/json",
      "idempotency-key": values.actionId,
      ...(body !== undefined && { "content-type": CONTENT_TYPES[encoding] }),
      ...headersOf(headers ?? {}, values),
    },
    body: body === undefined ? undefined : encoding === "form" ? formOf(body) : JSON.stringify(body),
  };
}

function checkArguments(
  { input_schema, request }: HostedDefinition,
  args: JsonObject,
  secrets: readonly MaskedSecret[] | undefined,
): void {
  const fault = input_schema && inputChecks.memo(JSON.stringify(input_schema))(args, secrets);
  if (fault) refuse("invalid_arguments", `The arguments don't fit the skill's schema: ${fault}.`);
  // A policy or a reviewer would go by an argument, such as `dry_run`, that the service never gets.
  const sent = new Set(placeholdersIn(request).map(({ path }) => path));
  if (sent.has("args") || Object.keys(args).every((name) => sent.has(`args.${name}`))) return;
  const taken = [...sent].filter((path) => path !== "action_id").join(", ");
  refuse("invalid_arguments", `This skill takes ${taken ? `only ${taken}` : "no arguments"}.`);
}

function addressOf(template: string, values: Values): string {
  const address = fillText(template, values, (text, path) => {
    // Encoding is not enough: dots stay as they are, and some servers decode `%2F` before they route.
    if (text.split(/[/\\;]/).some((step) => step === "." || step === "..") || text === "")
      wrong(path, 'goes into a path, so it must not be empty or hold "." or ".." as a step');
    return encodeURIComponent(text);
  });
  return /\/(?:\.|%2e){1,2}(?:\/|$)/i.test(address) ? wrong("args", "would lead to another path") : address;
}

function headersOf(templates: Record<string, string>, values: Values): Record<string, string> {
  const headers = Object.entries(fill(templates, values) as JsonObject).map(([name, value]) => {
    const subject = `The value for the header ${name}`;
    const text = textOf(value, subject);
    return [name.toLowerCase(), /^[ -~]*$/.test(text) ? text : wrong(subject, "must be one line of ASCII")];
  });
  return Object.fromEntries(headers);
}

/** A list repeats its key, and an object's fields go in brackets: `metadata[order]=7`. */
function formOf(fields: Json | undefined): string {
  if (!isJsonObject(fields)) wrong("A form's body", "must be an object of named fields");
  const pairs = (key: string, value: Json): string[] => {
    if (Array.isArray(value))
      return value.flatMap((item, index) => pairs(typeof item === "object" ? `${key}[${index}]` : key, item));
    if (!isJsonObject(value)) return [[key, value ?? ""].map(encodeField).join("=")];
    return Object.entries(value).flatMap(([name, field]) => pairs(`${key}[${plainKey(name)}]`, field));
  };
  return Object.entries(fields)
    .flatMap(([key, value]) => pairs(key, value))
    .join("&");
}

function plainKey(name: string): string {
  return /^$|[[\]]/.test(name) ? wrong("A key in a form", "must not be empty or hold a bracket") : name;
}

function encodeField(part: Json): string {
  return encodeURIComponent(textOf(part, "A form's field"));
}
