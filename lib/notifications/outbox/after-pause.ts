import type { Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { policyStateSql } from "@/lib/pawprints/policy-state.ts";
import type { Notification } from "./enqueue.ts";

// Each approval that this channel has been given already, and that a pause lifted since then was holding.
const FREED = `
  SELECT a.id, approval.seq::float8 AS seq FROM actions a, LATERAL (
    SELECT max(seq) AS seq FROM (SELECT * FROM ledger_events WHERE action_id = a.id OFFSET 0) e
    WHERE e.project_id = $1 AND e.type = 'approved'
  ) approval
  WHERE a.project_id = $1 AND a.due IS NOT NULL AND a.status = 'approved' AND approval.seq <= $2::text::bigint
    AND NOT (${policyStateSql("a.agent")} ->> 'paused')::boolean AND EXISTS (
      SELECT FROM ledger_events r WHERE r.project_id = $1 AND r.seq = ANY (string_to_array($3::text, ' ')::bigint[])
        AND coalesce(r.content::json #>> '{data,agent}', a.agent) = a.agent)
  ORDER BY approval.seq`;

/**
 * An app with no lasting process runs an approval when its webhook comes, and can't during a pause. So it is told
 * again, under a new id in case it drops repeats. `resumptions` are the ledger positions at which a pause was lifted.
 */
export async function tellAgain(
  { sql, prisma }: Queryable,
  channel: NotificationChannel,
  resumptions: number[],
): Promise<Notification[]> {
  const freed = await sql<{ id: string; seq: number }>(FREED, [
    channel.projectId,
    String(channel.position),
    resumptions.join(" "),
  ]);
  await prisma.delivery.updateMany({
    where: {
      channelId: channel.id,
      status: "waiting",
      topic: "action.decided",
      seq: { in: freed.map(({ seq }) => seq) },
    },
    data: { status: "skipped", dueAt: null, detail: "It was sent anew when the pause was lifted." },
  });
  return freed.map(({ id, seq }) => ({ topic: "action.decided", actionId: id, seq, recipient: null }));
}
