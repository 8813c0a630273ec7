import { Rulebook } from "../policy/rulebook.ts";
import { byPosition, formatProblem } from "./errors.ts";
import { lintEntries } from "./lint/entries.ts";
import { lintFields } from "./lint/fields.ts";
import { lintNames, lintNearMisses } from "./lint/names.ts";
import { lintSettings } from "./lint/settings.ts";
import type { LintWarning } from "./lint/warning.ts";
import type { Pawprint } from "./pawprint.ts";

export type { LintWarning };

/** Finds what is legal but probably wrong, in the order of the text. */
export function lintPawprint(pawprint: Pawprint): LintWarning[] {
  const book = new Rulebook(pawprint, "file");
  const warnings = [lintNames, lintEntries, lintFields, lintSettings].flatMap((check) => [...check(book)]);
  // A misspelt field or value may have its warning already.
  const placeOf = ({ line, column }: LintWarning): string => `${line}:${column}`;
  const reported = new Set(warnings.filter(({ code }) => code.startsWith("unknown_")).map(placeOf));
  warnings.push(...[...lintNearMisses(book)].filter((each) => !reported.has(placeOf(each))));
  return [...new Map(warnings.map((each) => [formatProblem(each), each])).values()].sort(byPosition);
}
