import type { Queryable } from "@/lib/db/database.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

const STATES = `
  SELECT a.state FROM json_array_elements_text($2::text::json) AS wanted (id),
    LATERAL (SELECT * FROM actions WHERE id = wanted.id OFFSET 0) a
  WHERE a.project_id = $1`;

/** By id, and without their working copies: only the masked record may leave the console. */
export async function loadActions(
  { sql }: Queryable,
  projectId: string,
  ids: string[],
): Promise<Map<string, Action>> {
  const rows = await sql<{ state: string }>(STATES, [projectId, JSON.stringify([...new Set(ids)])]);
  return new Map(rows.map(({ state }) => JSON.parse(state) as Action).map((action) => [action.id, action]));
}
