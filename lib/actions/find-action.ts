import type { ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id } from "@/lib/platform/fields.ts";
import { roomForStored } from "@/lib/platform/memory-budget.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { parseStored, STORED_ACTION } from "./stored-action.ts";

const FIND = `SELECT ${STORED_ACTION} AS stored
  FROM (SELECT * FROM actions WHERE id = $2 OFFSET 0) a WHERE a.project_id = $1`;

export async function findAction({ platform, project }: ProjectScope, actionId: string): Promise<Action> {
  const [row] = id.safeParse(actionId).success
    ? await platform.db.sql<{ stored: string }>(FIND, [project.id, actionId])
    : [];
  if (!row) refuse("unknown_action", "This project has no such action.");
  await roomForStored(project.id, [row.stored]);
  return parseStored(row.stored);
}
