import { statSync } from "node:fs";
import type { Action } from "../../core/action/action.ts";
import { applyEvent } from "../../core/action/event.ts";
import { reserveCharges, returnCharges } from "../../core/action/judge.ts";
import { messageOf, Refusal } from "../../core/refusal.ts";
import { offsetBefore, readEvents } from "../audit/read-events.ts";
import type { MemoryBook } from "./memory-book.ts";

/** Several processes write the file, and a clock can be set back. */
const DISORDER_MS = 2 * 60 * 60 * 1000;

/** Puts back what earlier processes used of the agent's limits, as the audit file tells it. */
export function restoreLimits(book: MemoryBook, agent: string, path: string, windowMs: number): void {
  const running = new Map<string, Action>();
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return;
    const from = offsetBefore(path, stats.size, Date.now() - windowMs - DISORDER_MS);
    for (const { event } of readEvents(path, from)) {
      if (event?.agent !== agent || event.source !== "agent" || event.type === "in_doubt") continue;
      const started = running.get(event.action_id);
      running.delete(event.action_id);
      if (started && (event.type === "failed" || event.type === "not_started")) {
        returnCharges(book, started, event.type);
      } else if (event.data.charges?.length) {
        const action = applyEvent(undefined, event);
        reserveCharges(book, action);
        running.set(action.id, action);
      }
    }
  } catch (error) {
    throw new Refusal("audit_unavailable", `What was used of the limits can't be read: ${messageOf(error)}`);
  }
}
