import type { Json } from "../json.ts";
import { orNothing } from "../or-nothing.ts";

const MAY_NEED_QUOTES = /NaN|Infinity|[^\d.]\d{16}/;
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|-?\d[\d.eE+-]*/g;
const BEYOND_JSON = /^-?(?:NaN|Infinity|\d+)$/;

/** Python writes `NaN`, `Infinity` and integers of any length, which become text here. Undefined if it is no JSON. */
export function parsePythonJson(text: string): Json | undefined {
  const quote = (token: string): string =>
    BEYOND_JSON.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  return orNothing(() => JSON.parse(MAY_NEED_QUOTES.test(text) ? text.replace(TOKENS, quote) : text) as Json);
}
