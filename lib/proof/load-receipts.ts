import { parseStored, STORED_ACTION } from "@/lib/actions/stored-action.ts";
import type { Sql } from "@/lib/db/database.ts";
import { roomForStored } from "@/lib/platform/memory-budget.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { LedgerRecord } from "@/sdk/src/core/proof/record.ts";
import { RECORD_FIELDS } from "./records.ts";

/** Both of the places that hold an action. */
export interface StoredReceipt {
  /** From `actions`, unless its row is gone or is no longer an action. */
  stored: Action | undefined;
  /** The columns beside it, by which lists are filtered. */
  listed: Pick<Action, "agent" | "source" | "status" | "version"> | undefined;
  records: LedgerRecord[];
}

// One statement, so one snapshot: any difference between the two is a real one.
const LOAD = `
  SELECT a.stored, a.listed, (
    SELECT json_agg(r ORDER BY r.seq)::text FROM (
      SELECT ${RECORD_FIELDS} FROM (SELECT * FROM ledger_events WHERE action_id = wanted.id OFFSET 0) e WHERE project_id = $1
    ) r) AS records
  FROM json_array_elements_text($2::text::json) AS wanted (id) LEFT JOIN LATERAL (
    SELECT ${STORED_ACTION} AS stored,
      json_build_object('agent', agent, 'source', source, 'status', status, 'version', version)::text AS listed
    FROM (SELECT * FROM actions WHERE id = wanted.id OFFSET 0) a WHERE a.project_id = $1
  ) a ON true`;

/** Those that the project has any trace of. */
export async function loadReceipts(
  sql: Sql,
  projectId: string,
  actionIds: readonly string[],
): Promise<StoredReceipt[]> {
  const rows = await sql<Record<keyof StoredReceipt, string | null>>(LOAD, [
    projectId,
    JSON.stringify(actionIds),
  ]);
  await roomForStored(
    projectId,
    rows.map(({ stored }) => stored),
  );
  return rows
    .filter(({ stored, records }) => stored ?? records)
    .map(({ stored, listed, records }) => ({
      stored: stored === null ? undefined : readable(stored),
      listed: listed === null ? undefined : (JSON.parse(listed) as StoredReceipt["listed"]),
      records: JSON.parse(records ?? "[]") as LedgerRecord[],
    }));
}

function readable(stored: string): Action | undefined {
  try {
    const action = parseStored(stored);
    return action.record.request.call && action.record.decision ? action : undefined;
  } catch {
    return undefined;
  }
}
