import type { Action, Erasure, EventSource, Executor, Outcome } from "../action/action.ts";
import type { ActionEvent } from "../action/event.ts";
import type { Decision } from "../policy/decision.ts";

const ERASED = { code: "erased", message: "The content of this receipt was erased." };

/**
 * The last event of an erased action, and the only one that keeps its content. It is not among `EVENT_TYPES`, so
 * no agent can report one.
 */
export interface ErasureEvent extends Omit<ActionEvent, "type" | "data"> {
  type: "erased";
  data: {
    reason: Erasure["reason"];
    /** Where in the ledger content was removed. */
    positions: number[];
    /** What the receipt goes on showing, so that this too can be proven. */
    kept: {
      source: EventSource;
      executor: Executor;
      effect: Decision["decision"];
      created_at: string;
      updated_at: string;
    };
  };
}

export function erasureEvent(action: Action, positions: number[], { at, reason, by }: Erasure): ErasureEvent {
  const { id, agent, source, status, version, created_at, updated_at, record } = action;
  const { executor, call } = record.request;
  const kept = { source, executor, effect: record.decision.decision, created_at, updated_at };
  return {
    action_id: id,
    version: version + 1,
    type: "erased",
    status,
    at,
    source: "console",
    agent,
    capability: call.capability,
    actor: by,
    data: { reason, positions, kept },
  };
}

/** What is left of an action. Its record has every required field, so whoever reads actions can read this one. */
export function erasedAction(event: ErasureEvent): Action {
  const { action_id: id, agent, capability, status, version, at, actor: by, data } = event;
  const { source, executor, effect, created_at, updated_at } = data.kept;
  const outcomes: Partial<Record<Action["status"], Outcome>> = {
    completed: { status: "completed" },
    failed: { status: "failed", error: ERASED },
  };
  return {
    id,
    agent,
    source,
    status,
    version,
    created_at,
    updated_at,
    record: {
      request: { executor, call: { capability, args: {}, context: {}, constraints: {} } },
      decision: { decision: effect, reasons: [], reason_codes: [], message: ERASED.message, risk_score: 0 },
      outcome: outcomes[status],
    },
    erased: { at, reason: data.reason, by },
  };
}
