import type { Queryable } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { mergeInto } from "./index/merge-segments.ts";
import { lockIndex, markDead } from "./index/segments.ts";

const SEQS = `SELECT a.seq::float8 AS seq FROM json_array_elements_text($2::text::json) AS given (id),
  LATERAL (SELECT seq, project_id FROM actions WHERE id = given.id OFFSET 0) a WHERE a.project_id = $1`;

const HOLDER = `SELECT id::float8 AS id FROM search_segments
  WHERE project_id = $1 AND live AND erased_at IS NOT NULL LIMIT 1`;

/**
 * In the transaction that erases them: no search, count or completion sees what these receipts said again. It is
 * quick, since their segments are only written anew a few seconds later. Their erasure events bring back the rest.
 */
export async function forgetReceipts(
  { sql }: Queryable,
  projectId: string,
  actionIds: readonly string[],
): Promise<void> {
  await lockIndex(sql, projectId);
  const rows = await sql<{ seq: number }>(SEQS, [projectId, JSON.stringify(actionIds)]);
  await markDead(sql, projectId, new Map(rows.map(({ seq }) => [seq, "erased"])));
}

/** After that transaction: resolves once the index's tables hold nothing of what they said. */
export async function purgeReceipts(
  platform: Platform,
  projectId: string,
  actionIds: readonly string[],
): Promise<void> {
  const { db, stopping } = platform;
  await db.transaction(async (tx) => {
    // A segment that was being written may have read them.
    await forgetReceipts(tx, projectId, actionIds);
    await tx.prisma.searchSegment.deleteMany({ where: { projectId, live: false } });
  });
  while (!stopping.aborted) {
    const [holder] = await db.sql<{ id: number }>(HOLDER, [projectId]);
    if (!holder) return;
    await mergeInto(platform, projectId, [holder.id]);
  }
}
