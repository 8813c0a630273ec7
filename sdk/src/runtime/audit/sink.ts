import type { ActionEvent } from "../../core/action/event.ts";

/** Somewhere to keep events. If `write` throws or rejects for an action's start, the skill does not run. */
export interface AuditSink {
  write(event: ActionEvent): void | Promise<void>;
  close?(): void | Promise<void>;
}
