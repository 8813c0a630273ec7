import { stateOf } from "@/lib/actions/stored-action.ts";
import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import { appendParameters, withAppend } from "@/lib/ledger/append.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { compareWithEvents } from "@/lib/proof/compare.ts";
import { loadReceipts } from "@/lib/proof/load-receipts.ts";
import { forgetReceipts } from "@/lib/search/forget-receipts.ts";
import { isErasable, type Action, type Erasure } from "@/sdk/src/core/action/action.ts";
import { erasedAction, erasureEvent, type ErasureEvent } from "@/sdk/src/core/proof/erasure.ts";
import { isErasableByRetention } from "./expired.ts";

const IDS = "ANY (ARRAY(SELECT json_array_elements_text($2::text::json)))";

/** The tables whose rows about an action go with its content. Its idempotency keys and its uses of limits stay. */
const HOLDERS = ["working_copies", "reviews", "review_viewers", "review_sightings", "grants", "deliveries"];

const FORGET = `WITH ${HOLDERS.map((table) => `from_${table} AS (DELETE FROM ${table} WHERE action_id = ${IDS} AND project_id = $1)`).join()}
  UPDATE ledger_events SET salt = NULL, content = NULL
  WHERE project_id = $1 AND seq = ANY (ARRAY(SELECT json_array_elements_text($3::text::json)::bigint))`;

const RECORD = `${withAppend()}, replaced AS (
    UPDATE actions a SET state = given.state, version = given.version, run = NULL
    FROM head, json_to_recordset($6::text::json) AS given (id text, version int, state text)
    WHERE a.id = given.id AND a.project_id = $1
  ) SELECT project_id FROM head`;

export interface Erased {
  /** As they now are. */
  actions: Action[];
  /** What is wrong with those that disagree with the ledger. Erasing one would destroy the evidence. */
  problems: string[];
}

/** Erases the content of those of these actions that may be erased, and records each erasure in the ledger. */
export async function eraseActions(
  tx: Queryable,
  projectId: string,
  actionIds: readonly string[],
  why: Omit<Erasure, "at">,
): Promise<Erased> {
  const head = await lockLedger(tx, projectId);
  const erasure = { ...why, at: new Date(head.now).toISOString() };
  const mayErase = why.reason === "retention" ? isErasableByRetention : isErasable;
  const events: ErasureEvent[] = [];
  const actions: Action[] = [];
  const problems: string[] = [];
  for (const receipt of await loadReceipts(tx.sql, projectId, actionIds)) {
    const { action, problem } = compareWithEvents(receipt);
    if (problem) problems.push(problem);
    if (problem || !action || action.erased || !mayErase(action)) continue;
    const event = erasureEvent(
      action,
      receipt.records.map(({ seq }) => seq),
      erasure,
    );
    events.push(event);
    // What tells a repeated call, outcome or report from a new one stays, so that nothing can run again.
    const { claim, twin, turn, heard, due, worked, reported } = action;
    actions.push({ ...erasedAction(event), claim, twin, turn, heard, due, worked, reported });
  }
  if (actions.length === 0) return { actions, problems };

  const ids = actions.map(({ id }) => id);
  await forgetReceipts(tx, projectId, ids);
  await tx.sql(FORGET, [
    projectId,
    JSON.stringify(ids),
    JSON.stringify(events.flatMap(({ data }) => data.positions)),
  ]);
  const rows = actions.map((action) => ({ id: action.id, version: action.version, state: stateOf(action) }));
  onlyRow(await tx.sql(RECORD, [...appendParameters(projectId, head, events), JSON.stringify(rows)]));
  return { actions, problems };
}
