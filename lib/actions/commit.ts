import { isLostConnection, type Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { noteCommit } from "./rush.ts";
import { lockLedger, type Head } from "@/lib/ledger/head.ts";
import { logFault } from "@/lib/platform/log.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { CALLER_FIRST_MS } from "@/sdk/src/core/action/untold.ts";
import type { BatchBook } from "./batch-book.ts";
import { CommitQueue, type Turn } from "./commit-queue.ts";
import { draft, needsOf, type Draft, type Job, type Queued } from "./draft.ts";
import { loadBatch, needed, type Loaded } from "./load-batch.ts";
import { recall, remember } from "./recall.ts";

/** A project has a queue only while one of its commits is on its way. */
const queues = perConsole("commit queues", () => new Map<string, CommitQueue>());

/** Resolves once the job's changes are on disk. Jobs that arrive during one commit share the next. */
export function commit<Result>(platform: Platform, projectId: string, job: Job<Result>): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    const busy = queues(platform).get(projectId);
    const queue = busy ?? new CommitQueue(platform, projectId);
    queue.add({ ...job, resolve, reject });
    if (!busy) void drain(queue);
  });
}

async function drain(queue: CommitQueue): Promise<void> {
  const { platform, projectId } = queue;
  queues(platform).set(projectId, queue);
  for (let turn; (turn = queue.next());) {
    await commitTogether(queue, turn);
    // The embedded database never yields to the network, so without this no second job would ever join.
    await new Promise(setImmediate);
  }
  queues(platform).delete(projectId);
}

async function commitTogether(queue: CommitQueue, { jobs, drafted }: Turn): Promise<void> {
  const { platform, projectId } = queue;
  const { db } = platform;
  const stopTimer = platform.metrics?.commits.startTimer();
  let committed: Committed;
  try {
    const guess = drafted ? undefined : recall(platform, projectId, needsOf(jobs));
    committed =
      (drafted && (await save(queue, db, drafted))) ??
      (guess && (await attempt(queue, db, jobs, guess))) ??
      (await attempt(queue, db, jobs)) ??
      (await attemptLocked(queue, jobs));
  } catch (error) {
    if (isLostConnection(error)) return leaveUnknown(platform, projectId, jobs, error);
    // They may be too much together, and one that the database won't take must not sink the others.
    if (jobs.length === 1) return jobs[0]?.reject(error);
    const half = Math.ceil(jobs.length / 2);
    await commitTogether(queue, { jobs: jobs.slice(0, half) });
    await new Promise(setImmediate);
    return commitTogether(queue, { jobs: jobs.slice(half) });
  }
  // The changes are on disk, so whatever fails from here on, no job is run again or told that it failed.
  const { book, head, answers } = committed;
  for (const answer of answers) answer();
  try {
    stopTimer?.();
    for (const { type } of book.events) platform.metrics?.events.inc({ type });
    noteCommit(platform, book.events.length);
    remember(platform, book, head);
    queue.committed(book);
    announce(platform, projectId, book);
  } catch (error) {
    logFault("A step after a commit failed", error, { project: projectId });
  }
}

/** The write may have landed. Run again, a job could be refused for its own change, or make it twice. */
function leaveUnknown({ signals }: Platform, projectId: string, jobs: Queued[], error: unknown): void {
  const actions = needed(needsOf(jobs), "ids").map(topics.action);
  signals.send([...actions, topics.work(projectId), topics.project(projectId)]);
  for (const job of jobs) job.reject(error);
}

interface Committed extends Draft {
  head: Head;
}

/** Reads, decides and writes with no lock. Undefined if another writer came between the read and the write. */
async function attempt(
  queue: CommitQueue,
  db: Queryable,
  jobs: Queued[],
  guess?: Loaded,
): Promise<Committed | undefined> {
  const { platform, projectId } = queue;
  const loaded = guess ?? (await loadBatch(db.sql, projectId, needsOf(jobs)));
  return save(queue, db, await draft(platform, db, projectId, jobs, loaded));
}

async function save(queue: CommitQueue, db: Queryable, drafted: Draft): Promise<Committed | undefined> {
  const { book, write } = drafted;
  // Only a write proves a guess right.
  if (!write) return book.loaded.absent ? undefined : { ...drafted, head: book.loaded.head };
  const head = await queue.whileWriting(book, write(db.sql));
  return head && { ...drafted, head };
}

/** Two busy instances would beat each other to the write for ever, so the loser takes the lock. */
function attemptLocked(queue: CommitQueue, jobs: Queued[]): Promise<Committed> {
  return queue.platform.db.transaction(async (tx) => {
    await lockLedger(tx, queue.projectId);
    const committed = await attempt(queue, tx, jobs);
    if (!committed) throw new Error("The ledger's head moved while it was locked.");
    return committed;
  });
}

/** Only an action that went to review gets a signal of its own: the rest are too many, and seldom waited for. */
function announce(
  { signals }: Platform,
  projectId: string,
  { events, changed, loaded, now }: BatchBook,
): void {
  if (events.length === 0) return;
  const reviewed = [...changed.keys()].filter((id) => loaded.actions.get(id)?.action.working);
  const work = [...changed.values()].some(({ action }) => (action.due ?? Infinity) <= now + CALLER_FIRST_MS)
    ? [topics.work(projectId)]
    : [];
  signals.send([...reviewed.map(topics.action), ...work, topics.project(projectId)]);
}
