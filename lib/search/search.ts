import { z } from "zod";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { onlyRow, type Sql } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { isEmpty, type DocSet } from "./index/doc-set.ts";
import { catchUp } from "./index/index-ledger.ts";
import { match, type Condition } from "./index/match.ts";
import { IndexReader } from "./index/reader.ts";
import { AMONG_IDS, idsOf, liveSegments, livingDocs, type Segment } from "./index/segments.ts";
import { timeZone } from "./language/times.ts";

const TIME_LIMIT_MS = 10_000;
const INDEX_PATIENCE_MS = 20_000;
const PARTIAL_PATIENCE_MS = 1_000;
const SEGMENTS_AT_ONCE = 96;

export const queryInput = z.object({
  q: z
    .string()
    .max(2_000)
    .default("")
    .describe("Words and filters, such as `refund status:blocked args.amount>100`."),
  tz: timeZone,
});

export const partialInput = z.object({
  partial: z
    .stringbool()
    .optional()
    .describe("While the index is catching up, answer from what it has instead of waiting."),
});

export const indexedShare = z
  .number()
  .optional()
  .describe(
    "Only with `partial`, while the index is catching up: how much of the ledger it has, from 0 to 1.",
  );

/** One consistent view of a project's index, for a limited time. */
export interface Search {
  sql: Sql;
  reader: IndexReader;
  /** The one with the newest receipt first. */
  segments: Segment[];
}

export interface Matches {
  segment: Segment;
  docs: DocSet;
}

/** Waits until the index has every receipt. With `partial` it soon gives up, and says what share the index has. */
export async function awaitIndex(
  { platform, project }: ProjectScope,
  partial = false,
): Promise<number | undefined> {
  const behind = await catchUp(platform, project.id, partial ? PARTIAL_PATIENCE_MS : INDEX_PATIENCE_MS);
  const share = behind && behind.indexed / behind.size;
  if (share === undefined || partial) return share;
  const done = `${Math.floor(share * 100)}% done`;
  return refuse("index_behind", `The search index is catching up, and is ${done}. Try again shortly.`);
}

/** Whether it is for the person who searched to put right. */
export function isSearchProblem(thrown: unknown): thrown is Error {
  return isRefusal(thrown) && (thrown.code === "invalid_query" || thrown.code === "search_too_slow");
}

/** Returns a check that throws once a search has run for too long. */
export function startClock(): () => void {
  const deadline = Date.now() + TIME_LIMIT_MS;
  return () => {
    if (Date.now() <= deadline) return;
    const advice = "Narrow it with after: and before:, or use fewer words and filters.";
    refuse("search_too_slow", `The search was stopped after ${TIME_LIMIT_MS / 1000} seconds. ${advice}`);
  };
}

export async function withSearch<Result>(
  { platform, project }: ProjectScope,
  work: (search: Search) => Promise<Result>,
): Promise<Result> {
  const { sql } = platform.db;
  const checkTime = startClock();
  for (; ; checkTime()) {
    const segments = await liveSegments(sql, project.id);
    const result = await work({ sql, segments, reader: new IndexReader(sql, checkTime) });
    const { left } = onlyRow(
      await sql<{ left: number }>(`SELECT count(*)::int AS left FROM search_segments WHERE ${AMONG_IDS}`, [
        idsOf(segments),
      ]),
    );
    // Otherwise a merge took some away while they were being read.
    if (left === segments.length) return result;
  }
}

/** The matches of some segments at a time, newest first. `first` is few when the caller may soon have enough. */
export async function* findMatches(
  { reader, segments }: Search,
  condition: Condition,
  first = SEGMENTS_AT_ONCE,
): AsyncGenerator<{ found: Matches[]; next: Segment | undefined }> {
  for (let at = 0, count = first; at < segments.length; count = Math.min(count * 4, SEGMENTS_AT_ONCE)) {
    const found = await Promise.all(
      segments.slice(at, (at += count)).map(async (segment) => ({
        segment,
        docs: await match(reader, segment, condition, livingDocs(segment)),
      })),
    );
    yield { found: found.filter(({ docs }) => !isEmpty(docs)), next: segments[at] };
  }
}
