import { setTimeout as sleep } from "node:timers/promises";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";

/** A commit is this large only when calls had to wait for the one before. */
const RUSH_EVENTS = 50;
const CALM_AFTER_MS = 200;
/** Under lasting load, work that can wait gets its turn all the same, or it would never catch up. */
const LONGEST_WAIT_MS = 5_000;

const rush = perConsole("rush", () => ({ until: 0 }));

export function noteCommit(platform: Platform, events: number): void {
  if (events >= RUSH_EVENTS) rush(platform).until = performance.now() + CALM_AFTER_MS;
}

/** Lets a burst of calls go first. */
export async function giveWay(platform: Platform): Promise<void> {
  const latest = performance.now() + LONGEST_WAIT_MS;
  while (performance.now() < Math.min(rush(platform).until, latest) && !platform.stopping.aborted)
    await sleep(CALM_AFTER_MS / 2);
}
