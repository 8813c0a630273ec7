import type { Sql } from "@/lib/db/database.ts";
import type { LedgerRecord } from "@/sdk/src/core/proof/record.ts";

/** For `ledger_events`: the columns of a `RecordHead`. */
export const HEAD_FIELDS = `seq::float8 AS seq, type, source, action_id,
  to_char(recorded_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS recorded_at, content_hash`;

export const RECORD_FIELDS = `${HEAD_FIELDS}, salt, content`;

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_RECORDS = 512;
const PIECE_BYTES = 2 * 1024 * 1024;

const PIECE = `
  SELECT ${RECORD_FIELDS} FROM (
    SELECT *, sum(octet_length(content)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $3::text::bigint
  ) e WHERE coalesce(bytes_before, 0) < ${PIECE_BYTES} ORDER BY e.seq`;

/** The records after position `after` and up to `last`. */
export async function* piecesOf(
  sql: Sql,
  ledgerId: string,
  after: number,
  last: number,
): AsyncGenerator<LedgerRecord[]> {
  for (let from = after; from < last;) {
    const to = Math.min(last, from + PIECE_RECORDS);
    const records = await sql<LedgerRecord>(PIECE, [ledgerId, String(from), String(to)]);
    from = records.at(-1)?.seq ?? to;
    yield records;
    await new Promise(setImmediate);
  }
}
