import { Refusal } from "../refusal.ts";
import { isOpen, type Action, type Person } from "./action.ts";
import type { Book } from "./book.ts";
import { advance } from "./step.ts";

const MOST_EVENTS = 500;

/** A word between reviewers. It never reaches the agent. */
export function comment(book: Book, action: Action, by: Person, text: string): Action {
  if (!isOpen(action.status) || action.erased) {
    throw new Refusal(
      "already_decided",
      `This action is ${action.erased ? "erased" : action.status}, so it takes no more comments.`,
    );
  }
  if (action.version >= MOST_EVENTS)
    throw new Refusal("invalid_request", "This action has too many comments.");
  return advance(book, action, {
    type: "commented",
    status: action.status,
    actor: by,
    data: { comment: text },
  });
}
