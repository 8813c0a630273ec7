import { rulesAt } from "@/lib/pawprints/rules.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Boundary } from "@/sdk/src/core/pawprint/pawprint.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";
import { isBare } from "@/sdk/src/core/policy/names.ts";
import { Rulebook, type Match } from "@/sdk/src/core/policy/rulebook.ts";
import { BOUNDARIES, type AgentBoundary } from "./views.ts";

/** Each agent's file, then its published Pawprint. */
export type AgentBooks = Map<string, Rulebook[]>;

const IN_FORCE = `
  WITH files AS (
    SELECT DISTINCT ON (agent) agent, nullif(file_hash, '') AS hash FROM pawprint_uses u
    WHERE project_id = $1 AND (file_hash = '' OR EXISTS (
      SELECT FROM pawprint_files f WHERE f.project_id = $1 AND f.hash = u.file_hash AND f.agent = u.agent))
    ORDER BY agent, at DESC
  ), published AS (SELECT agent, max(version) AS version FROM pawprint_versions WHERE project_id = $1 GROUP BY agent)
  SELECT agent, hash, coalesce(version, 0) AS version FROM files FULL JOIN published USING (agent)
  WHERE hash IS NOT NULL OR version IS NOT NULL ORDER BY agent`;

export async function booksOf(platform: Platform, projectId: string): Promise<AgentBooks> {
  const { db } = platform;
  const books: AgentBooks = new Map();
  const rows = await db.sql<{ agent: string; hash: string | null; version: number }>(IN_FORCE, [projectId]);
  for (const { agent, hash, version } of rows) {
    const address = { projectId, agent, fileHash: hash ?? undefined, publishedVersion: version };
    const { sources } = await rulesAt(platform, db, address);
    books.set(
      agent,
      PAWPRINT_ORIGINS.flatMap((origin) =>
        sources[origin] ? new Rulebook(sources[origin].pawprint, origin) : [],
      ),
    );
  }
  return books;
}

export function isPublished(books: readonly Rulebook[]): boolean {
  return books.some(({ origin }) => origin === "published");
}

export function boundaryOf(
  agent: string,
  books: readonly Rulebook[],
  name: string,
  hosted: boolean,
): AgentBoundary {
  const covered = books.map((book) => ({ book, matches: book.coverage(name).matches }));
  const possible = covered.map(({ book, matches }) => outcomesOf(matches, book.pawprint.default));
  // The stricter Pawprint stands, so nothing looser can happen than the loosest that each allows.
  const floor = Math.max(...possible.map((ranks) => Math.min(...ranks)));
  const outcomes = BOUNDARIES.filter((_, rank) => rank >= floor && possible.flat().includes(rank));
  return {
    agent,
    outcomes: hosted && !isPublished(books) ? [] : outcomes,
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
function outcomesOf(matches: readonly Match[], fallback: Boundary): number[] {
  const always = matches.filter(({ entry }) => !entry.when);
  const cases = [always, ...matches.filter(({ entry }) => entry.when).map((match) => [...always, match])];
  return cases.map((met) => {
    const isCovered = met.some(
      ({ entry, parts }) => !(entry.boundary === "ask_first" && isBare(parts) && fallback === "never"),
    );
    const boundaries = isCovered ? met.map(({ entry }) => entry.boundary) : [fallback];
    return Math.max(...boundaries.map((boundary) => BOUNDARIES.indexOf(boundary)));
  });
}
