import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { instant } from "@/lib/platform/fields.ts";
import { countMatches, type Breakdown, type Counts } from "./count-matches.ts";
import { prepare } from "./search-receipts.ts";
import { indexedShare, partialInput, queryInput, withSearch } from "./search.ts";
import { timeEdges } from "./time-edges.ts";

export const histogramInput = queryInput.extend(partialInput.shape);
type CountInput = z.infer<typeof histogramInput>;

export const histogramSchema = z.object({
  total: z.int().describe("With any whose time is in the future, and so in no bucket."),
  buckets: z.array(z.object({ start: instant, end: instant, count: z.int() })),
  indexed: indexedShare,
});
export type Histogram = z.infer<typeof histogramSchema>;

/** Counts a search's receipts: in all, in buckets of time or of a number, and under each value of a filter. */
export const countReceipts = operation(
  "receipts:read",
  async (scope: ProjectScope, input: CountInput & Breakdown): Promise<Counts & { indexed?: number }> => {
    const { query, indexed } = await prepare(scope, input, { counts: true });
    return {
      ...(await withSearch(scope, (search) => countMatches(search, query.condition, input))),
      indexed,
    };
  },
);

/** Over the search's own range of time, or else over all of the project's. */
export const getHistogram = operation(
  "receipts:read",
  async (scope: ProjectScope, input: CountInput): Promise<Histogram> => {
    const { query, indexed } = await prepare(scope, input, { counts: true });
    return withSearch(scope, async (search) => {
      const now = Date.now();
      const earliest = Math.max(0, Math.min(now - 60_000, ...search.segments.map(({ minTime }) => minTime)));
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
