import type { ProjectScope } from "@/lib/access/scope.ts";
import type { Skill } from "@/lib/db/generated/client.ts";
import { decodeBin } from "@/lib/search/index/bins.ts";
import {
  addEncoded,
  countDocs,
  decodeDocs,
  docsOf,
  intersect,
  noDocs,
  subtract,
  type DocSet,
} from "@/lib/search/index/doc-set.ts";
import { columnPrefix, readValueKey, TIME, valuesFrom } from "@/lib/search/index/keys.ts";
import { awaitIndex, findMatches, withSearch, type Matches, type Search } from "@/lib/search/search.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import type { Use } from "./views.ts";

const PERIOD_MS = 30 * DAY_MS;
/** Older times are not read for a skill that has this many. */
const ENOUGH_TIMES = 5_000;
const ENDINGS = ["completed", "failed", "in_doubt", "released", "blocked", "rejected"];

export type SkillName = Pick<Skill, "nameKey" | "kind" | "agent">;

interface Tally {
  skill: SkillName;
  /** In the order of ENDINGS. */
  counts: number[];
  times: number[];
}

/** Each skill's figures, from the search index. `counting` is true while that is behind the ledger. */
export async function useOf(
  scope: ProjectScope,
  skills: readonly SkillName[],
): Promise<{ uses: Use[]; counting: boolean }> {
  const counting = (await awaitIndex(scope, true)) !== undefined;
  const recent = { kind: "compare", column: TIME, comparison: ">=", bound: Date.now() - PERIOD_MS } as const;
  return withSearch(scope, async (search) => {
    const tallies = skills.map((skill): Tally => ({ skill, counts: [], times: [] }));
    for await (const { found } of findMatches(search, recent))
      for (const matches of found) await countSegment(search, matches, tallies);
    return { uses: tallies.map(figuresOf), counting };
  });
}

async function countSegment(search: Search, matches: Matches, tallies: Tally[]): Promise<void> {
  const by = (field: string, spell?: (name: string) => string): ReturnType<typeof receiptsBy> =>
    receiptsBy(search, matches, field, spell);
  const [named, askedBy, ranBy, decidedBy, ended] = await Promise.all([
    by("capability", nameKey),
    by("agent"),
    by("executor"),
    by("source"),
    by("status"),
  ]);
  // An agent can say of any call that it was hosted.
  const hosted = intersect(ranBy("hosted"), decidedBy("console"));
  const endings = ENDINGS.map(ended);
  let durations: Float64Array | undefined;
  for (const tally of tallies) {
    const { nameKey: key, kind, agent } = tally.skill;
    const calls = (kind === "hosted" ? intersect : subtract)(named(key), hosted);
    if (agent) intersect(calls, askedBy(agent));
    tally.counts = endings.map((ending, at) => (tally.counts[at] ?? 0) + countDocs(calls, ending));
    for (const doc of tally.times.length < ENOUGH_TIMES ? docsOf(calls) : []) {
      const time = (durations ??= await durationsOf(search, matches))[doc] ?? NaN;
      if (!Number.isNaN(time)) tally.times.push(time);
    }
  }
}

/** Reads a field's names once, and returns a maker of the set of matches that have one. */
async function receiptsBy(
  { reader }: Search,
  { segment, docs }: Matches,
  field: string,
  spell = (name: string): string => name,
): Promise<(name: string) => DocSet> {
  const lists = new Map<string, string[]>();
  for await (const entries of reader.scan(segment, valuesFrom(field))) {
    for (const [key, list] of entries) {
      const name = spell(readValueKey(key).detail);
      lists.set(name, [...(lists.get(name) ?? []), list]);
    }
  }
  return (name) => intersect((lists.get(name) ?? []).reduce(addEncoded, noDocs(segment.size)), docs);
}

/** By receipt, with NaN for one that has none. */
async function durationsOf({ reader }: Search, { segment }: Matches): Promise<Float64Array> {
  const durations = new Float64Array(segment.size).fill(NaN);
  for await (const entries of reader.scan(segment, columnPrefix("duration"))) {
    for (const { values, docs } of entries.map(([, bin]) => decodeBin(bin)))
      values.forEach((value, at) =>
        decodeDocs(docs[at] as string).forEach((doc) => (durations[doc] = value)),
      );
  }
  return durations;
}

function figuresOf({ counts, times }: Tally): Use {
  const [completed = 0, failed = 0, in_doubt = 0, released = 0, blocked = 0, rejected = 0] = counts;
  const seen = completed + failed + in_doubt;
  const sorted = Float64Array.from(times).sort();
  const percentile = (share: number): number | null => sorted[Math.ceil(sorted.length * share) - 1] ?? null;
  return {
    runs: seen + released,
    failed,
    in_doubt,
    refused: blocked + rejected,
    failure_rate: seen === 0 ? null : (failed + in_doubt) / seen,
    median_ms: percentile(0.5),
    p95_ms: percentile(0.95),
  };
}
