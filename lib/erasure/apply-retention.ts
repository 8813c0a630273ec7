import type { Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { isolated } from "@/lib/platform/isolated.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { eraseActions } from "./erase.ts";
import { oldEvents } from "./expired.ts";

/** Short pieces, since each holds up the project's calls. */
const PIECE_EVENTS = 200;
const PIECE_BYTES = 2 * 1024 * 1024;
/** A sweep waits for an hour's worth, since each has a part of the search index written anew. */
const SLACK_DAYS = 1 / 24;

const JOB = "Applying retention";

/** Projects take turns, so that one with years to erase holds up no other. */
export async function applyRetention(platform: Platform): Promise<void> {
  const { db, signals, stopping } = platform;
  const unfinished = new Set<string>();
  for (const { projectId, days, swept } of await db.prisma.retention.findMany()) {
    if (days === null) continue;
    const overdue = await isolated(platform, JOB, projectId, () =>
      oldEvents(db.sql, projectId, { after: Number(swept), days: days + SLACK_DAYS, most: 1 }),
    );
    if (overdue?.length) unfinished.add(projectId);
  }
  while (unfinished.size > 0 && !stopping.aborted) {
    for (const projectId of unfinished) {
      const swept = await isolated(platform, JOB, projectId, () =>
        db.transaction((tx) => sweepPiece(tx, projectId)),
      );
      if (swept) signals.send([topics.project(projectId)]);
      else unfinished.delete(projectId);
      await new Promise(setImmediate);
    }
  }
}

/** False once nothing more is old enough. */
async function sweepPiece(tx: Queryable, projectId: string): Promise<boolean> {
  // Under the lock, so that nothing is erased after retention has been turned off.
  await lockLedger(tx, projectId);
  const { days, swept } = await tx.prisma.retention.findUniqueOrThrow({ where: { projectId } });
  if (days === null) return false;
  let total = 0;
  const piece = (
    await oldEvents(tx.sql, projectId, { after: Number(swept), days, most: PIECE_EVENTS })
  ).filter(({ bytes }) => (total += bytes ?? 0) - (bytes ?? 0) < PIECE_BYTES);
  const last = piece.at(-1);
  if (!last) return false;
  const ids = piece.filter(({ bytes }) => bytes !== null).map(({ action_id }) => action_id);
  const { problems } = await eraseActions(tx, projectId, ids, { reason: "retention" });
  for (const problem of problems)
    logFault(`Retention kept a receipt of ${projectId} that disagrees with the ledger`, problem);
  await tx.prisma.retention.update({
    where: { projectId },
    data: { swept: last.seq, skipped: { increment: problems.length } },
  });
  return true;
}
