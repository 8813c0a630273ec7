import type { Queryable } from "@/lib/db/database.ts";
import { binWithout } from "./index/bins.ts";
import { encodedWithout, type DocSet } from "./index/doc-set.ts";
import { NUMBERS, outlastsErasure, type Entry } from "./index/keys.ts";
import {
  allPages,
  deletePages,
  entriesOf,
  insertPages,
  pageOfEntries,
  type StoredPage,
} from "./index/pages.ts";
import { locate, lockIndex } from "./index/segments.ts";

const SEQS = `SELECT a.seq::float8 AS seq FROM json_array_elements_text($2::text::json) AS given (id),
  LATERAL (SELECT seq, project_id FROM actions WHERE id = given.id OFFSET 0) a WHERE a.project_id = $1`;

/**
 * Takes what these receipts said out of the index, in the transaction that erases them. Their status, agent,
 * capability, source and time still find them. The cost is one pass over each segment that holds any of them.
 */
export async function forgetReceipts(
  { sql }: Queryable,
  projectId: string,
  actionIds: readonly string[],
): Promise<void> {
  await lockIndex(sql, projectId);
  await sql("DELETE FROM search_segments WHERE project_id = $1 AND NOT live", [projectId]);
  const rows = await sql<{ seq: number }>(SEQS, [projectId, JSON.stringify(actionIds)]);
  const seqs = rows.map(({ seq }) => seq);
  for await (const { segment, docs } of locate(sql, projectId, seqs)) {
    for await (const pages of allPages(sql, segment.id)) {
      const stale: StoredPage[] = [];
      const fresh: StoredPage[] = [];
      for (const page of pages) {
        const entries = entriesOf(page.data);
        const left = entries.map((entry) => entryWithout(entry, docs, segment.size));
        if (left.every(([, payload], at) => payload === entries[at]?.[1])) continue;
        stale.push(page);
        const kept = left.filter(([, payload]) => payload !== "");
        if (kept.length > 0) fresh.push(pageOfEntries(kept));
      }
      if (stale.length > 0) await deletePages(sql, segment.id, stale);
      if (fresh.length > 0) await insertPages(sql, segment.id, fresh);
    }
  }
}

/** Its payload is empty if nothing is left of it. */
function entryWithout(entry: Entry, docs: DocSet, size: number): Entry {
  const [key, payload] = entry;
  const left: Entry = key.startsWith(NUMBERS)
    ? binWithout(entry, docs, size)
    : [key, encodedWithout(payload, docs, size)];
  return left[1] === payload || outlastsErasure(key) ? entry : left;
}
