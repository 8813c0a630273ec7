import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId } from "@/lib/platform/fields.ts";
import { countMatches } from "@/lib/search/count-matches.ts";
import { readQuery } from "@/lib/search/explain.ts";
import { knownValues } from "@/lib/search/known-values.ts";
import { timeZone } from "@/lib/search/language/times.ts";
import { awaitIndex, indexedShare, partialInput, withSearch } from "@/lib/search/search.ts";
import { timeEdges } from "@/lib/search/time-edges.ts";
import { DAY_MS, parseDuration } from "@/sdk/src/core/pawprint/duration.ts";
import { chartsSchema, countCharts } from "./charts.ts";
import { fullestLimits, limitSchema } from "./fullest-limits.ts";
import { gatherBuckets } from "./gather-buckets.ts";

const LISTED = 6;
const MOST_BARS = 31;
const PATIENCE_MS = 20_000;
const PARTIAL_PATIENCE_MS = 500;

export const overviewInput = partialInput.extend({
  range: z
    .string()
    .max(50)
    .refine((text) => {
      const ms = parseDuration(text) ?? 0;
      return ms >= 60_000 && ms <= 3_650 * DAY_MS;
    }, "must be a length of time from 1m to 3650d, such as 24h or 7d")
    .default("7d")
    .describe("How far back to look."),
  agent: agentId.optional(),
  tz: timeZone.describe("The time zone whose days and hours the buckets follow."),
});

export const overviewSchema = chartsSchema.extend({
  limits: z.array(limitSchema).describe("The fullest now, whatever the range."),
  agents: z.array(z.string()).describe("Those of the project's recent receipts, the busiest first."),
  indexed: indexedShare,
});
export type Overview = z.infer<typeof overviewSchema>;

export const getOverview = operation(
  "receipts:read",
  async (scope: ProjectScope, input: z.infer<typeof overviewInput>): Promise<Overview> => {
    const { range, agent, tz, partial } = input;
    const end = Date.now() + 1;
    const [indexed, gathered] = await Promise.all([
      awaitIndex(scope, partial),
      gatherBuckets(scope.platform, scope.project.id, end + (partial ? PARTIAL_PATIENCE_MS : PATIENCE_MS)),
    ]);
    if (gathered !== undefined && !partial)
      refuse("index_behind", "The use of limits is still being read from the ledger. Try again shortly.");

    const period = { start: end - (parseDuration(range) as number), end };
    const edges = timeEdges(period, period, tz, MOST_BARS);
    const [counted, limits] = await Promise.all([
      withSearch(scope, async (search) => {
        const [charts, agents] = await Promise.all([
          countCharts({
            edges,
            agent,
            listed: LISTED,
            count: (q, breakdown) => countMatches(search, readQuery(scope, { q, tz }).condition, breakdown),
          }),
          knownValues(search, "agent"),
        ]);
        return { ...charts, agents };
      }),
      fullestLimits(scope, agent, LISTED),
    ]);
    return { ...counted, limits, indexed: indexed ?? gathered };
  },
);
