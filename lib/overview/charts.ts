// Each figure is counted from the search index and comes with its search, so the two can't disagree.
import { z } from "zod";
import { instant } from "@/lib/platform/fields.ts";
import type { Breakdown, Counts } from "@/lib/search/count-matches.ts";
import { comparable, isCutDetail, LONGEST_PREFIX } from "@/lib/search/index/keys.ts";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import { ACTION_STATUSES } from "@/sdk/src/core/action/action.ts";
import { formatDuration } from "@/sdk/src/core/pawprint/duration.ts";
import { OUTCOME_OF, OUTCOMES } from "./outcomes.ts";

const MINUTE = 60_000;
const WAITS = [0, MINUTE, 5 * MINUTE, 15 * MINUTE, 60 * MINUTE, 240 * MINUTE, Infinity];
/** A reviewed action is also found by the entry that allowed its edit, or that blocked its claim. */
const NEVER_ASKS = /^(auto:|never:|input:|default: (auto|never)$)/;

const figure = z.object({ count: z.int(), q: z.string().describe("The search that finds just these.") });
export type Figure = z.infer<typeof figure>;

export const chartsSchema = z.object({
  actions: figure.extend({
    outcomes: z.array(figure.extend({ outcome: z.enum(OUTCOMES) })),
    buckets: z.array(
      z.object({
        start: instant,
        end: instant,
        q: z.string(),
        outcomes: z.array(figure).describe("In the same order."),
      }),
    ),
  }),
  time_to_decision: figure
    .extend({ buckets: z.array(figure.extend({ from_ms: z.int(), to_ms: z.int().optional() })) })
    .describe("Requests that were approved or rejected, by how long that took."),
  review_rules: figure.extend({ items: z.array(figure.extend({ rule: z.string() })) }),
  failing_skills: figure.extend({
    items: z.array(figure.extend({ capability: z.string(), runs: z.int().describe("Completed or failed.") })),
  }),
});
type Charts = z.infer<typeof chartsSchema>;

export interface View {
  /** Of the buckets of time. */
  edges: number[];
  agent: string | undefined;
  /** How many rules and skills to list. */
  listed: number;
  count(q: string, breakdown: Breakdown): Promise<Counts>;
}

function searchOf({ agent, edges }: View, filters = "", start = edges[0], end = edges.at(-1)): string {
  const times = `after:${isoOf(start)} before:${isoOf(end)}`;
  return [filters, agent !== undefined && writeFilter("agent", agent), times].filter(Boolean).join(" ");
}

function isoOf(time: number | undefined): string {
  return new Date(time as number).toISOString().replace(".000", "");
}

interface Total {
  value: string;
  total: number;
}

/** The largest first. Spellings that a search takes for the same are one, under the commonest. */
function totalsBy(field: string, { groups }: Counts): Map<string, Total> {
  const totals = new Map<string, Total>();
  for (const { value, total } of groups) {
    const key = comparable(field, value);
    const known = totals.get(key) ?? { value, total: 0 };
    totals.set(key, { value: known.value, total: known.total + total });
  }
  return new Map([...totals].sort((a, b) => b[1].total - a[1].total || a[0].localeCompare(b[0])));
}

/** The receipts with that value. One too long for the index to spell is searched for by its start. */
async function figureOf(
  view: View,
  filters: string,
  field: string,
  { value, total }: Total,
): Promise<Figure> {
  if (!isCutDetail(value))
    return { count: total, q: searchOf(view, `${filters} ${writeFilter(field, value)}`) };
  let start = value.slice(0, LONGEST_PREFIX);
  while (comparable(field, start).length > LONGEST_PREFIX) start = start.slice(0, -1);
  const q = searchOf(view, `${filters} ${writeFilter(field, start)}*`);
  return { count: (await view.count(q, {})).total, q };
}

async function actions(view: View): Promise<Charts["actions"]> {
  const { edges } = view;
  const q = searchOf(view);
  const { total, groups } = await view.count(q, { edges, by: "status" });
  const series = OUTCOMES.map((outcome) => {
    const statuses: string[] = ACTION_STATUSES.filter((status) => OUTCOME_OF[status] === outcome);
    const own = groups.filter(({ value }) => statuses.includes(value));
    const sum = (at?: number): number =>
      own.reduce((sum, { total, buckets }) => sum + (at === undefined ? total : (buckets[at] as number)), 0);
    return { outcome, filter: `status:${statuses.join()}`, sum };
  });
  return {
    count: total,
    q,
    outcomes: series.map(({ outcome, filter, sum }) => ({
      outcome,
      count: sum(),
      q: searchOf(view, filter),
    })),
    buckets: edges.slice(1).map((end, at) => ({
      start: isoOf(edges[at]),
      end: isoOf(end),
      q: searchOf(view, "", edges[at], end),
      outcomes: series.map(({ filter, sum }) => ({
        count: sum(at),
        q: searchOf(view, filter, edges[at], end),
      })),
    })),
  };
}

async function timeToDecision(view: View): Promise<Charts["time_to_decision"]> {
  const { buckets } = await view.count(searchOf(view), { over: "review_time", edges: WAITS });
  const from = (ms: number): string => `review_time>=${ms && formatDuration(ms)}`;
  return {
    count: buckets.reduce((sum, count) => sum + count, 0),
    q: searchOf(view, from(0)),
    buckets: buckets.map((count, at) => {
      const [from_ms, to_ms] = [WAITS[at] as number, WAITS.slice(0, -1)[at + 1]];
      const to = to_ms === undefined ? "" : ` review_time<${formatDuration(to_ms)}`;
      return { from_ms, to_ms, count, q: searchOf(view, from(from_ms) + to) };
    }),
  };
}

async function reviewRules(view: View): Promise<Charts["review_rules"]> {
  const asked = "event:review_requested";
  const q = searchOf(view, asked);
  const counts = await view.count(q, { by: "rule" });
  const rules = [...totalsBy("rule", counts).values()].filter(({ value }) => !NEVER_ASKS.test(value));
  const items = await Promise.all(
    rules
      .slice(0, view.listed)
      .map(async (rule) => ({ rule: rule.value, ...(await figureOf(view, asked, "rule", rule)) })),
  );
  return { count: counts.total, q, items };
}

async function failingSkills(view: View): Promise<Charts["failing_skills"]> {
  const q = searchOf(view, "status:failed");
  const [failed, completed] = await Promise.all([
    view.count(q, { by: "capability" }),
    view.count(searchOf(view, "status:completed"), { by: "capability" }),
  ]);
  const completions = totalsBy("capability", completed);
  const items = await Promise.all(
    [...totalsBy("capability", failed)].slice(0, view.listed).map(async ([key, skill]) => ({
      capability: skill.value,
      runs: skill.total + (completions.get(key)?.total ?? 0),
      ...(await figureOf(view, "status:failed", "capability", skill)),
    })),
  );
  return { count: failed.total, q, items };
}

export async function countCharts(view: View): Promise<Charts> {
  const [all, time_to_decision, review_rules, failing_skills] = await Promise.all([
    actions(view),
    timeToDecision(view),
    reviewRules(view),
    failingSkills(view),
  ]);
  return { actions: all, time_to_decision, review_rules, failing_skills };
}
