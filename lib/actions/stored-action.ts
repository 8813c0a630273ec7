import type { Action, WorkingCopy } from "@/sdk/src/core/action/action.ts";

/** For `actions a`: the JSON of a `StoredAction`. */
export const STORED_ACTION = `'[' || a.seq || ',' || a.state || ',' || coalesce(
  (SELECT copy FROM working_copies w WHERE w.action_id = a.id AND w.project_id = a.project_id), 'null') || ']'`;

/** For `actions a`: its size, known without reading it. */
export const STORED_BYTES = `octet_length(a.state) + coalesce(
  (SELECT octet_length(copy) FROM working_copies w WHERE w.action_id = a.id AND w.project_id = a.project_id), 0)`;

/** Past this, an answer to an agent leaves further actions to the next. */
export const ANSWER_BYTES = 2 ** 20;

export type StoredAction = [seq: number, state: Action, working: WorkingCopy | null];

export function restore([, action, working]: StoredAction): Action {
  action.working = working ?? undefined;
  return action;
}

export function parseStored(json: string): Action {
  return restore(JSON.parse(json) as StoredAction);
}

/** The working copy is stored apart, so that ending the action leaves nothing of it. */
export function stateOf(action: Action): string {
  return JSON.stringify(action.working ? { ...action, working: undefined } : action);
}
