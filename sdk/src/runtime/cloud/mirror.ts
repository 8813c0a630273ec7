import type { ActionRequest, ActionStatus } from "../../core/action/action.ts";
import type { ActionEvent, EventType } from "../../core/action/event.ts";
import { denial, timestamp } from "../../core/action/step.ts";
import { undoEvent } from "../../core/action/undo.ts";
import type { ActionView } from "../../core/action/view.ts";
import type { Word } from "../../core/protocol/commands.ts";

/*
 * Under cloud policy the console makes the events. A local audit file gets this process's view of them: each
 * change that it caused or waited for.
 */

function typeOf(status: ActionStatus): EventType {
  if (status === "pending") return "review_requested";
  return status === "running" ? "started" : status;
}

function eventOf(agent: string, action: ActionView, data: ActionEvent["data"]): ActionEvent {
  const { id, version, status, capability } = action;
  const at = timestamp(Date.now());
  return {
    action_id: id,
    version,
    type: typeOf(status),
    status,
    at,
    source: "console",
    agent,
    capability,
    data,
  };
}

export function seenEvent(agent: string, action: ActionView, request?: ActionRequest): ActionEvent {
  const { decision, policy, edits, answer, expires_at } = action;
  return eventOf(agent, action, { request, decision, policy, edits, answer, expires_at });
}

export function toldEvent(agent: string, action: ActionView, word: Word): ActionEvent {
  if (word.op === "undo") return undoEvent(agent, action, word.undo);
  const version = action.version + 1;
  if (word.op === "cancel") return eventOf(agent, { ...action, version, status: "cancelled" }, {});
  if (word.op === "finish") {
    return eventOf(agent, { ...action, version, status: word.outcome.status }, { outcome: word.outcome });
  }
  const status = action.expires_at ? "approved" : "blocked";
  return {
    ...eventOf(agent, { ...action, version, status }, { decision: denial(word.because) }),
    type: "not_started",
  };
}
