import { onlyRow, type Sql } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { Draft } from "./draft.ts";
import { columnPrefix, TIME } from "./keys.ts";
import { insertPages, paginate } from "./pages.ts";
import { deleteSegments, encodeSeqs, lockIndex, LOCK_INDEX } from "./segments.ts";

// An erasure holds the lock, and deletes unfinished segments. So one that is finished read nothing since erased.
const BEGIN = `
  WITH locked AS (${LOCK_INDEX}), abandoned AS (
    DELETE FROM search_segments WHERE project_id = (SELECT project_id FROM locked)
      AND NOT live AND begun_at < now() - interval '10 minutes'
  )
  INSERT INTO search_segments (project_id) SELECT project_id FROM locked
  RETURNING id::float8 AS id, (SELECT indexed FROM locked) AS indexed`;

const FINISH = `
  UPDATE search_segments SET live = true, size = $2::text::int, length = $3::text::int, seqs = $4,
    min_seq = $5::text::bigint, max_seq = $6::text::bigint, min_time = $7::text::float8, max_time = $8::text::float8,
    dead = $9
  WHERE id = $1::text::bigint`;

/** Runs under the index's lock, just before the segment goes live. False, with nothing changed, drops it. */
export type Settle = (sql: Sql, indexed: number) => Promise<{ dead: string } | false>;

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
  for (const pages of paginate(draft.seal())) {
    if (stopping.aborted || !(await insertPages(db.sql, id, pages))) return deleteSegments(db.sql, [{ id }]);
    for (const { data } of pages) length += data.length;
    await new Promise(setImmediate);
  }

  await db.transaction(async ({ sql }) => {
    const indexedNow = await lockIndex(sql, projectId);
    const kept = await sql("SELECT 1 FROM search_segments WHERE id = $1::text::bigint", [String(id)]);
    const settled = kept.length > 0 && (await settle(sql, indexedNow));
    if (!settled || seqs.length === 0) return deleteSegments(sql, [{ id }]);
    const columns = [id, seqs.length, length, encodeSeqs(seqs), seqs[0], seqs.at(-1), ...times, settled.dead];
    await sql(FINISH, columns.map(String));
  });
}
