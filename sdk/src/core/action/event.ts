import type { Action, ActionRecord, ActionStatus, EventSource, Person } from "./action.ts";

export const EVENT_TYPES = [
  "blocked",
  "simulated",
  "unsupported_goal",
  "review_requested",
  "edited",
  "escalated",
  "commented",
  "approval_added",
  "approved",
  "grant_made",
  "rejected",
  "expired",
  "cancelled",
  "started",
  "released",
  "not_started",
  "completed",
  "failed",
  "in_doubt",
  "settled",
  "late_outcome",
  "undo_started",
  "undone",
  "undo_failed",
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** One step in an action's life: a line of an audit file, and a row of the console's ledger. */
export interface ActionEvent {
  action_id: string;
  /** Its place among the action's events, from 1. */
  version: number;
  type: EventType;
  /** The action's status after it. */
  status: ActionStatus;
  at: string;
  source: EventSource;
  agent: string;
  capability: string;
  actor?: Person;
  /** The fields of the record that it sets. The first event sets at least the request and the decision. */
  data: Partial<ActionRecord>;
}

/** Events are the only way a record changes, so a receipt always agrees with its timeline. */
export function applyEvent(action: Action | undefined, event: ActionEvent): Action {
  const { status, version, at } = event;
  if (action) {
    // Assigning to a plain copy is several times faster than a literal that spreads and then sets fields.
    const record = Object.assign({}, action.record, event.data);
    return Object.assign({ ...action }, { status, version, updated_at: at, record });
  }
  return {
    id: event.action_id,
    agent: event.agent,
    source: event.source,
    status,
    version,
    created_at: at,
    updated_at: at,
    record: event.data as ActionRecord,
    working: undefined,
    claim: undefined,
    twin: undefined,
    opener: undefined,
    asked: undefined,
    due: undefined,
    worked: undefined,
  };
}
