import type { Queryable } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { lockLedger, type Head } from "./head.ts";

/** One transaction while the ledger's other writers wait, on every instance. `wakes` are signalled after its commit. */
export async function changeUnderLock<Result>(
  { db, signals }: Platform,
  ledgerId: string,
  wakes: readonly string[],
  change: (tx: Queryable, head: Head) => Promise<Result>,
): Promise<Result> {
  const result = await db.transaction(async (tx) => change(tx, await lockLedger(tx, ledgerId)));
  signals.send(wakes);
  return result;
}
