import type { Decision } from "../policy/decision.ts";
import type { Problem } from "../refusal.ts";
import {
  awaitsClaim,
  isOpen,
  type Action,
  type ActionRecord,
  type ActionStatus,
  type Person,
} from "./action.ts";
import type { Book } from "./book.ts";
import { applyEvent, type ActionEvent, type EventType } from "./event.ts";
import { attractsTwins, dueAfter } from "./untold.ts";

/** One transition, ready to be written. */
export interface Step extends Partial<
  Pick<Action, "working" | "claim" | "twin" | "turn" | "worked" | "opener">
> {
  type: EventType;
  status: ActionStatus;
  data?: Partial<ActionRecord>;
  actor?: Person;
}

/** Opens an action with its first event. */
export function begin(book: Book, id: string, agent: string, step: Step & { data: ActionRecord }): Action {
  return write(book, undefined, { id, agent, capability: step.data.request.call.capability }, step);
}

export function advance(book: Book, action: Action, step: Step): Action {
  const { id, agent, record } = action;
  return write(book, action, { id, agent, capability: record.request.call.capability }, step);
}

function write(
  book: Book,
  previous: Action | undefined,
  subject: { id: string; agent: string; capability: string },
  step: Step,
): Action {
  const event: ActionEvent = {
    action_id: subject.id,
    version: (previous?.version ?? 0) + 1,
    type: step.type,
    status: step.status,
    at: timestamp(book.now),
    source: book.source,
    agent: subject.agent,
    capability: subject.capability,
    actor: step.actor,
    data: step.data ?? {},
  };
  const action = applyEvent(previous, event);
  action.working = isOpen(action.status) ? (step.working ?? action.working) : undefined;
  action.claim = awaitsClaim(action.status) ? undefined : (step.claim ?? action.claim);
  action.opener = awaitsClaim(action.status) ? (step.opener ?? action.opener) : undefined;
  action.worked = action.claim && (step.worked ?? action.worked);
  action.twin = attractsTwins(action, book.now) ? (step.twin ?? action.twin) : undefined;
  if (step.turn) action.turn = step.turn;
  action.due = dueAfter(step.type, action, book.now);
  if (step.type === "review_requested" || step.type === "edited") action.asked = action.version;
  if (step.type === "review_requested" && previous) action.returned = action.version;
  book.save(action, event);
  return action;
}

let latest = { time: Number.NaN, text: "" };

/** Formatting a date costs more than the rest of a transition, and a batch shares one instant. */
export function timestamp(time: number): string {
  if (time !== latest.time) latest = { time, text: new Date(time).toISOString() };
  return latest.text;
}

/** A refusal that comes from Pawly itself rather than from a Pawprint's entry. */
export function denial({ code, message }: Problem): Decision {
  return {
    decision: "deny",
    reasons: [{ code, effect: "deny", message, key: code }],
    reason_codes: [code],
    message,
    risk_score: 0,
  };
}
