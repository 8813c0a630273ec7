import { isWildcard, matchesName, patternParts } from "../../policy/names.ts";
import { isDeclared } from "../../policy/near-misses.ts";
import { resemblanceTo } from "../../policy/resemblance.ts";
import type { Rulebook } from "../../policy/rulebook.ts";
import { nameWords } from "../../text/words.ts";
import type { Boundary } from "../pawprint.ts";
import { didYouMean, nearest } from "../suggest.ts";
import { warning, type LintWarning } from "./warning.ts";

/** Names that were probably meant to be other names, and capabilities that no entry mentions. */
export function* lintNames(book: Rulebook): Generator<LintWarning> {
  const { capabilities, boundaries, limits } = book.pawprint;
  const declared = capabilities.map(({ name }) => name);

  for (const rule of [...boundaries, ...limits]) {
    for (const name of (rule.capabilities ?? []).filter(({ text }) => !isDeclared(book, text))) {
      const { text } = name;
      if (/^[^\s,]+(\s*,\s*[^\s,]+)+$/.test(text)) {
        const suggestion = "If these are several names, give each its own item.";
        yield warning("comma_in_name", name, `"${text}" is read as one name.`, suggestion);
      }
      const meant = "boundary" in rule && rule.boundary === "auto" && declared.find(resemblanceTo(text));
      if (!meant) continue;
      const message = `"${text}" matches no declared capability.`;
      yield warning("near_miss", name, message, didYouMean(respell(text, meant) ?? meant));
    }
  }

  // Someone who writes `default` out knows what it covers.
  if (book.pawprint.defaultLine !== undefined) return;
  for (const capability of capabilities) {
    if (book.coverage(capability.name).matches.length > 0) continue;
    const message = `No entry names "${capability.name}", so by default every call of it needs review.`;
    yield warning("no_boundary", capability, message, "List it under auto, ask_first or never.");
  }
}

/** The misspelt rules for which the evaluator sends calls to review, as far as the Pawprint names what is called. */
export function* lintNearMisses(book: Rulebook): Generator<LintWarning> {
  const { capabilities, boundaries } = book.pawprint;
  const namesUnder = (boundary: Boundary): string[] =>
    boundaries
      .flatMap((entry) => (entry.boundary === boundary ? entry.capabilities : []))
      .flatMap(({ text }) => (isWildcard(text) ? [] : text));
  const trusted = new Set([...capabilities.map(({ name }) => name), ...namesUnder("auto")]);
  for (const name of new Set([...trusted, ...namesUnder("ask_first")])) {
    for (const { at, rule, message, fix, meant } of book.nearMisses(name)) {
      // Between two ask_first entries, either name may be the misspelt one.
      if (rule === "ask_first" && !trusted.has(name)) continue;
      const respelt = meant && respell(at.text, meant);
      const consequence = `${message} So every call of "${name}" needs review.`;
      yield respelt
        ? warning("near_miss", at, `${consequence} ${fix}`, didYouMean(respelt))
        : warning("near_miss", at, consequence, fix);
    }
  }
}

/** The name itself, or a pattern with one part changed so that it matches the name. */
function respell(written: string, name: string): string | undefined {
  if (!isWildcard(written)) return name;
  return patternParts(written)
    .filter(Boolean)
    .map((part) => written.toLowerCase().replace(part, nearest(part, nameWords(name)) ?? part))
    .find((respelt) => matchesName(respelt, name));
}
