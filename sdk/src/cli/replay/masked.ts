import type { JsonObject } from "../../core/json.ts";
import { PLACEHOLDER } from "../../core/shield/spans.ts";
import { isSummary } from "../../core/shield/summary.ts";

/** Pawly's placeholders, and those that other logs use. */
const MASK = new RegExp(`${PLACEHOLDER.source}|[[<*]redacted[\\]>*]|:"(redacted|\\*{3,})"`, "i");

/** Whether a log holds something else than the arguments that were really given. */
export function isMasked(args: JsonObject): boolean {
  return isSummary(args) || MASK.test(JSON.stringify(args));
}
