import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { Action } from "../../core/action/action.ts";
import { applyEvent } from "../../core/action/event.ts";
import { reserveCharges, returnCharges } from "../../core/action/judge.ts";
import { messageOf, Refusal } from "../../core/refusal.ts";
import { parseEvent } from "../audit/read-events.ts";
import type { MemoryBook } from "./memory-book.ts";

/** Synchronous, so that even the first `decide` knows what was used. */
function* linesOf(path: string): Generator<string> {
  const descriptor = openSync(path, "r");
  const [chunk, decoder] = [Buffer.alloc(2 ** 20), new TextDecoder()];
  try {
    let rest = "";
    for (let size; (size = readSync(descriptor, chunk)) > 0;) {
      const lines = (rest + decoder.decode(chunk.subarray(0, size), { stream: true })).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
    yield rest;
  } finally {
    closeSync(descriptor);
  }
}

/** Puts back what earlier processes used of the agent's limits, as the audit file tells it. */
export function restoreLimits(book: MemoryBook, agent: string, path: string): void {
  const running = new Map<string, Action>();
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return;
    for (const line of linesOf(path)) {
      const event = parseEvent(line);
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
