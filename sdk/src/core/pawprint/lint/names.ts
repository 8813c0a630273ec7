import { isWildcard, matchesName, nameKey, patternParts } from "../../policy/names.ts";
import type { Rulebook } from "../../policy/rulebook.ts";
import { nameWords } from "../../text/words.ts";
import type { Written } from "../pawprint.ts";
import { didYouMean, nearest } from "../suggest.ts";
import { warning, type LintWarning } from "./warning.ts";

/** Names that were probably meant to be other names, and capabilities that no entry mentions. */
export function* lintNames(book: Rulebook): Generator<LintWarning> {
  const { capabilities, boundaries, limits } = book.pawprint;
  const declared = capabilities.map(({ name }) => name);
  const inBoundaries = boundaries.flatMap((entry) => entry.capabilities);
  const known = [...declared, ...inBoundaries.map(({ text }) => text).filter((text) => !isWildcard(text))];

  for (const name of inBoundaries) yield* lintName(book, name, declared);
  // With nothing declared, a misspelt exception to an `auto` entry would let every such call through.
  const allowed = boundaries.flatMap((entry) => (entry.boundary === "auto" ? entry.capabilities : []));
  const undeclared = allowed
    .map(({ text }) => text)
    .filter((text) => !isWildcard(text) && !book.declared(text));
  const allowedKeys = new Set(allowed.map(({ text }) => nameKey(text)));
  const patterns = allowed.filter(({ text }) => isWildcard(text));
  for (const name of boundaries.flatMap((entry) => (entry.when ? entry.capabilities : []))) {
    if (allowedKeys.has(nameKey(name.text)) || patterns.some(({ text }) => matchesName(text, name.text)))
      continue;
    yield* lintName(book, name, undeclared);
  }
  for (const name of limits.flatMap((limit) => limit.capabilities ?? [])) {
    if (!known.some((each) => nameKey(each) === nameKey(name.text))) yield* lintName(book, name, known);
  }

  // Someone who writes `default` out knows what it covers.
  if (book.pawprint.defaultLine !== undefined) return;
  for (const capability of capabilities) {
    if (book.coverage(capability.name).matches.length > 0) continue;
    const message = `No entry names "${capability.name}", so by default every call of it needs review.`;
    yield warning("no_boundary", capability, message, "List it under auto, ask_first or never.");
  }
}

function* lintName(book: Rulebook, name: Written, known: string[]): Generator<LintWarning> {
  const { text } = name;
  if (book.declared(text) && !isWildcard(text)) return;
  if (/^[^\s,]+(\s*,\s*[^\s,]+)+$/.test(text)) {
    const suggestion = "If these are several names, give each its own item.";
    yield warning("comma_in_name", name, `"${text}" is read as one name.`, suggestion);
  }
  const meant = isWildcard(text) ? nearestPattern(text, known) : nearestName(text, known);
  if (meant) yield warning("near_miss", name, `"${text}" matches no declared capability.`, didYouMean(meant));
}

function nearestName(name: string, known: string[]): string | undefined {
  const sorted = (each: string): string => nameWords(each).sort().join(" ");
  const words = sorted(name);
  return nearest(name, known) ?? known.find((each) => each.length === name.length && sorted(each) === words);
}

/** The pattern with one part respelt, if that makes it match a known name. */
function nearestPattern(pattern: string, known: string[]): string | undefined {
  if (known.some((name) => matchesName(pattern, name))) return undefined;
  const words = new Set(known.flatMap(nameWords));
  return patternParts(pattern)
    .filter(Boolean)
    .map((part) => pattern.toLowerCase().replace(part, nearest(part, words) ?? part))
    .find((respelt) => known.some((name) => matchesName(respelt, name)));
}
