import { refuseUnknownOptions } from "../../core/gate/known-options.ts";
import { checkWait } from "../../core/gate/request.ts";
import { messageOf } from "../../core/refusal.ts";
import { warn } from "../warn.ts";
import { sessions } from "./current.ts";
import { Transaction } from "./transaction.ts";
import type { RollbackEntry } from "./visit.ts";

export interface SessionOptions {
  /** The run of each call that names none. Without it, calls with no idempotency key get a made-up one. */
  runId?: string;
  /** Laid under each call's own context. */
  context?: object;
  /** How long a rollback waits for a pause to end. Past that, its undos fail without starting. Defaults to 0. */
  waitMs?: number;
  /** Told what the rollback did, before the error is thrown on. Without it, what failed is a process warning. */
  onRollback?: (entries: RollbackEntry[]) => unknown;
}

export interface Session {
  /** Finds the session's receipts. */
  readonly runId: string;
}

export async function runSession<Result>(
  work: (session: Session) => Result,
  options: SessionOptions,
): Promise<Awaited<Result>> {
  if (typeof work !== "function") throw new TypeError("session takes a function, and then its options.");
  refuseUnknownOptions(options, ["runId", "context", "waitMs", "onRollback"]);
  checkWait(options);
  const transaction = new Transaction(sessions.getStore(), options);
  try {
    const result = await sessions.run(transaction, async () => work({ runId: transaction.runId }));
    transaction.commit();
    return result;
  } catch (cause) {
    const { onRollback = warnOfLeftovers, waitMs = 0 } = options;
    const entries = await transaction.rollBack(waitMs);
    try {
      await onRollback(entries);
    } catch (error) {
      warn(`onRollback threw: ${messageOf(error)}`);
    }
    throw cause;
  }
}

function warnOfLeftovers(entries: RollbackEntry[]): void {
  for (const { actionId, capability, status, error } of entries) {
    if (["undo_failed", "in_doubt", "held", "ran_elsewhere"].includes(status))
      warn(`A rollback could not take back ${capability} (${actionId}): ${error?.message ?? status}`);
  }
}
