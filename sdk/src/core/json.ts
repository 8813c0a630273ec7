import { orNothing } from "./or-nothing.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for any other text. The parser's own error is dropped, since it quotes text that may hold a secret. */
export function parseJsonObject(text: string): JsonObject | undefined {
  const value = orNothing((): unknown => JSON.parse(text));
  return isJsonObject(value) ? value : undefined;
}

/** Assigns an own field, also under the name `__proto__`, where `=` would change the prototype instead. */
export function setField<T>(target: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__") {
    Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    target[key] = value;
  }
}

/** JSON with keys in the order of RFC 8785, so that equal values give equal text. */
export function canonicalJson(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value ?? null);
  let fields = "";
  for (const key of Object.keys(value).sort())
    fields += `${fields && ","}${JSON.stringify(key)}:${canonicalJson(value[key])}`;
  return `{${fields}}`;
}
