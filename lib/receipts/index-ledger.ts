import { onlyRow, type Sql } from "@/lib/db/database.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { addEventTerms } from "./terms.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_EVENTS = 200;
const PIECE_BYTES = 2 * 1024 * 1024;

const PROGRESS = `SELECT c.project_id, c.indexed::float8 AS indexed, h.size::float8 AS size
  FROM search_cursors c JOIN ledger_heads h USING (project_id)`;

const NEXT_PIECE = `
  SELECT e.seq::float8 AS seq, e.content,
    (SELECT seq::float8 FROM (SELECT * FROM actions WHERE id = e.action_id OFFSET 0) a WHERE a.project_id = $1) AS receipt
  FROM (
    SELECT *, sum(octet_length(content)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $2::text::bigint + ${PIECE_EVENTS}
  ) e WHERE coalesce(bytes_before, 0) < ${PIECE_BYTES} ORDER BY e.seq`;

// Moving the cursor and adding the terms are one statement, so two instances never index an event twice.
const ADD_TERMS = `
  WITH moved AS (
    UPDATE search_cursors SET indexed = $3::text::bigint WHERE project_id = $1 AND indexed = $2::text::bigint
    RETURNING project_id
  )
  INSERT INTO receipt_terms AS t (project_id, seq, terms)
  SELECT * FROM moved, json_to_recordset($4::text::json) AS given (seq bigint, terms text[])
  ON CONFLICT (project_id, seq) DO UPDATE SET terms = t.terms || excluded.terms`;

interface Progress {
  project_id: string;
  indexed: number;
  size: number;
}

const piecesUnderWay = perConsole("index pieces", () => new Map<string, Promise<void>>());

/** Resolves once every event that the project has now can be searched for. */
export async function indexProject(platform: Platform, projectId: string): Promise<void> {
  const progress = async (): Promise<Progress> =>
    onlyRow(await platform.db.sql<Progress>(`${PROGRESS} WHERE c.project_id = $1`, [projectId]));
  const first = await progress();
  for (
    let { indexed } = first;
    indexed < first.size && !platform.stopping.aborted;
    { indexed } = await progress()
  ) {
    const underWay = piecesUnderWay(platform);
    if (!underWay.has(projectId)) {
      underWay.set(
        projectId,
        indexPiece(platform.db.sql, projectId, indexed).finally(() => underWay.delete(projectId)),
      );
    }
    await underWay.get(projectId);
    await new Promise(setImmediate);
  }
}

/** Terms are gathered after the commit, which keeps their index off the path of a call. */
export async function indexAllProjects(platform: Platform): Promise<void> {
  for (const { project_id } of await platform.db.sql<Progress>(`${PROGRESS} WHERE c.indexed < h.size`)) {
    await indexProject(platform, project_id);
  }
}

async function indexPiece(sql: Sql, projectId: string, indexed: number): Promise<void> {
  const events = await sql<{ seq: number; content: string | null; receipt: number | null }>(NEXT_PIECE, [
    projectId,
    String(indexed),
  ]);
  const receipts = new Map<number, Set<string>>();
  for (const { content, receipt } of events) {
    if (content === null || receipt === null) continue;
    const terms = receipts.get(receipt) ?? new Set<string>();
    addEventTerms(JSON.parse(content) as ActionEvent, terms);
    if (terms.size > 0) receipts.set(receipt, terms);
  }
  const rows = [...receipts].map(([seq, terms]) => ({ seq, terms: [...terms] }));
  const { seq: last } = onlyRow(events.slice(-1));
  await sql(ADD_TERMS, [projectId, String(indexed), String(last), JSON.stringify(rows)]);
}
