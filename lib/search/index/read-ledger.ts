import type { Sql } from "@/lib/db/database.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { ErasureEvent } from "@/sdk/src/core/proof/erasure.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
export const PIECE_EVENTS = 1_000;
const PIECE_BYTES = 2 * 1024 * 1024;

/** The event is null once it is erased, and both are for an administrative one. */
export type LedgerRow = [seq: number, actionId: string | null, event: ActionEvent | ErasureEvent | null];

// One text, which is far cheaper to carry and to parse than many rows.
const AS_JSON = `'[' || coalesce(string_agg('[' || seq || ',' || coalesce(to_json(action_id)::text || ',' ||
  coalesce(content, 'null'), 'null,null') || ']', ','), '') || ']' AS json`;

const PIECE = `
  SELECT ${AS_JSON} FROM (
    SELECT seq, action_id, content,
      sum(octet_length(content)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $2::text::bigint + ${PIECE_EVENTS}
  ) e WHERE coalesce(bytes_before, 0) < ${PIECE_BYTES}`;

const EARLIER = `
  SELECT e.seq::float8 AS seq, e.action_id, e.content FROM json_array_elements_text($2::text::json) AS given (id),
    LATERAL (SELECT * FROM ledger_events WHERE action_id = given.id OFFSET 0) e
  WHERE e.project_id = $1 AND e.seq <= $3::text::bigint ORDER BY e.seq`;

export async function readPiece(
  sql: Sql,
  projectId: string,
  after: number,
): Promise<{ rows: LedgerRow[]; length: number }> {
  const [{ json = "[]" } = {}] = await sql<{ json: string }>(PIECE, [projectId, String(after)]);
  return { rows: (JSON.parse(json) as LedgerRow[]).sort((a, b) => a[0] - b[0]), length: json.length };
}

/** The events of these actions, up to a ledger position. */
export async function readHistories(
  sql: Sql,
  projectId: string,
  actionIds: string[],
  upTo: number,
): Promise<{ rows: LedgerRow[]; length: number }> {
  const rows = await sql<{ seq: number; action_id: string; content: string | null }>(EARLIER, [
    projectId,
    JSON.stringify(actionIds),
    String(upTo),
  ]);
  return {
    rows: rows.map((row) => [row.seq, row.action_id, JSON.parse(row.content ?? "null") as LedgerRow[2]]),
    length: rows.reduce((sum, { content }) => sum + (content?.length ?? 0), 0),
  };
}
