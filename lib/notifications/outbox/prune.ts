import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";

const PIECE = 2_000;

function forgetting(which: string): string {
  return `
    WITH gone AS (DELETE FROM deliveries WHERE ${which} RETURNING id),
      items AS (DELETE FROM digest_items WHERE delivery_id = ANY (ARRAY(SELECT id FROM gone)))
    SELECT count(*)::int AS count FROM gone`;
}

const OF_CHANNEL = forgetting("channel_id = $1");
const OLD = forgetting(`id = ANY (ARRAY(
  SELECT d.id FROM notification_channels c JOIN deliveries d ON d.channel_id = c.id
  WHERE d.created_at < now() - interval '14 days' AND d.due_at IS NULL LIMIT ${PIECE}))`);

export async function forgetDeliveries({ sql }: Queryable, channelId: string): Promise<void> {
  await sql(OF_CHANNEL, [channelId]);
}

/** Keeps two weeks of the log, and whatever has yet to be sent. */
export async function pruneDeliveries({ db, stopping }: Platform): Promise<void> {
  while (!stopping.aborted && onlyRow(await db.sql<{ count: number }>(OLD)).count === PIECE) {
    await new Promise(setImmediate);
  }
}
