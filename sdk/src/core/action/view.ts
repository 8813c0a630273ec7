import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import type { Decision } from "../policy/decision.ts";
import type {
  Action,
  ActionRequest,
  ActionStatus,
  Answer,
  EventSource,
  GrantTerms,
  Outcome,
  PolicyVersions,
  Undo,
} from "./action.ts";
import { revisionOf } from "./action.ts";
import { isUntold } from "./untold.ts";

/** An action as its agent sees it. */
export interface ActionView {
  id: string;
  source: EventSource;
  capability: string;
  status: ActionStatus;
  version: number;
  revision: number;
  decision: Decision;
  policy?: PolicyVersions;
  /** Exact while the action is approved or running, and otherwise as recorded. */
  edits?: JsonObject;
  answer?: Answer;
  expires_at?: string;
  outcome?: Outcome;
  undo?: Undo;
  grant?: GrantTerms;
  /** An ending that the agent has not yet said it heard. */
  untold?: boolean;
  /** Only in answer to `read`: what was asked, with the working copy's call while there is one. */
  request?: ActionRequest;
}

export function viewOf(action: Action): ActionView {
  const { record } = action;
  return {
    id: action.id,
    source: action.source,
    capability: record.request.call.capability,
    status: action.status,
    version: action.version,
    revision: revisionOf(action),
    decision: record.decision,
    policy: record.policy,
    edits:
      action.status === "approved" || action.status === "running"
        ? (action.working?.edits ?? record.edits)
        : record.edits,
    answer: record.answer,
    expires_at: record.expires_at,
    outcome: record.outcome,
    undo: record.undo,
    grant: record.grant,
    untold: isUntold(action) || undefined,
  };
}

export function fullViewOf(action: Action): ActionView {
  const call: Call = action.working?.call ?? action.record.request.call;
  return { ...viewOf(action), request: { ...action.record.request, call } };
}
