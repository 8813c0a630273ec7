import { isoTime, type Sql } from "@/lib/db/database.ts";
import { joinedEvents, readJoined } from "@/lib/ledger/joined-events.ts";
import type { LedgerRecord, RecordHead } from "@/sdk/src/core/proof/record.ts";

const RECORDED_AT = isoTime("recorded_at");

/** For `ledger_events`: the columns of a `LedgerRecord`. */
export const RECORD_FIELDS = `seq::float8 AS seq, type, source, action_id, ${RECORDED_AT} AS recorded_at,
  content_hash, salt, content`;

const HEADS = `SELECT ${joinedEvents("type", "source", "action_id", RECORDED_AT, "content_hash")}
  FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $3::text::bigint`;

/** Of the records after position `after` and up to `last`. */
export function readHeads(sql: Sql, ledgerId: string, after: number, last: number): Promise<RecordHead[]> {
  return readJoined(sql, HEADS, [ledgerId, String(after), String(last)], (cells) => {
    const [seq, type = "", source = "", actionId, recorded_at = "", content_hash = ""] = cells;
    return { seq: Number(seq), type, source, action_id: actionId || null, recorded_at, content_hash };
  });
}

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
