import { Refusal } from "../refusal.ts";
import type { Book } from "./book.ts";
import { applyEvent, type ActionEvent } from "./event.ts";
import { wasSettledByPerson } from "./finish.ts";

/** How long a reported start may go without its outcome before it is in doubt. */
const SILENCE_MS = 60 * 60_000;
/** What is left out would name a person, or set a clock that is the agent's own to keep. */
const KEPT = [
  "decision",
  "policy",
  "headline",
  "revision",
  "edits",
  "facts",
  "charges",
  "outcome",
  "undo",
] as const;

/**
 * Takes in an event that an agent decided by itself. It can't touch an action that the console governs or name
 * an approver. False if it is dropped, as one that arrived before is, whether from the agent or from its file.
 */
export function report(
  book: Book,
  agent: string,
  reported: ActionEvent,
  source: "agent" | "import" = "agent",
): boolean {
  const action = book.find(reported.action_id);
  if (action && (action.erased || action.source === "console" || action.agent !== agent)) return false;
  if (action && (action.reported ?? action.version) >= reported.version) return false;
  if (!action && !(reported.data.request && reported.data.decision)) {
    throw new Refusal("unknown_action", `The first event of ${reported.action_id} has not arrived.`);
  }

  const { request, outcome, undo, answer } = reported.data;
  const data: ActionEvent["data"] = action ? {} : { request };
  const copy = <Field extends keyof typeof data>(field: Field): void => {
    if (reported.data[field] !== undefined) data[field] = reported.data[field];
  };
  KEPT.forEach(copy);
  if (answer) data.answer = { note: answer.note };
  const late =
    action &&
    wasSettledByPerson(action) &&
    (undo
      ? { status: action.status }
      : ({ type: "late_outcome", status: action.status, data: { late_outcome: outcome } } as const));
  const version = (action?.version ?? 0) + 1;
  const { action_id, type, status, at, capability } = reported;
  const event: ActionEvent = { action_id, version, type, status, at, source, agent, capability, data };
  Object.assign(event, late);
  // Nobody holds its claim, since no token is empty. It is there to lapse if the outcome never comes.
  const claim = { token: "", lease_ms: SILENCE_MS, lease_ends: book.now + SILENCE_MS };
  const next = applyEvent(action, event);
  next.reported = reported.version;
  next.claim = event.status === "running" ? claim : undefined;
  book.save(next, event);
  return true;
}
