import type { ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id } from "@/lib/platform/fields.ts";
import { roomForStored, whileHolding } from "@/lib/platform/memory-budget.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { parseStored, STORED_ACTION, STORED_BYTES } from "./stored-action.ts";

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

const SIZE = `SELECT ${STORED_BYTES} AS bytes
  FROM (SELECT * FROM actions WHERE id = $2 OFFSET 0) a WHERE a.project_id = $1`;

/** For an operation that shows one action in full: those who ask for large ones take turns. */
export function inTurnIfLarge<Input extends { action_id: string }, Output>(
  work: (scope: ProjectScope, input: Input) => Promise<Output>,
): typeof work {
  return async (scope, input) => {
    const { platform, project } = scope;
    const [row] = id.safeParse(input.action_id).success
      ? await platform.db.sql<{ bytes: number }>(SIZE, [project.id, input.action_id])
      : [];
    return whileHolding(project.id, row?.bytes ?? 0, () => work(scope, input));
  };
}
