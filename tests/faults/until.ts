import { setTimeout as sleep } from "node:timers/promises";

/** Resolves to whether the condition came true in time. */
export async function until(condition: () => unknown, withinMs: number, everyMs = 5) {
  for (const end = Date.now() + withinMs; Date.now() < end; await sleep(everyMs))
    if (await condition()) return true;
  return false;
}
