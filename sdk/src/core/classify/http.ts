import type { RiskLevel } from "./verbs.ts";

/** Undefined for what is no HTTP method, such as a way to pay. */
export function levelOfMethod(method: string): RiskLevel | undefined {
  const name = method.trim();
  if (/^(?:get|head|options)$/i.test(name)) return "safe";
  if (/^(?:post|put|patch|move|copy|mkcol|proppatch)$/i.test(name)) return "cautious";
  return /^(?:delete|purge)$/i.test(name) ? "destructive" : undefined;
}
