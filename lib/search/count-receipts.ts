import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { instant } from "@/lib/platform/fields.ts";
import { countMatches } from "./count-matches.ts";
import { TIME } from "./index/keys.ts";
import { Column } from "./index/match.ts";
import { prepare } from "./search-receipts.ts";
import { indexedShare, partialInput, queryInput, withSearch, type Search } from "./search.ts";
import { timeEdges } from "./time-edges.ts";

export const histogramInput = queryInput.extend(partialInput.shape);
type CountInput = z.infer<typeof histogramInput>;

export const histogramSchema = z.object({
  total: z
    .int()
    .describe("With any from a wrong clock, in the future or before 2020, which are in no bucket."),
  buckets: z.array(z.object({ start: instant, end: instant, count: z.int() })),
  indexed: indexedShare,
});
export type Histogram = z.infer<typeof histogramSchema>;

/** A receipt from before this has the time of a clock that was never set. */
const EARLIEST_LIKELY = Date.UTC(2020, 0);

/** Of the project's receipts. Unlikely times count only when nothing else is before `end`. */
async function earliestTime({ reader, segments }: Search, end: number): Promise<number> {
  const likely = await Promise.all(
    segments.map((segment) =>
      segment.minTime < EARLIEST_LIKELY
        ? new Column(reader, segment, TIME).lowestFrom(EARLIEST_LIKELY)
        : segment.minTime,
    ),
  );
  const earliest = Math.min(...likely);
  return earliest < end ? earliest : Math.max(0, Math.min(...segments.map(({ minTime }) => minTime)));
}

/** Over the search's own range of time, or else over all of the project's. */
export const getHistogram = operation(
  "receipts:read",
  async (scope: ProjectScope, input: CountInput): Promise<Histogram> => {
    const { query, indexed } = await prepare(scope, input, { counts: true });
    return withSearch(scope, async (search) => {
      const now = Date.now();
      const earliest = Math.min(now - 60_000, await earliestTime(search, query.period.end));
      const edges = timeEdges(query.period, { start: earliest, end: now + 1 }, input.tz);
      const { total, buckets } = await countMatches(search, query.condition, { edges });
      const edge = (at: number): string => new Date(edges[at] as number).toISOString();
      return {
        total,
        buckets: buckets.map((count, at) => ({ start: edge(at), end: edge(at + 1), count })),
        indexed,
      };
    });
  },
);
