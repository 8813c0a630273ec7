import type { Action, ActionRecord, ActionStatus } from "../../core/action/action.ts";
import type { Alert } from "../../core/call.ts";
import type { Decision } from "../../core/policy/decision.ts";

/** How much JSON the whole actions may come to: several thousand of them, with small results. */
const MOST_CHARACTERS = 4 * 2 ** 20;

const ALLOWED: Decision = {
  decision: "allow",
  reasons: [],
  reason_codes: [],
  message: "This call was decided earlier.",
  risk_score: 0,
};

const RESULT_DROPPED: Alert = {
  level: "warning",
  code: "result_dropped",
  message: "This call ran earlier, but its result is no longer kept in memory.",
  action: "Its audit record has the result.",
};

/** All that a repeat needs to be told how the action ended, and a rollback to be noted. */
interface Summary {
  status: ActionStatus;
  capability: string;
  version: number;
  token: string | undefined;
  /** Left out for a plain success. */
  details: Partial<ActionRecord> | undefined;
}

/** Stands in for the parts of a record that are not at hand. */
export function bareRecord(capability: string): ActionRecord {
  const call = { capability, args: {}, context: {}, constraints: {} };
  return { request: { executor: "skill", call }, decision: ALLOWED };
}

/** The ended actions that have an idempotency key. None is forgotten, but only the latest keep their results. */
export class KeyedActions {
  readonly #whole = new Map<string, { action: Action; size: number }>();
  readonly #summaries = new Map<string, Summary>();
  #size = 0;
  #agent = "";

  has(id: string): boolean {
    return this.#whole.has(id) || this.#summaries.has(id);
  }

  find(id: string): Action | undefined {
    const whole = this.#whole.get(id);
    if (whole) return whole.action;
    const summary = this.#summaries.get(id);
    return summary && actionOf(id, this.#agent, summary);
  }

  keep(action: Action): void {
    const size = JSON.stringify(action).length;
    this.#size += size - (this.#whole.get(action.id)?.size ?? 0);
    this.#whole.set(action.id, { action, size });
    this.#agent = action.agent;
    if (this.#size <= MOST_CHARACTERS) return;
    // Many at a time, since each walk of a Map first passes over the entries that were deleted from its front.
    for (const [id, oldest] of this.#whole) {
      if (this.#size <= MOST_CHARACTERS * 0.9) return;
      this.#summaries.set(id, summaryOf(oldest.action));
      this.#whole.delete(id);
      this.#size -= oldest.size;
    }
  }
}

function summaryOf({ status, version, claim, record }: Action): Summary {
  const { request, decision, outcome, answer, undo } = record;
  const details =
    status === "completed"
      ? undo && { undo }
      : { answer, outcome, decision: status === "blocked" ? { ...decision, reasons: [] } : ALLOWED };
  return { status, capability: request.call.capability, version, token: claim?.token, details };
}

function actionOf(
  id: string,
  agent: string,
  { status, capability, version, token, details }: Summary,
): Action {
  const record = bareRecord(capability);
  if (status === "completed") {
    record.outcome = { status };
    record.decision = { ...ALLOWED, alerts: [RESULT_DROPPED] };
  }
  return {
    id,
    agent,
    source: "agent",
    status,
    version,
    created_at: "",
    updated_at: "",
    record: { ...record, ...details },
    claim: token === undefined ? undefined : { token, lease_ms: Infinity, lease_ends: Infinity },
  };
}
