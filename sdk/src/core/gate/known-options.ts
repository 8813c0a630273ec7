import { suggestFrom } from "../pawprint/suggest.ts";

/** Left unread, a misspelt `idempotencyKey`, `constraints` or `audit` would silently drop a safeguard. */
export function refuseUnknownOptions(options: object, known: readonly string[]): void {
  for (const name in options) {
    if (known.includes(name) || (options as Record<string, unknown>)[name] === undefined) continue;
    throw new TypeError(`There is no option "${name}". ${suggestFrom(name, known)}`);
  }
}
