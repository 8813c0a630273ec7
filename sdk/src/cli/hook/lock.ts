import { mkdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { pause } from "../../core/gate/timing.ts";

const RETRY_MS = 10;
/** A holder keeps it for one decision, so one this old was killed. */
const ABANDONED_AFTER_MS = 30_000;

/** Waits until this process alone holds the lock, and keeps it until the process ends. */
export async function holdLock(path: string): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const remove = (): void => rmSync(path, { recursive: true, force: true });
  for (;;) {
    try {
      mkdirSync(path);
      return void process.once("exit", remove);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const since = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - since > ABANDONED_AFTER_MS) remove();
    await pause(RETRY_MS);
  }
}
