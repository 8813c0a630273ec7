// The index is a set of segments, each of up to 32,768 receipts. A receipt that changes goes into a new segment,
// and is marked dead in its old one.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { onlyRow, type Sql } from "@/lib/db/database.ts";
import {
  addDoc,
  addEncoded,
  allDocs,
  countDocs,
  encodeSet,
  noDocs,
  subtract,
  type DocSet,
} from "./doc-set.ts";

export interface Segment {
  id: number;
  size: number;
  minSeq: number;
  maxSeq: number;
  minTime: number;
  maxTime: number;
  /** Encoded. */
  dead: string;
  /** Whether its pages still hold what an erased receipt said. */
  holdsErased: boolean;
}

const LIVE = `
  SELECT id::float8 AS id, size, min_seq::float8 AS "minSeq", max_seq::float8 AS "maxSeq",
    min_time AS "minTime", max_time AS "maxTime", dead, erased_at IS NOT NULL AS "holdsErased"
  FROM search_segments WHERE project_id = $1 AND live ORDER BY max_seq DESC`;

const LOCK = `INSERT INTO search_cursors AS c (project_id) VALUES ($1)
  ON CONFLICT (project_id) DO UPDATE SET indexed = c.indexed RETURNING indexed::float8 AS indexed`;

const MARK_DEAD = `UPDATE search_segments
  SET dead = $2, erased_at = CASE WHEN $3::text::boolean THEN now() ELSE erased_at END WHERE id = $1::text::bigint`;

export const AMONG_IDS = "id = ANY (string_to_array($1::text, ',')::bigint[])";

/** The one with the newest receipt first. */
export function liveSegments(sql: Sql, projectId: string): Promise<Segment[]> {
  return sql<Segment>(LIVE, [projectId]);
}

export function idsOf(segments: readonly Pick<Segment, "id">[]): string {
  return segments.map(({ id }) => id).join();
}

export function livingDocs({ size, dead }: Segment): DocSet {
  return subtract(allDocs(size), addEncoded(noDocs(size), dead));
}

/** Holds off the project's other changes to its index until the transaction ends. Returns how far it reaches. */
export async function lockIndex(sql: Sql, projectId: string): Promise<number> {
  return onlyRow(await sql<{ indexed: number }>(LOCK, [projectId])).indexed;
}

/** As the steps between them, which are small and compress well. */
export function encodeSeqs(seqs: Float64Array): string {
  const steps = Uint32Array.from(seqs, (seq, doc) => seq - (seqs[doc - 1] ?? seq));
  return deflateRawSync(steps).toString("base64");
}

/** The ledger position of each receipt of each segment, rising. A segment that is gone has none. */
export async function readSeqs(sql: Sql, segments: readonly Segment[]): Promise<Float64Array[]> {
  const rows = await sql<{ id: number; seqs: string }>(
    `SELECT id::float8 AS id, seqs FROM search_segments WHERE ${AMONG_IDS}`,
    [idsOf(segments)],
  );
  return segments.map(({ id, size, minSeq }) => {
    const row = rows.find((row) => row.id === id);
    if (!row) return new Float64Array();
    const steps = new Uint32Array(size);
    inflateRawSync(Buffer.from(row.seqs, "base64"), { chunkSize: size * 4 + 64 }).copy(
      Buffer.from(steps.buffer),
    );
    const seqs = new Float64Array(size);
    for (let doc = 0, seq = minSeq; doc < size; doc++) seqs[doc] = seq += steps[doc] as number;
    return seqs;
  });
}

/** Why the receipts at these ledger positions are no longer what the segments say. */
export type Deaths = Map<number, "changed" | "erased">;

/** In every segment that has them. The caller holds the lock. */
export async function markDead(sql: Sql, projectId: string, deaths: Deaths): Promise<void> {
  if (deaths.size === 0) return;
  const wanted = [...deaths.keys()];
  for (const segment of await liveSegments(sql, projectId)) {
    const { id, size, minSeq, maxSeq } = segment;
    if (!wanted.some((seq) => seq >= minSeq && seq <= maxSeq)) continue;
    const [seqs = []] = await readSeqs(sql, [segment]);
    const dead = addEncoded(noDocs(size), segment.dead);
    const causes = new Set<string>();
    seqs.forEach((seq, doc) => {
      const cause = deaths.get(seq);
      if (!cause) return;
      addDoc(dead, doc);
      causes.add(cause);
    });
    if (countDocs(dead) === size) await deleteSegments(sql, [segment]);
    else if (causes.size > 0)
      await sql(MARK_DEAD, [String(id), encodeSet(dead, size), String(causes.has("erased"))]);
  }
}

export async function deleteSegments(sql: Sql, segments: readonly Pick<Segment, "id">[]): Promise<void> {
  await sql(`DELETE FROM search_segments WHERE ${AMONG_IDS}`, [idsOf(segments)]);
}
