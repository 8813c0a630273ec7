import type { Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { newId } from "@/lib/platform/ids.ts";

/** This many reach one person, or one Slack channel, singly in an interval. The rest wait for a digest. */
const SENT_SINGLY = 5;
const INTERVAL = "interval '5 minutes'";

export interface Notification {
  topic: string;
  actionId: string;
  seq: number;
  recipient: string | null;
}

const ADD_SINGLES = `
  INSERT INTO deliveries (project_id, channel_id, status, due_at, id, topic, action_id, seq, recipient)
  SELECT $1, $2, 'waiting', date_trunc('milliseconds', now()), * FROM json_to_recordset($3::text::json)
    AS given (id text, topic text, "actionId" text, seq bigint, recipient text)`;

// A digest counts for an interval after it is due, or each one would be followed by a new burst of singles.
const RECENT = `
  SELECT recipient, sum(size)::int AS count FROM deliveries
  WHERE channel_id = $1 AND created_at > now() - 2 * ${INTERVAL}
    AND (topic = 'digest' OR (topic <> 'test' AND created_at > now() - ${INTERVAL}))
  GROUP BY recipient`;

// Locked, so that none is taken for sending while it is being added to.
const OPEN_DIGESTS = `
  SELECT id, recipient FROM deliveries
  WHERE channel_id = $1 AND due_at IS NOT NULL AND topic = 'digest' AND attempts = 0 FOR UPDATE`;

const ADD_TO_DIGEST = `
  WITH added AS (
    INSERT INTO digest_items (delivery_id, action_id) SELECT $3, json_array_elements_text($5::text::json)
    ON CONFLICT DO NOTHING RETURNING action_id
  )
  INSERT INTO deliveries AS d (project_id, channel_id, id, recipient, topic, status, due_at, size)
  SELECT $1, $2, $3, nullif($4, ''), 'digest', 'waiting', now() + ${INTERVAL}, count(*) FROM added
  ON CONFLICT (id) DO UPDATE SET size = d.size + excluded.size`;

/** One delivery for each, due at once. */
export async function enqueue(
  { sql }: Queryable,
  channel: NotificationChannel,
  notifications: Notification[],
): Promise<void> {
  const rows = notifications.map((notification) => ({ id: newId("msg"), ...notification }));
  await sql(ADD_SINGLES, [channel.projectId, channel.id, JSON.stringify(rows)]);
}

/** For each of the project's webhooks that asks for checkpoints. The delivery's `seq` is the checkpoint's size. */
export async function enqueueCheckpoint(
  { prisma, sql }: Queryable,
  projectId: string,
  size: number,
): Promise<void> {
  const topic = "ledger.checkpoint";
  const where = { projectId, enabled: true, events: { has: topic } };
  for (const { id } of await prisma.notificationChannel.findMany({ where })) {
    await sql(ADD_SINGLES, [projectId, id, JSON.stringify([{ id: newId("msg"), topic, seq: size }])]);
  }
}

/** As `enqueue`, but a flood is merged. The caller must hold the channel's row, as moving its cursor does. */
export async function enqueueForPeople(
  tx: Queryable,
  channel: NotificationChannel,
  notifications: Notification[],
): Promise<void> {
  const recent = await tx.sql<{ recipient: string | null; count: number }>(RECENT, [channel.id]);
  const open = await tx.sql<{ recipient: string | null; id: string }>(OPEN_DIGESTS, [channel.id]);
  const singles: Notification[] = [];
  const merges: string[][] = [];
  for (const reader of new Set(notifications.map(({ recipient }) => recipient))) {
    const isTheirs = ({ recipient }: { recipient: string | null }): boolean => recipient === reader;
    const theirs = notifications.filter(isTheirs);
    const digest = open.find(isTheirs);
    const room = digest ? 0 : Math.max(0, SENT_SINGLY - (recent.find(isTheirs)?.count ?? 0));
    singles.push(...theirs.slice(0, room));
    const rest = theirs.slice(room).map(({ actionId }) => actionId);
    if (rest.length > 0) merges.push([digest?.id ?? newId("msg"), reader ?? "", JSON.stringify(rest)]);
  }
  await enqueue(tx, channel, singles);
  for (const merge of merges) await tx.sql(ADD_TO_DIGEST, [channel.projectId, channel.id, ...merge]);
}
