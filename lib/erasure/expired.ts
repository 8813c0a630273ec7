import type { Sql } from "@/lib/db/database.ts";
import { ACTION_STATUSES, isErasable, type Action, type EventSource } from "@/sdk/src/core/action/action.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";

/** Retention takes an action that is in doubt too, since nobody may ever settle it. */
export function isErasableByRetention(action: Pick<Action, "status" | "source">): boolean {
  return isErasable(action) || action.status === "in_doubt";
}

const erasable = (source: EventSource): string =>
  `'{${ACTION_STATUSES.filter((status) => isErasableByRetention({ status, source })).join()}}'::text[]`;
const ERASABLE = `CASE a.source WHEN 'console' THEN ${erasable("console")} ELSE ${erasable("agent")} END`;

// Retention walks the ledger and not the actions. It meets each action's last event once, when that is old
// enough, so it never has to go back for an action that was still open.
const NEXT_EVENTS = `
  SELECT e.seq::float8 AS seq, e.action_id, e.action_id IS NULL OR e.recorded_at < $3::text::timestamptz AS old,
    CASE WHEN e.type <> 'erased' AND e.recorded_at < $3::text::timestamptz THEN (
      SELECT octet_length(a.state) FROM (SELECT * FROM actions WHERE id = e.action_id OFFSET 0) a
      WHERE a.project_id = $1 AND a.status = ANY (${ERASABLE}) AND NOT EXISTS (
        SELECT FROM (SELECT project_id, seq FROM ledger_events WHERE action_id = e.action_id OFFSET 0) later
        WHERE later.project_id = $1 AND later.seq > e.seq)
    ) END AS bytes
  FROM ledger_events e WHERE e.project_id = $1 AND e.seq > $2::text::bigint ORDER BY e.seq LIMIT $4::text::int`;

interface OldEvent {
  seq: number;
  action_id: string;
  /** The size of its action, if this is its last event and retention would erase it. */
  bytes: number | null;
}

/** The events after a position, up to the first of an action's that is not yet `days` old. */
export async function oldEvents(
  sql: Sql,
  projectId: string,
  { after, days, most }: { after: number; days: number; most: number },
): Promise<OldEvent[]> {
  const cutOff = new Date(Date.now() - days * DAY_MS).toISOString();
  const events = await sql<OldEvent & { old: boolean }>(NEXT_EVENTS, [
    projectId,
    String(after),
    cutOff,
    String(most),
  ]);
  const young = events.findIndex(({ old }) => !old);
  return young === -1 ? events : events.slice(0, young);
}
