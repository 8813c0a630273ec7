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
  isEmpty,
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
}

const LIVE = `
  SELECT id::float8 AS id, size, min_seq::float8 AS "minSeq", max_seq::float8 AS "maxSeq",
    min_time AS "minTime", max_time AS "maxTime", dead
  FROM search_segments WHERE project_id = $1 AND live ORDER BY max_seq DESC`;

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
  return onlyRow(await sql<{ indexed: number }>(LOCK_INDEX, [projectId])).indexed;
}

export const LOCK_INDEX = `INSERT INTO search_cursors AS c (project_id) VALUES ($1)
  ON CONFLICT (project_id) DO UPDATE SET indexed = c.indexed RETURNING project_id, indexed::float8 AS indexed`;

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

/** Where these receipts are, dead or alive. */
export async function* locate(
  sql: Sql,
  projectId: string,
  wanted: readonly number[],
): AsyncGenerator<{ segment: Segment; docs: DocSet }> {
  if (wanted.length === 0) return;
  const isWanted = new Set(wanted);
  for (const segment of await liveSegments(sql, projectId)) {
    if (!wanted.some((seq) => seq >= segment.minSeq && seq <= segment.maxSeq)) continue;
    const docs = noDocs(segment.size);
    const [seqs] = await readSeqs(sql, [segment]);
    seqs?.forEach((seq, doc) => isWanted.has(seq) && addDoc(docs, doc));
    if (!isEmpty(docs)) yield { segment, docs };
  }
}

export async function markDead(sql: Sql, segment: Segment, docs: DocSet): Promise<void> {
  const { id, size } = segment;
  const dead = addEncoded(docs.slice(), segment.dead);
  if (countDocs(dead) === size) return deleteSegments(sql, [segment]);
  await sql("UPDATE search_segments SET dead = $2 WHERE id = $1::text::bigint", [
    String(id),
    encodeSet(dead, size),
  ]);
}

export async function deleteSegments(sql: Sql, segments: readonly Pick<Segment, "id">[]): Promise<void> {
  await sql(`DELETE FROM search_segments WHERE ${AMONG_IDS}`, [idsOf(segments)]);
}
