import type { Queryable } from "@/lib/db/database.ts";
import { rulesAt } from "@/lib/pawprints/rules.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { BatchBook } from "./batch-book.ts";
import { LazyReads } from "./lazy-reads.ts";
import type { Loaded, Needs } from "./load-batch.ts";
import { recallAfter } from "./recall.ts";
import { prepareWrite, type Write } from "./write-batch.ts";

export interface Batch {
  book: BatchBook;
  /** The given file beside the version that is published as this batch commits. */
  rulesFor(agent: string, fileHash: string | undefined): Promise<Rules>;
}

/** Transitions to make. `run` may be called more than once, so it must change nothing but the book. */
export interface Job<Result> {
  needs: Needs;
  /** A person's word, which doesn't wait behind a busy agent's backlog. */
  urgent?: true;
  run(batch: Batch): Result | Promise<Result>;
}

export interface Queued extends Job<unknown> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Jobs that have run in memory. None of them is answered until the write has succeeded. */
export interface Draft {
  book: BatchBook;
  answers: (() => void)[];
  /** Undefined when there is nothing to write. */
  write: Write | undefined;
}

export function needsOf(jobs: readonly Queued[]): Needs[] {
  return jobs.map(({ needs }) => needs);
}

export async function draft(
  platform: Platform,
  db: Queryable,
  projectId: string,
  jobs: readonly Queued[],
  loaded: Loaded,
): Promise<Draft> {
  const reads = new LazyReads();
  for (;;) {
    const book = new BatchBook(projectId, loaded, reads);
    const drafted = await runJobs(platform, db, book, jobs, reads);
    if (drafted) return drafted;
    await reads.fetchMissing(db, projectId, book.now);
  }
}

/** Drafts the next batch while the database writes the one ahead. Undefined if that takes any read. */
export async function draftAfter(
  platform: Platform,
  ahead: BatchBook,
  jobs: readonly Queued[],
): Promise<Draft | undefined> {
  const guess = recallAfter(platform, ahead, needsOf(jobs));
  const reads = new LazyReads();
  return guess && runJobs(platform, platform.db, new BatchBook(ahead.projectId, guess, reads), jobs, reads);
}

/** Undefined if a read was missing. */
async function runJobs(
  platform: Platform,
  db: Queryable,
  book: BatchBook,
  jobs: readonly Queued[],
  reads: LazyReads,
): Promise<Draft | undefined> {
  const rulesFor: Batch["rulesFor"] = (agent, fileHash) =>
    rulesAt(platform, db, {
      projectId: book.projectId,
      agent,
      fileHash,
      publishedVersion: book.loaded.policies.get(agent)?.version ?? 0,
    });
  const answers: Draft["answers"] = [];
  for (const job of jobs) answers.push(await answerOf(job, { book, rulesFor }));
  if (reads.missing) return undefined;
  // A refusal that rests on what was read apart from the head is checked against the head like any change.
  const writes = book.changed.size > 0 || book.changedKeys.size > 0 || reads.used;
  return { book, answers, write: writes ? prepareWrite(book) : undefined };
}

async function answerOf(job: Queued, batch: Batch): Promise<() => void> {
  try {
    const result = await job.run(batch);
    return () => job.resolve(result);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return () => job.reject(error);
  }
}
