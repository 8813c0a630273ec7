import type { Queryable } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { catchUp } from "./index/index-ledger.ts";
import { mergeInto } from "./index/merge-segments.ts";
import { liveSegments, lockIndex, markDead, type Segment } from "./index/segments.ts";

const SEQS = `SELECT a.seq::float8 AS seq FROM json_array_elements_text($2::text::json) AS given (id),
  LATERAL (SELECT seq, project_id FROM actions WHERE id = given.id OFFSET 0) a WHERE a.project_id = $1`;

const PATIENCE_MS = 5_000;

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

/** After that transaction: resolves once the index's tables hold nothing of what was erased. */
export async function purgeErased(platform: Platform, projectId: string): Promise<void> {
  const { db, stopping } = platform;
  // A segment that was being written may have read them. If it is finished, their erasure events mark it.
  await db.transaction(async (tx) => {
    await lockIndex(tx.sql, projectId);
    await tx.prisma.searchSegment.deleteMany({ where: { projectId, live: false } });
  });
  await catchUp(platform, projectId, PATIENCE_MS);
  const live = (): Promise<Segment[]> => liveSegments(db.sql, projectId);
  for (const { id } of (await live()).filter(({ holdsErased }) => holdsErased)) {
    while (!stopping.aborted && (await live()).some((segment) => segment.id === id))
      await mergeInto(platform, projectId, [id]);
  }
}
