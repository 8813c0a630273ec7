import type { AbandonCommand } from "../protocol/commands.ts";
import { Refusal } from "../refusal.ts";
import { awaitsClaim, type Action, type Outcome, type Person } from "./action.ts";
import type { Book } from "./book.ts";
import { returnCharges } from "./judge.ts";
import { advance, denial } from "./step.ts";

const NOT_STARTED: Outcome = {
  status: "failed",
  error: { code: "not_started", message: "The agent gave this call up, and never started it." },
};

/** Records what the claim's holder saw. Delivering the same outcome again changes nothing. */
export function finish(book: Book, action: Action, token: string, outcome: Outcome): Action {
  requireHolder(action, token);
  if (action.erased) return action;
  const { status } = outcome;
  if (action.status === "running" || (action.status === "in_doubt" && status !== "in_doubt")) {
    if (status === "failed") returnCharges(book, action, "failed");
    return advance(book, action, { type: status, status, data: { outcome } });
  }
  if (status === "in_doubt" || !wasSettledByPerson(action) || action.record.late_outcome) return action;
  return advance(book, action, {
    type: "late_outcome",
    status: action.status,
    data: { late_outcome: outcome },
  });
}

/** Whether it was open in a backup, so that its record may lack what came after. */
function wasRestored({ source, record }: Action): boolean {
  return source === "console" && (record.decision.alerts?.some(({ code }) => code === "restored") ?? false);
}

export function requireHolder(action: Action, token: string): void {
  if (action.claim?.token !== token) {
    throw new Refusal("not_claim_holder", `This caller does not hold the claim on ${action.id}.`);
  }
}

export function wasSettledByPerson({ status, record }: Action): boolean {
  return (status === "completed" || status === "failed") && record.outcome?.status !== status;
}

/**
 * The holder of a claim says that it never started the skill, as when the reply that granted the claim was
 * lost. An approval, a key and a share of a limit are then not used up.
 */
export function abandon(book: Book, action: Action, { token, because, keep_review }: AbandonCommand): Action {
  if (action.erased) return action;
  // Another caller may have claimed and run it after this one gave up.
  if (action.status === "in_doubt" && wasRestored(action)) return action;
  if (action.claim?.token === token && wasSettledByPerson(action) && !wasRestored(action))
    return finish(book, action, token, NOT_STARTED);
  const started =
    action.claim?.token === token && (action.status === "running" || action.status === "in_doubt");
  // A caller that was told `blocked` must not leave a request behind for someone to approve.
  if (!started && (keep_review || action.opener !== token)) return action;
  returnCharges(book, action, "not_started");
  if (started && action.working) {
    return advance(book, action, { type: "not_started", status: "approved", data: { charges: [] } });
  }
  book.freeKeys(action.id);
  const data = { decision: denial(because), charges: [] };
  return advance(book, action, { type: "not_started", status: "blocked", data });
}

export function cancel(book: Book, action: Action, note: string | undefined): Action {
  if (!awaitsClaim(action.status)) return action;
  return advance(book, action, { type: "cancelled", status: "cancelled", data: { answer: { note } } });
}

export interface Settlement {
  by: Person;
  happened: boolean;
  note?: string;
}

/** A person's word on an action whose outcome nobody reported. */
export function settle(book: Book, action: Action, { by, happened, note }: Settlement): Action {
  if (action.status !== "in_doubt") {
    throw new Refusal("not_in_doubt", `This action is ${action.status}, so there is nothing to settle.`);
  }
  if (action.erased)
    throw new Refusal("not_in_doubt", "This action was erased, so it can no longer be settled.");
  if (!happened) returnCharges(book, action, "failed");
  const status = happened ? "completed" : "failed";
  return advance(book, action, { type: "settled", status, actor: by, data: { answer: { by, note } } });
}
