import type { UndoCommand } from "../protocol/commands.ts";
import type { Action, Undo } from "./action.ts";
import type { Book } from "./book.ts";
import type { ActionEvent } from "./event.ts";
import { requireHolder } from "./finish.ts";
import { advance, timestamp } from "./step.ts";
import type { ActionView } from "./view.ts";

const TYPES = { started: "undo_started", completed: "undone", failed: "undo_failed" } as const;

/** Notes a rollback. The action did happen, so its status and its use of limits stay. A repeat changes nothing. */
export function recordUndo(book: Book, action: Action, { token, undo: told }: UndoCommand): void {
  requireHolder(action, token);
  const earlier = action.record.undo?.status;
  const duringPause =
    told.during_pause ?? (earlier ? action.record.undo?.during_pause : book.isPaused(action.agent));
  const undo: Undo = { ...told, during_pause: duringPause || undefined };
  const isNews = earlier === undefined || (earlier === "started" && undo.status !== "started");
  if (isNews && !action.erased && (action.record.outcome ?? action.record.late_outcome))
    advance(book, action, { type: TYPES[undo.status], status: action.status, data: { undo } });
}

/** The same event, for a process that has only a view of the action. */
export function undoEvent(agent: string, action: ActionView, undo: Undo): ActionEvent {
  return {
    action_id: action.id,
    version: action.version + 1,
    type: TYPES[undo.status],
    status: "completed",
    at: timestamp(Date.now()),
    source: action.source,
    agent,
    capability: action.capability,
    data: { undo },
  };
}
