import { DAY_MS } from "../pawprint/duration.ts";
import type { HearCommand } from "../protocol/commands.ts";
import { awaitsClaim, type Action, type ActionStatus } from "./action.ts";
import type { Book } from "./book.ts";
import type { EventType } from "./event.ts";

// An answer can come after the process that asked has gone. Until its agent has heard, it is due to `work()`.

/** How long a worker has to deal with an ending before another is offered it. */
export const OFFER_MS = 30_000;
/** How long a caller that said it would wait has before a worker steps in. It may have died. */
export const CALLER_FIRST_MS = 1_000;
/** How long an identical call still gets a rejection, or a worker's result, that no caller has heard. */
const UNHEARD_MS = DAY_MS;
/** How long a repeat counts as a model's insisting, if the caller doesn't say which message it answers. */
const INSISTING_MS = 120_000;

/** From when the action is due to a worker, after an event of this type. */
export function dueAfter(type: EventType, action: Action, now: number): number | undefined {
  const { executor } = action.record.request;
  if ((executor !== "skill" && executor !== "hosted") || action.version === 1) return undefined;
  if (type === "commented" || type === "grant_made" || type === "late_outcome") return action.due;
  if (action.status === "approved" || ["rejected", "expired", "blocked", "settled"].includes(type)) {
    return now < (action.awaited ?? 0) ? now + CALLER_FIRST_MS : now;
  }
  // The worker that ran it tells of the outcome itself, unless it dies first.
  return action.worked && action.status !== "running" ? now + OFFER_MS : undefined;
}

/** Whether an identical call should join this action. */
export function attractsTwins({ status, record, worked, updated_at }: Action, now: number): boolean {
  if (awaitsClaim(status) || status === "running") return true;
  // Or a model would ask again without end.
  if (status === "rejected") return record.request.run_id !== undefined;
  return worked === true && now - Date.parse(updated_at) < UNHEARD_MS;
}

/** Whether an identical call in this turn is the user's new request, and not a model that insists after a rejection. */
export function isAskedAnew(action: Action, turn: string | undefined, now: number): boolean {
  const { status, heard, updated_at } = action;
  if (status !== "rejected") return false;
  if (turn !== undefined) return turn !== action.turn;
  return now >= (heard === undefined ? Date.parse(updated_at) + UNHEARD_MS : heard + INSISTING_MS);
}

function hasEnded(status: ActionStatus): boolean {
  return !awaitsClaim(status) && status !== "running";
}

export function isUntold({ status, due, worked, twin, heard }: Action): boolean {
  if (status === "rejected" && twin !== undefined && heard === undefined) return true;
  return hasEnded(status) && (due !== undefined || worked === true);
}

/** Whether a worker may have it now. Any number may try to claim an approval, but an ending goes to one at a time. */
export function offer(book: Book, action: Action): boolean {
  if (action.due === undefined || action.due > book.now) return false;
  if (hasEnded(action.status)) book.save({ ...action, due: book.now + OFFER_MS });
  return true;
}

/** The agent has dealt with this ending. Only a caller's hearing lets an identical call be a new action. */
export function hear(book: Book, action: Action, status: ActionStatus, by: HearCommand["by"]): void {
  if (action.status !== status || !isUntold(action)) return;
  if (by === "busy_worker") return book.save({ ...action, due: action.due && book.now + OFFER_MS });
  const heard = { ...action, due: undefined, worked: by === "worker" ? action.worked : undefined };
  if (status === "rejected") heard.heard ??= book.now;
  book.save(attractsTwins(heard, book.now) ? heard : { ...heard, twin: undefined });
}

/** Notes that a caller will wait this long for the action's review. */
export function awaitFor(book: Book, action: Action, waitMs: number | undefined): Action {
  if (!waitMs || action.status !== "pending" || book.now + waitMs <= (action.awaited ?? 0)) return action;
  const awaited = { ...action, awaited: book.now + waitMs };
  book.save(awaited);
  return awaited;
}
