import { randomId, sha256 } from "../runtime/crypto.ts";
import { sessions } from "../runtime/session/current.ts";

/**
 * The idempotency key of a model's call, whose `text` is all that it asks. A numbered id names a call only within a
 * run. Outside one, a key of its own keeps the call from joining its twin in another conversation.
 */
export function keyOfCall(id: string, name: string, text: string, runId: string | undefined): string {
  const isInRun = (runId ?? sessions.getStore()?.givenRunId) !== undefined;
  return isInRun || isUnique(id, name) ? sha256(id + text) : randomId();
}

/** Whether an id has a random part. Some providers number their calls instead: `call_0`, `functions.search:0`. */
export function isUnique(id: string, name: string): boolean {
  const parts = id.match(/[\da-f]{8}-[\da-f]{4}-|[\da-z]{16,}/gi) ?? [];
  return parts.some((part) => !/0{8}/.test(part) && !name.includes(part.replace(/\d+$/, "") || " "));
}
