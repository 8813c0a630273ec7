import type { Boundary, BoundaryEntry, Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { replacesDefault } from "@/sdk/src/core/policy/boundaries.ts";
import { isWildcard, patternParts } from "@/sdk/src/core/policy/names.ts";
import type { NearMiss } from "@/sdk/src/core/policy/near-misses.ts";
import { Rulebook, type Match } from "@/sdk/src/core/policy/rulebook.ts";
import { BOUNDARIES, conditionOf, isStricter } from "./boundaries.ts";

/** A capability, or a pattern of them, under the boundary that applies when no condition holds. */
export interface Card {
  name: string;
  description?: string;
  boundary: Boundary;
  /** What puts it there, unless that is an entry of its own: a pattern, a near miss, or `default`. */
  by?: string;
  line?: number;
  /** The conditions under which something else applies. */
  exceptions: { boundary: Boundary; when: string; line: number }[];
}

/** What one Pawprint does with one capability. */
export interface Standing {
  /** When no condition holds. */
  boundary: Boundary;
  /** The entry that says so. Without one it is the default. */
  match?: Match;
  /** The misspelt rule that makes it ask, where it could otherwise run. */
  nearMiss?: NearMiss;
  /** The best that any call can get. */
  loosest: Boundary;
  /** The entries whose conditions change the outcome. */
  exceptions: BoundaryEntry[];
}

/** As a name, `list_*` would be `list`. A word that nothing spells out stands for all that it covers. */
export function callOf(name: string): string {
  return name.replaceAll("*", "_anyword_");
}

export function standingOf(book: Rulebook, name: string): Standing {
  const written = standingAsWritten(book, name);
  const [nearMiss] = written.loosest === "auto" ? book.nearMisses(callOf(name)) : [];
  if (!nearMiss) return written;
  const atLeastAsking = (boundary: Boundary): Boundary => (boundary === "auto" ? "ask_first" : boundary);
  const boundary = atLeastAsking(written.boundary);
  const exceptions = written.exceptions
    .map((entry) => ({ ...entry, boundary: atLeastAsking(entry.boundary) }))
    .filter((entry) => entry.boundary !== boundary);
  const cause = boundary === "never" ? { match: written.match } : { nearMiss };
  return { boundary, ...cause, loosest: "ask_first", exceptions };
}

function standingAsWritten(book: Rulebook, name: string): Standing {
  const { matches } = book.coverage(callOf(name));
  const fixed = matches.filter(({ entry }) => !entry.when);
  const isCovered = fixed.some((each) => replacesDefault(book, each));
  const strictest = BOUNDARIES.flatMap((boundary) =>
    fixed.filter(({ entry }) => entry.boundary === boundary),
  ).at(-1);
  const match = isCovered ? strictest : undefined;
  const boundary = match?.entry.boundary ?? book.pawprint.default;
  const floor = strictest?.entry.boundary ?? "auto";
  const loosens = (each: Match): boolean => !isCovered && replacesDefault(book, each);
  const exceptions = matches
    .filter(
      (each) =>
        each.entry.when &&
        (isStricter(each.entry.boundary, boundary) || (each.entry.boundary !== boundary && loosens(each))),
    )
    .map(({ entry }) => entry);
  const best =
    BOUNDARIES.find((each) => each === boundary || exceptions.some((entry) => entry.boundary === each)) ??
    boundary;
  return { boundary, match, loosest: isStricter(floor, best) ? floor : best, exceptions };
}

/** Every name and pattern that these Pawprints declare or bound, once each. */
export function namesIn(...pawprints: Pawprint[]): string[] {
  const names = pawprints.flatMap(({ capabilities, boundaries }) => [
    ...capabilities.map(({ name }) => name),
    ...boundaries.flatMap((entry) => entry.capabilities.map(({ text }) => text)),
  ]);
  const firsts = new Map(names.toReversed().map((name) => [keyOf(name), name]));
  return [...new Set(names)].filter((name) => firsts.get(keyOf(name)) === name);
}

/** The file's names are there too, since the text governs them whether or not it names them. */
export function cardsOf(pawprint: Pawprint, file?: Pawprint): Card[] {
  const book = new Rulebook(pawprint, "published");
  return namesIn(pawprint, file ?? pawprint).map((name) => {
    const { boundary, match, nearMiss, exceptions } = standingOf(book, name);
    const by = nearMiss ? `a likely typo in ${nearMiss.at.text}` : (match?.name.text ?? "default");
    return {
      name,
      description: isWildcard(name) ? undefined : book.declared(name)?.description,
      boundary,
      by: match && keyOf(by) === keyOf(name) ? undefined : by,
      line: nearMiss?.at.line ?? match?.entry.line ?? pawprint.defaultLine,
      exceptions: exceptions.map((entry) => ({
        boundary: entry.boundary,
        when: conditionOf(entry),
        line: entry.line,
      })),
    };
  });
}

export function keyOf(name: string): string {
  return patternParts(name).join("*");
}
