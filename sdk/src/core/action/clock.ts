import { Refusal } from "../refusal.ts";
import { awaitsClaim, type Action } from "./action.ts";
import type { Book } from "./book.ts";
import { advance } from "./step.ts";

function endOf({ status, claim, record }: Action): number | undefined {
  if (status === "running") return claim?.lease_ends;
  return awaitsClaim(status) && record.expires_at ? Date.parse(record.expires_at) : undefined;
}

/** When the action changes by itself: its review escalates or expires, or its lease lapses. */
export function deadlineOf(action: Action): number | undefined {
  const end = endOf(action);
  if (end === undefined || action.status !== "pending") return end;
  const coming = (action.record.escalations ?? []).filter(({ done }) => !done);
  return Math.min(end, ...coming.map(({ at }) => Date.parse(at)));
}

/** The action as it stands now. Every transition reads through this, so none can act after a deadline. */
export function current(book: Book, id: string): Action | undefined {
  const action = book.find(id);
  if (!action || book.now < (deadlineOf(action) ?? Infinity)) return action;
  if (book.now < (endOf(action) ?? Infinity)) {
    const escalations = action.record.escalations?.map((each) => ({
      ...each,
      done: Date.parse(each.at) <= book.now,
    }));
    return advance(book, action, { type: "escalated", status: "pending", data: { escalations } });
  }
  const status = action.status === "running" ? "in_doubt" : "expired";
  return advance(book, action, { type: status, status });
}

/** With `agent`, another agent's action is as good as missing. */
export function requireCurrent(book: Book, id: string, agent?: string): Action {
  const action = current(book, id);
  if (!action || (agent !== undefined && action.agent !== agent)) {
    throw new Refusal("unknown_action", `There is no action ${id}${agent ? ` for the agent ${agent}` : ""}.`);
  }
  return action;
}
