import type { Sql } from "@/lib/db/database.ts";
import { joinedEvents, readJoined } from "@/lib/ledger/joined-events.ts";
import { weigh } from "@/lib/platform/json-weight.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { ErasureEvent } from "@/sdk/src/core/proof/erasure.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
export const PIECE_EVENTS = 1_000;
const PIECE_BYTES = 1024 * 1024;
/** Past this length an event is taken at its worst: all different words, each with entries of its own. */
const LONG_EVENT = 16 * 1024;
const INDEXED_BYTES = 32;

export interface LedgerRow {
  seq: number;
  /** Null for an administrative event. */
  actionId: string | null;
  /** Null once it is erased. */
  event: ActionEvent | ErasureEvent | null;
  length: number;
  /** About what the event takes in memory, as it is or once it is indexed. */
  weight: number;
}

const COLUMNS = joinedEvents("action_id", "content");

const PIECE = `
  SELECT ${COLUMNS} FROM (
    SELECT seq, action_id, content,
      sum(octet_length(content)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $2::text::bigint + ${PIECE_EVENTS}
  ) e WHERE coalesce(bytes_before, 0) < ${PIECE_BYTES}`;

const HISTORIES = `
  SELECT ${COLUMNS} FROM (
    SELECT e.seq, e.action_id, e.content, sum(octet_length(e.content))
      OVER (ORDER BY given.place RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW EXCLUDE GROUP) AS bytes_before
    FROM json_array_elements_text($2::text::json) WITH ORDINALITY AS given (id, place),
      LATERAL (SELECT * FROM ledger_events WHERE action_id = given.id OFFSET 0) e
    WHERE e.project_id = $1 AND e.seq <= $3::text::bigint
  ) e WHERE coalesce(bytes_before, 0) < ${PIECE_BYTES}`;

function rowOf([seq, actionId, content = ""]: string[]): LedgerRow {
  return {
    seq: Number(seq),
    actionId: actionId || null,
    event: content === "" ? null : eventIn(content),
    length: content.length,
    weight: content.length > LONG_EVENT ? content.length * INDEXED_BYTES : weigh(content),
  };
}

/** It is for the proofs to report a record that was ruined. It must not keep all the others from being found. */
function eventIn(content: string): LedgerRow["event"] {
  try {
    return JSON.parse(content) as LedgerRow["event"];
  } catch {
    return null;
  }
}

export function readPiece(sql: Sql, projectId: string, after: number): Promise<LedgerRow[]> {
  return readJoined(sql, PIECE, [projectId, String(after)], rowOf);
}

/** The events of these actions, up to a ledger position. If they are large, only those of the first few. */
export function readHistories(
  sql: Sql,
  projectId: string,
  actionIds: string[],
  upTo: number,
): Promise<LedgerRow[]> {
  return readJoined(sql, HISTORIES, [projectId, JSON.stringify(actionIds), String(upTo)], rowOf);
}
