import { onlyRow, type Sql } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { Draft } from "./draft.ts";
import { columnPrefix, TIME } from "./keys.ts";
import { pacer } from "./pace.ts";
import { insertPages, paginate } from "./pages.ts";
import { deleteSegments, encodeSeqs, lockIndex, type Segment } from "./segments.ts";

const BEGIN = `
  WITH abandoned AS (
    DELETE FROM search_segments WHERE project_id = $1 AND NOT live AND begun_at < now() - interval '10 minutes'
  )
  INSERT INTO search_segments (project_id) VALUES ($1) RETURNING id::float8 AS id,
    coalesce((SELECT indexed::float8 FROM search_cursors WHERE project_id = $1), 0) AS indexed`;

const FINISH = `
  UPDATE search_segments SET live = true, size = $2::text::int, length = $3::text::int, seqs = $4,
    min_seq = $5::text::bigint, max_seq = $6::text::bigint, min_time = $7::text::float8, max_time = $8::text::float8,
    dead = $9, erased_at = CASE WHEN $10::text::boolean THEN now() END
  WHERE id = $1::text::bigint`;

/** Runs under the index's lock, just before the segment goes live. False, with nothing changed, drops it. */
export type Settle = (sql: Sql, indexed: number) => Promise<Pick<Segment, "dead" | "holdsErased"> | false>;

/** Writes the draft that `fill` makes in short statements, and then shows it to searches all at once. */
export async function buildSegment(
  { db, stopping }: Platform,
  projectId: string,
  fill: (draft: Draft, indexed: number) => Promise<Settle>,
): Promise<void> {
  const { id, indexed } = onlyRow(await db.sql<{ id: number; indexed: number }>(BEGIN, [projectId]));
  const draft = new Draft();
  const settle = await fill(draft, indexed);
  const seqs = draft.seqs();
  const times = draft.rangeOf(columnPrefix(TIME));
  let length = 0;
  const pace = pacer();
  for (const pages of paginate(draft.seal())) {
    await pace();
    if (pages.length === 0) continue;
    if (stopping.aborted || !(await insertPages(db.sql, id, pages))) return deleteSegments(db.sql, [{ id }]);
    for (const { data } of pages) length += data.length;
  }

  await db.transaction(async ({ sql }) => {
    const indexedNow = await lockIndex(sql, projectId);
    const kept = await sql("SELECT 1 FROM search_segments WHERE id = $1::text::bigint", [String(id)]);
    const settled = kept.length > 0 && (await settle(sql, indexedNow));
    if (!settled || seqs.length === 0) return deleteSegments(sql, [{ id }]);
    const columns = [id, seqs.length, length, encodeSeqs(seqs), seqs[0], seqs.at(-1), ...times, settled.dead];
    await sql(FINISH, [...columns, settled.holdsErased].map(String));
  });
}
