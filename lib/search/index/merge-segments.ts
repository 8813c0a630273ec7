import { isolated } from "@/lib/platform/isolated.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { buildSegment } from "./build-segment.ts";
import { docsOf, encodeDocs, MOST_DOCS, subtract } from "./doc-set.ts";
import { pacer } from "./pace.ts";
import { allPages, entriesOf } from "./pages.ts";
import { deleteSegments, liveSegments, livingDocs, readSeqs, type Segment } from "./segments.ts";

const MERGED_AT_ONCE = 8;
/** Bounds a merge's memory when receipts are large. */
const MOST_LENGTH = 24 * 1024 * 1024;

// Only segments of a like size are merged, so that a receipt is written again just a few times.
const CROWDED = `
  SELECT project_id, json_agg(json_build_array(id, fill) ORDER BY id)::text AS segments FROM (
    SELECT project_id, id, greatest(size / ${MOST_DOCS}.0, length / ${MOST_LENGTH}.0)::float8 AS fill
    FROM search_segments WHERE live
  ) s WHERE fill <= 0.5 GROUP BY project_id, least(floor(-ln(fill) / ln(${MERGED_AT_ONCE})), 3)
  HAVING count(*) >= ${MERGED_AT_ONCE} OR sum(fill) > 1`;

// Retention erases piece by piece, so a segment is left until that has passed it.
const HOLDING_ERASED = `SELECT project_id, id::float8 AS id FROM search_segments
  WHERE live AND erased_at < now() - interval '5 seconds'`;

/** Every search reads each segment, so the small ones that live traffic makes are merged into large ones. */
export async function mergeSegments(platform: Platform): Promise<void> {
  const merge = (projectId: string, ids: number[]): Promise<void> =>
    isolated(platform, "Merging the search index", projectId, () => mergeInto(platform, projectId, ids));
  for (const row of await platform.db.sql<{ project_id: string; segments: string }>(CROWDED)) {
    if (platform.stopping.aborted) return;
    let filled = 0;
    const fitting = (JSON.parse(row.segments) as [number, number][]).filter(
      ([, fill]) => (filled += fill) <= 1,
    );
    await merge(
      row.project_id,
      fitting.map(([id]) => id),
    );
  }
  for (const { project_id, id } of await platform.db.sql<{ project_id: string; id: number }>(HOLDING_ERASED))
    if (!platform.stopping.aborted) await merge(project_id, [id]);
}

/** Replaces these segments with one that has only their living receipts. */
export function mergeInto(platform: Platform, projectId: string, ids: number[]): Promise<void> {
  const { db } = platform;
  return buildSegment(platform, projectId, async (draft) => {
    const sources = (await liveSegments(db.sql, projectId)).filter(({ id }) => ids.includes(id));
    const seqs = await readSeqs(db.sql, sources);
    if (seqs.some(({ length }) => length === 0)) return () => Promise.resolve(false);
    const pace = pacer();
    const seqOf = (source: number, doc: number): number => seqs[source]?.[doc] as number;
    for (const [at, source] of sources.entries()) {
      const docs = new Int32Array(source.size).fill(-1);
      for (const doc of docsOf(livingDocs(source))) docs[doc] = draft.add(seqOf(at, doc));
      for await (const pages of allPages(db.sql, source.id)) {
        for (const { data } of pages) {
          await pace();
          draft.absorb(entriesOf(data), docs);
        }
      }
    }

    return async (sql) => {
      const live = new Map((await liveSegments(sql, projectId)).map((segment) => [segment.id, segment]));
      if (!sources.every(({ id }) => live.has(id))) return false;
      const diedMeanwhile = new Set(
        sources.flatMap((source, at) =>
          docsOf(subtract(livingDocs(source), livingDocs(live.get(source.id) as Segment))).map((doc) =>
            seqOf(at, doc),
          ),
        ),
      );
      await deleteSegments(sql, sources);
      const dead = [...draft.seqs()].flatMap((seq, doc) => (diedMeanwhile.has(seq) ? doc : []));
      const holdsErased = dead.length > 0 && sources.some(({ id }) => live.get(id)?.holdsErased);
      return { dead: encodeDocs(dead, draft.size), holdsErased };
    };
  });
}
