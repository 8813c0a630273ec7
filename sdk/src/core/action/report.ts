import { Refusal } from "../refusal.ts";
import type { Book } from "./book.ts";
import { applyEvent, type ActionEvent } from "./event.ts";

/**
 * Takes in an event that an agent decided by itself. It can't touch an action that the console governs or name
 * an approver, and one that arrived before is dropped.
 */
export function report(book: Book, agent: string, reported: ActionEvent): void {
  const action = book.find(reported.action_id);
  if (action && (action.source !== "agent" || action.agent !== agent || action.version >= reported.version))
    return;
  if (!action && !(reported.data.request && reported.data.decision)) {
    throw new Refusal("unknown_action", `The first event of ${reported.action_id} has not arrived.`);
  }

  const data = { ...reported.data };
  delete data.approvals;
  // The agent's own clock expires its reviews.
  delete data.expires_at;
  if (action) delete data.request;
  if (data.answer) data.answer = { note: data.answer.note };
  const event: ActionEvent = { ...reported, source: "agent", agent, actor: undefined, data };
  book.save(applyEvent(action, event), event);
}
