import { unescape } from "node:querystring";
import { refuse } from "@/lib/platform/errors.ts";
import { requireParsable } from "@/lib/platform/json-weight.ts";
import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { pastingHint } from "@/sdk/src/core/pawprint/errors.ts";
import { plainText } from "@/sdk/src/core/pawprint/tree.ts";
import { parseFlag } from "@/sdk/src/core/pawprint/values.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { yamlAsJson } from "./read-yaml.ts";

const MOST_HOPS = 32;

/** Why one operation can't become a skill. */
export function skip(reason: string): never {
  return refuse("invalid_skill", reason);
}

export function objectOf(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: Json | undefined): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;
}

/** Documents written by hand have `"true"` in quotes, and those for YAML 1.1 have `yes`. */
export function flagOf(value: Json | undefined): boolean | undefined {
  return typeof value === "string" ? parseFlag(value) : typeof value === "boolean" ? value : undefined;
}

export async function readDocument(source: string): Promise<JsonObject> {
  const document = objectOf(await parseText(plainText(source)));
  if (document.swagger) refuse("invalid_document", "This is Swagger 2.0. Convert it to OpenAPI 3 first.");
  // YAML reads an unquoted 3.0 as a number.
  if (!/^3(?:\.[01](?:\.|$)|$)/.test(String(typeof document.openapi === "object" ? "" : document.openapi)))
    refuse("invalid_document", 'This is not an OpenAPI 3.0 or 3.1 document: look at its "openapi" field.');
  return document;
}

async function parseText(text: string): Promise<Json> {
  if (text.includes("\0")) refuse("invalid_document", "The document is not UTF-8 text. Save it as UTF-8.");
  if (!text.trim()) refuse("invalid_document", "The document is empty.");
  const isJson = /^\s*\{/.test(text);
  try {
    const json = isJson ? text : await yamlAsJson(text);
    requireParsable(json, "It");
    return JSON.parse(json) as Json;
  } catch (error) {
    const cause = messageOf(error).replace(/:?\n[^]*|\.$/, "");
    const line = Number(/ at line (\d+)/.exec(cause)?.[1] ?? 0);
    const hint = pastingHint(text.split("\n", line).at(-1) ?? "") ?? "";
    const message = `The document can't be read as ${isJson ? "JSON" : "YAML"}: ${cause}. ${hint}`;
    return refuse("invalid_document", message.trim());
  }
}

/** What a `$ref` points to. Only places in the document itself are ever read. */
export function targetOf(document: JsonObject, reference: string): Json {
  if (!reference.startsWith("#/"))
    skip(`It refers to ${reference.slice(0, 200)}, and references outside the document are not followed.`);
  let target: Json | undefined = document;
  for (const step of reference.slice(2).split("/")) {
    const key = unescape(step).replaceAll("~1", "/").replaceAll("~0", "~");
    const within: object = typeof target === "object" && target !== null ? target : {};
    target = Object.hasOwn(within, key) ? (within as JsonObject)[key] : undefined;
  }
  return target ?? skip(`It refers to ${reference.slice(0, 200)}, which the document doesn't have.`);
}

/** An object, or the one at the end of its chain of `$ref`s. */
export function follow(document: JsonObject, value: Json | undefined): JsonObject {
  let found = objectOf(value);
  for (let hops = 0; typeof found.$ref === "string"; hops++) {
    if (hops === MOST_HOPS) skip("Its references go round in a circle.");
    found = objectOf(targetOf(document, found.$ref));
  }
  return found;
}
