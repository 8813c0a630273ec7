import { BatchBook } from "@/lib/actions/batch-book.ts";
import { LazyReads } from "@/lib/actions/lazy-reads.ts";
import { loadBatch } from "@/lib/actions/load-batch.ts";
import { prepareWrite } from "@/lib/actions/write-batch.ts";
import type { Session } from "@/lib/db/long-session.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import type { Action, Person } from "@/sdk/src/core/action/action.ts";
import { advance, type Step } from "@/sdk/src/core/action/step.ts";

export interface Precautions {
  inDoubt: number;
  grants: number;
}

const OPERATOR: Person = { id: "server", name: "The server's operator" };

// Any of these may have been ended since, and each is easily made again.
const END_CREDENTIALS = `DELETE FROM sessions; DELETE FROM invitations; UPDATE users SET credentials_changed_at = now()`;

// An SDK may know a stamp from after the backup, so the count of switches leaps past any that it can have seen.
const PAUSE = `
  INSERT INTO pauses AS p (project_id, agent, paused, switches, by, at)
  SELECT id, '', true, extract(epoch FROM now()) / 10, 'a restore', now() FROM projects
  ON CONFLICT (project_id, agent) DO UPDATE
    SET paused = true, switches = greatest(p.switches + 1, excluded.switches), by = excluded.by, at = excluded.at
  RETURNING project_id`;

const END_GRANTS = `UPDATE grants SET revoked_at = now() WHERE revoked_at IS NULL AND expires_at > now() AND uses < max_uses
  RETURNING id, project_id, agent`;

const OPEN = `SELECT id FROM actions WHERE project_id = $1 AND status IN ('pending', 'approved', 'running')
  AND source = 'console' ORDER BY seq`;

/** The world went on after the backup, and nothing here knows how. So nothing may run on what it says. */
export async function makeSafe(session: Session, madeAt: string): Promise<Precautions> {
  const { sql } = session;
  const actor = OPERATOR;
  await session.script(END_CREDENTIALS);
  for (const { project_id } of await sql<{ project_id: string }>("SELECT project_id FROM ledger_heads"))
    await recordChange(session, project_id, { type: "backup_restored", actor, data: { made_at: madeAt } });

  const grants = await sql<{ id: string; project_id: string; agent: string }>(END_GRANTS);
  for (const { id, project_id, agent } of grants)
    await recordChange(session, project_id, { type: "grant_revoked", actor, data: { grant_id: id, agent } });

  const precautions = { inDoubt: 0, grants: grants.length };
  for (const { project_id } of await sql<{ project_id: string }>(PAUSE)) {
    await recordChange(session, project_id, { type: "paused", actor, data: { agent: null } });
    for (const { id } of await sql<{ id: string }>(OPEN, [project_id])) {
      const book = new BatchBook(
        project_id,
        await loadBatch(sql, project_id, [{ ids: [id] }]),
        new LazyReads(),
      );
      const action = book.find(id) as Action;
      advance(book, action, doubt(action, madeAt));
      if (!(await prepareWrite(book)(sql))) throw new Error("The ledger's head moved during the restore.");
      precautions.inDoubt++;
    }
  }
  return precautions;
}

/** A pending request too: it may have been approved and run since, and a second approval would run it again. */
function doubt({ status, record: { decision } }: Action, madeAt: string): Step {
  const message = `The console was restored from a backup of ${madeAt}, when this was ${status}. It may have run since.`;
  const alerts = [...(decision.alerts ?? []), { level: "warning", code: "restored", message } as const];
  return { type: "in_doubt", status: "in_doubt", data: { decision: { ...decision, alerts } } };
}
