import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Auth } from "../hosted/definition.ts";
import { follow, listOf, objectOf, skip, stringOf } from "./document.ts";

function authOfScheme({ type, scheme, name, in: place }: JsonObject): Auth | undefined {
  const kind = stringOf(scheme)?.toLowerCase();
  if (type === "http") return kind === "bearer" || kind === "basic" ? { type: kind } : undefined;
  if (type === "oauth2" || type === "openIdConnect") return { type: "bearer" };
  if (type !== "apiKey" || typeof name !== "string") return undefined;
  return place === "header" || place === "query" ? { type: place, name } : undefined;
}

/** The first of the operation's ways to sign in that one credential can serve. */
export function authOf(document: JsonObject, operation: JsonObject, notes: Set<string>): Auth {
  const ways = listOf(operation.security ?? document.security).map((way) => Object.keys(objectOf(way)));
  for (const [name = ""] of ways.filter(({ length }) => length === 1)) {
    const scheme = follow(document, objectOf(objectOf(document.components).securitySchemes)[name]);
    const auth = authOfScheme(scheme);
    if (auth && scheme.type !== "http" && scheme.type !== "apiKey")
      notes.add("It takes an OAuth access token, which Pawly doesn't renew.");
    if (auth) return auth;
  }
  if (ways.length === 0 || ways.some(({ length }) => length === 0)) return { type: "none" };
  return skip("It needs several credentials, or another kind than a token, an API key or a password.");
}
