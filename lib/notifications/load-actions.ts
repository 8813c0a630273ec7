import type { Queryable } from "@/lib/db/database.ts";
import { roomForStored } from "@/lib/platform/memory-budget.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

const PIECE_BYTES = 2 ** 20;

const STATES = `
  SELECT state FROM (
    SELECT a.state, sum(octet_length(a.state)) OVER (ORDER BY wanted.place) - octet_length(a.state) AS bytes_before
    FROM json_array_elements_text($2::text::json) WITH ORDINALITY AS wanted (id, place),
      LATERAL (SELECT * FROM actions WHERE id = wanted.id OFFSET 0) a
    WHERE a.project_id = $1
  ) a WHERE bytes_before < ${PIECE_BYTES} ORDER BY bytes_before`;

/**
 * In the order given and a few at a time, since each may be large. They lack their working copies: only the masked
 * record may leave the console.
 */
export async function* loadActions(
  { sql }: Queryable,
  projectId: string,
  ids: string[],
): AsyncGenerator<Action> {
  for (let left = [...new Set(ids)]; left.length > 0;) {
    const states = (await sql<{ state: string }>(STATES, [projectId, JSON.stringify(left)])).map(
      ({ state }) => state,
    );
    if (states.length === 0) return;
    await roomForStored(projectId, states);
    for (const state of states) {
      const action = JSON.parse(state) as Action;
      left = left.slice(left.indexOf(action.id) + 1 || 1);
      yield action;
    }
  }
}

export async function loadAction(db: Queryable, projectId: string, id: string): Promise<Action | undefined> {
  for await (const action of loadActions(db, projectId, [id])) return action;
  return undefined;
}
