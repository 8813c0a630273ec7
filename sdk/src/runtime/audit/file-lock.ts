import { mkdirSync, readdirSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pause } from "../../core/gate/timing.ts";
import { randomId } from "../crypto.ts";

/** A holder never awaits, so one this old was killed or frozen. */
const ABANDONED_AFTER_MS = 3_000;
const LONGEST_RETRY_MS = 8;

export interface Locked<Result> {
  result: Result;
  /** False if another process took the lock for abandoned, and so may not have seen what the work wrote. */
  kept: boolean;
}

/**
 * A lock between processes: a folder in which each contender makes a file, and the one that finds itself alone
 * goes ahead. No name is used twice, so removing an abandoned file can't remove a newer holder's.
 */
export class FileLock {
  /** Of this process's callers, only the first in line polls. */
  #line: Promise<unknown> = Promise.resolve();

  /** The lock is released as soon as `work` returns, so it covers nothing that `work` awaits. */
  hold<Result>(folder: string, work: () => Result): Promise<Locked<Result>> {
    const turn = this.#line.then(() => holdLock(folder, work));
    this.#line = turn.then(ignore, ignore);
    return turn;
  }
}

function ignore(): void {}

async function holdLock<Result>(folder: string, work: () => Result): Promise<Locked<Result>> {
  mkdirSync(folder, { recursive: true });
  for (;;) {
    const name = randomId();
    const own = join(folder, name);
    writeFileSync(own, "");
    try {
      const others = readdirSync(folder).filter((other) => other !== name);
      if (others.length === 0) return { result: work(), kept: remove(own) };
      for (const other of others) removeIfAbandoned(join(folder, other));
    } catch (error) {
      remove(own);
      throw error;
    }
    remove(own);
    await pause(Math.random() * LONGEST_RETRY_MS);
  }
}

function removeIfAbandoned(path: string): void {
  const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  // In either direction, since a clock can be set back.
  if (madeAt !== undefined && Math.abs(Date.now() - madeAt) > ABANDONED_AFTER_MS) remove(path);
}

/** False if it was gone already. */
function remove(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
}
