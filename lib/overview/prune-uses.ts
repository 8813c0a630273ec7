import type { Platform } from "@/lib/platform/platform.ts";
import { SLICES_PER_DOUBLING } from "@/sdk/src/core/policy/limits.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_BUCKETS = 10;
/** Well over the number of slices in a century, so that each piece removes something. */
const PIECE_USES = 2_000;
const SHORTEST_REST_MS = 5_000;

/**
 * Keeps the last row of each slice of time. Totals are cumulative, so that row stands for those before it. Uses and
 * refunds must be cut at the same places, or a refund could count in a window that its use is not in.
 */
const thinning = (table: string, order: string): string => `
  DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM (
      SELECT r.ctid, row_number() OVER (PARTITION BY due.bucket, width, floor(r.at / width) ORDER BY ${order}) AS place
      FROM due
      CROSS JOIN LATERAL (SELECT ctid, * FROM ${table} WHERE bucket = due.bucket AND at <= due.up_to OFFSET 0) r
      CROSS JOIN LATERAL power(2, floor(ln(greatest(due.now - r.at, 1) / ${SLICES_PER_DOUBLING}) / ln(2))) AS width
    ) ranked WHERE place > 1))`;

const useAt = (place: number): string =>
  `(SELECT at FROM limit_uses WHERE bucket = b.bucket ORDER BY at OFFSET ${place} LIMIT 1)`;

// A bucket that nobody uses is looked at ever more seldom, until one row is left of it.
const PRUNE = `
  WITH due AS MATERIALIZED (
    SELECT bucket, now, least(piece_end, now - longest_window_ms) AS up_to,
      CASE WHEN piece_end < now - longest_window_ms THEN now WHEN ${useAt(1)} IS NOT NULL
        THEN now + greatest(${SHORTEST_REST_MS}, longest_window_ms / 4, now - b.at) END AS next
    FROM (
      SELECT b.*, $1::text::float8 AS now, ${useAt(PIECE_USES)} AS piece_end FROM limit_buckets b
      WHERE prune_at <= $1::text::float8 ORDER BY prune_at LIMIT ${PIECE_BUCKETS} FOR UPDATE SKIP LOCKED
    ) b
  ), uses AS (${thinning("limit_uses", "r.at DESC, r.seq DESC")}),
  refunds AS (${thinning("limit_refunds", "r.at DESC")})
  UPDATE limit_buckets b SET prune_at = due.next FROM due WHERE b.bucket = due.bucket RETURNING b.bucket`;

/** Merges the uses that have left their window. They are not forgotten, since a Pawprint can lengthen a window. */
export async function pruneUses({ db, stopping }: Platform, now = Date.now()): Promise<void> {
  while (!stopping.aborted && (await db.sql(PRUNE, [String(now)])).length > 0)
    await new Promise(setImmediate);
}
