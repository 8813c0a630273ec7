import type { ProjectScope } from "@/lib/access/scope.ts";
import { rulesInForce } from "@/lib/pawprints/agents.ts";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import { replacesDefault } from "@/sdk/src/core/policy/boundaries.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";
import { isBare } from "@/sdk/src/core/policy/names.ts";
import { Rulebook, type Match } from "@/sdk/src/core/policy/rulebook.ts";
import type { AgentBoundary } from "./views.ts";

/** Each agent's file, then its published Pawprint. */
export type AgentBooks = Map<string, Rulebook[]>;

export async function booksOf(scope: ProjectScope): Promise<AgentBooks> {
  const books: AgentBooks = new Map();
  for (const [agent, { sources }] of await rulesInForce(scope)) {
    books.set(
      agent,
      PAWPRINT_ORIGINS.flatMap((origin) =>
        sources[origin] ? new Rulebook(sources[origin].pawprint, origin) : [],
      ),
    );
  }
  return books;
}

export function boundaryOf(
  agent: string,
  books: readonly Rulebook[],
  name: string,
  hosted: boolean,
): AgentBoundary {
  const covered = books.map((book) => ({ book, matches: book.coverage(name).matches }));
  const possible = covered.map(({ book, matches }) => outcomesOf(book, matches, name));
  // The stricter Pawprint stands, so nothing looser can happen than the loosest that each allows.
  const floor = Math.max(...possible.map((ranks) => Math.min(...ranks)));
  const outcomes = BOUNDARIES.filter((_, rank) => rank >= floor && possible.flat().includes(rank));
  return {
    agent,
    outcomes: hosted && !books.some(({ origin }) => origin === "published") ? [] : outcomes,
    named: covered.some(
      ({ book, matches }) =>
        (!hosted || book.origin === "published") && matches.some(({ parts }) => !isBare(parts)),
    ),
    entries: covered.flatMap(({ book: { origin }, matches }) =>
      matches.map(({ entry: { line, boundary, when }, name }) => ({
        origin,
        line,
        boundary,
        name: name.text,
        when: when?.text,
      })),
    ),
  };
}

/** As places in BOUNDARIES: with no condition met, and with each one met. */
function outcomesOf(book: Rulebook, matches: readonly Match[], name: string): number[] {
  const floor = BOUNDARIES.indexOf(book.nearMisses(name).length > 0 ? "ask_first" : "auto");
  const always = matches.filter(({ entry }) => !entry.when);
  const cases = [always, ...matches.filter(({ entry }) => entry.when).map((match) => [...always, match])];
  return cases.map((met) => {
    const isCovered = met.some((match) => replacesDefault(book, match));
    const boundaries = isCovered ? met.map(({ entry }) => entry.boundary) : [book.pawprint.default];
    return Math.max(floor, ...boundaries.map((boundary) => BOUNDARIES.indexOf(boundary)));
  });
}
