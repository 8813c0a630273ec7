import type { ASTNode } from "@marcbachmann/cel-js";
import { isBare, patternParts } from "../../policy/names.ts";
import type { Rulebook } from "../../policy/rulebook.ts";
import type { Boundary, BoundaryEntry, Written } from "../pawprint.ts";
import { astOf, conjunctsOf, implies, isImpossible } from "./comparisons.ts";
import { warning, type LintWarning } from "./warning.ts";

const STRICTNESS: Record<Boundary, number> = { auto: 0, ask_first: 1, never: 2 };
/** Comparing every pair of one capability's entries takes quadratic time. */
const MAX_RIVALS = 100;

/** Entries and limits that can never decide a call. */
export function* lintEntries(book: Rulebook): Generator<LintWarning> {
  const { boundaries, limits } = book.pawprint;
  const conditions = new Map(
    boundaries.map((entry) => [entry, entry.when ? conjunctsOf(astOf(entry.when)) : []]),
  );
  const overruling = (name: Written, boundary: Boundary, condition: ASTNode[]): BoundaryEntry | undefined =>
    book
      // Only a pattern that is at least as wide matches a made-up word in place of each star.
      .coverage(name.text.replaceAll("*", " whatsoever "))
      .matches.map(({ entry }) => entry)
      .filter((entry) => STRICTNESS[entry.boundary] > STRICTNESS[boundary])
      .slice(0, MAX_RIVALS)
      .find((entry) => implies(condition, conditions.get(entry) ?? []));

  for (const [entry, condition] of conditions) {
    if (entry.when && isImpossible(condition)) {
      yield warning("never_applies", entry.when, "This condition is never true.", "Check its comparisons.");
      continue;
    }
    for (const name of entry.boundary === "never" ? [] : entry.capabilities) {
      const stricter = overruling(name, entry.boundary, condition);
      if (!stricter) continue;
      const message = `This ${entry.boundary} entry never decides "${name.text}": the ${stricter.boundary} entry on line ${stricter.line} matches the same calls, and the strictest wins.`;
      const isCatchAll =
        stricter.capabilities.some(({ text }) => isBare(patternParts(text))) && !stricter.when;
      const suggestion = isCatchAll
        ? `For what no entry matches, use default: ${stricter.boundary}.`
        : "Narrow the stricter entry with a condition, or remove this one.";
      yield warning("never_applies", name, message, suggestion);
    }
  }

  for (const limit of limits) {
    if (!limit.capabilities?.every((name) => overruling(name, "ask_first", []))) continue;
    const message = `The limit "${limit.name}" covers only capabilities that never run.`;
    yield warning("never_applies", limit, message, "Remove it, or check its capability.");
  }
}
