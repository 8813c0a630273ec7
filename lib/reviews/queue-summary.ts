import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { listPauses, pauseSchema } from "@/lib/pauses/pauses.ts";
import { queueCondition } from "./queue.ts";

const MOST_CHOICES = 100;

const choices = z.array(z.object({ name: z.string(), count: z.int() }));

export const queueSummarySchema = z.object({
  total: z.int(),
  mine: z.int().describe("How many you can move on."),
  in_doubt: z.int(),
  agents: choices.describe(`The ${MOST_CHOICES} with most in the queue.`),
  capabilities: choices,
  pauses: z.array(pauseSchema),
});
export type QueueSummary = z.infer<typeof queueSummarySchema>;

interface Cell {
  agent: string;
  capability: string;
  label: string;
  total: number;
  mine: number;
  in_doubt: number;
}

/** The counts behind the queue's filters. */
export const summariseQueue = operation(
  "reviews:read",
  async (scope: ProjectScope, _input: object): Promise<QueueSummary> => {
    const parameters = [scope.project.id];
    const cells = await scope.platform.db.sql<Cell>(
      `SELECT agent, capability, min(label) AS label, count(*)::int AS total,
      count(*) FILTER (WHERE ${await queueCondition(scope, { mine: true }, parameters)})::int AS mine,
      count(*) FILTER (WHERE waits = 'in_doubt')::int AS in_doubt
    FROM reviews r WHERE ${await queueCondition(scope, {}, parameters)} GROUP BY agent, capability`,
      parameters,
    );
    const sum = (column: "total" | "mine" | "in_doubt"): number =>
      cells.reduce((total, cell) => total + cell[column], 0);
    return {
      total: sum("total"),
      mine: sum("mine"),
      in_doubt: sum("in_doubt"),
      agents: commonest(cells, "agent", "agent"),
      capabilities: commonest(cells, "capability", "label"),
      pauses: (await listPauses(scope, {})).items,
    };
  },
);

function commonest(
  cells: Cell[],
  key: "agent" | "capability",
  shown: "agent" | "label",
): QueueSummary["agents"] {
  const counts = new Map<string, { name: string; count: number }>();
  for (const cell of cells) {
    counts.set(cell[key], { name: cell[shown], count: (counts.get(cell[key])?.count ?? 0) + cell.total });
  }
  return [...counts.values()].sort((a, b) => b.count - a.count).slice(0, MOST_CHOICES);
}
