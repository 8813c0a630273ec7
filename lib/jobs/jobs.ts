import { setTimeout as sleep } from "node:timers/promises";
import { passDeadlines } from "@/lib/actions/pass-deadlines.ts";
import { giveWay } from "@/lib/actions/rush.ts";
import { applyRetention } from "@/lib/erasure/apply-retention.ts";
import { pruneDeliveries } from "@/lib/notifications/outbox/prune.ts";
import { runOutbox } from "@/lib/notifications/outbox/run-outbox.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { sealAllLedgers } from "@/lib/proof/seal-all.ts";
import { gatherAllBuckets } from "@/lib/overview/gather-buckets.ts";
import { pruneUses } from "@/lib/overview/prune-uses.ts";
import { forgetViewers } from "@/lib/reviews/presence.ts";
import { indexAllProjects } from "@/lib/search/index/index-ledger.ts";
import { mergeSegments } from "@/lib/search/index/merge-segments.ts";
import { tendEmbeddedDatabase } from "./tend-embedded-database.ts";

interface Job {
  name: string;
  everyMs: number;
  /** Nothing goes wrong if it is a few seconds late. */
  givesWay?: true;
  run(platform: Platform): Promise<void>;
}

const AFTER_FAULT_MS = 5_000;

async function forgetExpiredSignIns({ db }: Platform): Promise<void> {
  await db.prisma.session.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  await db.prisma.signInThrottle.deleteMany({ where: { resetsAt: { lt: new Date() } } });
}

/** Each is safe to run on several instances at once. */
const JOBS: Job[] = [
  { name: "Passing deadlines", everyMs: 250, run: passDeadlines },
  { name: "Indexing receipts", everyMs: 1_000, givesWay: true, run: indexAllProjects },
  { name: "Sealing ledgers", everyMs: 2_000, givesWay: true, run: sealAllLedgers },
  { name: "Applying retention", everyMs: 60_000, run: applyRetention },
  { name: "Merging the search index", everyMs: 1_000, givesWay: true, run: mergeSegments },
  { name: "Sending notifications", everyMs: 0, run: runOutbox },
  { name: "Pruning deliveries", everyMs: 600_000, run: pruneDeliveries },
  { name: "Tending the database", everyMs: 10_000, givesWay: true, run: tendEmbeddedDatabase },
  { name: "Gathering the use of limits", everyMs: 5_000, givesWay: true, run: gatherAllBuckets },
  { name: "Pruning the use of limits", everyMs: 5_000, givesWay: true, run: pruneUses },
  { name: "Forgetting viewers", everyMs: 600_000, run: forgetViewers },
  { name: "Forgetting expired sign-ins", everyMs: 3_600_000, run: forgetExpiredSignIns },
];

/** Resolves once the console is stopping and no job is at work. */
export async function runJobs(platform: Platform): Promise<void> {
  await Promise.all(JOBS.map((job) => repeat(platform, job)));
}

async function repeat(platform: Platform, { name, everyMs, givesWay, run }: Job): Promise<void> {
  const { stopping: signal } = platform;
  for (let delay = everyMs; await sleep(delay, true, { signal }).catch(() => false);) {
    try {
      if (givesWay) await giveWay(platform);
      await run(platform);
      delay = everyMs;
    } catch (error) {
      logFault(`${name} failed`, error);
      platform.metrics?.jobFailures.inc({ job: name });
      delay = Math.max(everyMs, AFTER_FAULT_MS);
    }
  }
}
