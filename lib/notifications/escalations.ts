import type { Queryable } from "@/lib/db/database.ts";
import type { Escalation } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";

/** The escalations in force on either side of one event. A file and a published Pawprint each have their own. */
export interface EscalationStep {
  before: Escalation[];
  after: Escalation[];
}

const EVENTS = `
  SELECT e.seq::float8 AS seq, e.content FROM json_array_elements_text($2::text::json) AS wanted (id),
    LATERAL (SELECT * FROM ledger_events WHERE action_id = wanted.id OFFSET 0) e
  WHERE e.project_id = $1 AND e.type = 'escalated' AND e.content IS NOT NULL ORDER BY e.seq`;

/** By ledger position. From the events, since an action may have escalated again by the time one is read. */
export async function loadEscalationSteps(
  { sql }: Queryable,
  projectId: string,
  actionIds: string[],
): Promise<Map<number, EscalationStep>> {
  const steps = new Map<number, EscalationStep>();
  if (actionIds.length === 0) return steps;
  const latest = new Map<string, Escalation[]>();
  const wanted = JSON.stringify([...new Set(actionIds)]);
  for (const { seq, content } of await sql<{ seq: number; content: string }>(EVENTS, [projectId, wanted])) {
    const { action_id, data } = JSON.parse(content) as ActionEvent;
    const after = (data.escalations ?? []).filter(({ done }) => done);
    steps.set(seq, { before: latest.get(action_id) ?? [], after });
    latest.set(action_id, after);
  }
  return steps;
}

export function groupsBroughtIn({ before, after }: EscalationStep): string[] {
  const fresh = after.filter(({ origin }) => !before.some((earlier) => earlier.origin === origin));
  return [...new Set(fresh.map(({ to }) => to))];
}
