import { isLostConnection, type Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { noteCommit } from "@/lib/jobs/rush.ts";
import { lockLedger, type Head } from "@/lib/ledger/head.ts";
import { rulesAt } from "@/lib/pawprints/rules.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { CALLER_FIRST_MS } from "@/sdk/src/core/action/untold.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { BatchBook } from "./batch-book.ts";
import { LazyReads } from "./lazy-reads.ts";
import { loadBatch, needed, type Loaded, type Needs } from "./load-batch.ts";
import { recall, remember } from "./recall.ts";
import { writeBatch } from "./write-batch.ts";

const MOST_ACTIONS_IN_A_COMMIT = 2_000;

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

interface Queued extends Job<unknown> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** A project has a queue only while one of its commits is on its way. */
const queues = perConsole("commit queues", () => new Map<string, Queued[]>());

/** Resolves once the job's changes are on disk. Jobs that arrive during one commit share the next. */
export function commit<Result>(platform: Platform, projectId: string, job: Job<Result>): Promise<Result> {
  return new Promise<Result>((resolve, reject) => {
    const queued: Queued = { ...job, resolve, reject };
    const queue = queues(platform).get(projectId);
    if (!queue) return void drain(platform, projectId, [queued]);
    const firstOrdinary = job.urgent ? queue.findIndex(({ urgent }) => !urgent) : -1;
    queue.splice(firstOrdinary === -1 ? queue.length : firstOrdinary, 0, queued);
  });
}

async function drain(platform: Platform, projectId: string, queue: Queued[]): Promise<void> {
  queues(platform).set(projectId, queue);
  while (queue.length > 0) {
    let actions = 0;
    const full = queue.findIndex(
      ({ needs }) => (actions += needs.ids?.length ?? 1) > MOST_ACTIONS_IN_A_COMMIT,
    );
    await commitTogether(
      platform,
      projectId,
      queue.splice(0, full === -1 ? queue.length : Math.max(full, 1)),
    );
    // The embedded database never yields to the network, so without this no second job would ever join.
    await new Promise(setImmediate);
  }
  queues(platform).delete(projectId);
}

async function commitTogether(platform: Platform, projectId: string, jobs: Queued[]): Promise<void> {
  try {
    const committed = platform.metrics?.commits.startTimer();
    const guess = recall(platform, projectId, needsOf(jobs));
    const { book, head, answers } =
      (guess && (await attempt(platform, platform.db, projectId, jobs, guess))) ??
      (await attempt(platform, platform.db, projectId, jobs)) ??
      (await attemptLocked(platform, projectId, jobs));
    committed?.();
    for (const { type } of book.events) platform.metrics?.events.inc({ type });
    noteCommit(platform, book.events.length);
    remember(platform, book, head);
    announce(platform, projectId, book);
    for (const answer of answers) answer();
  } catch (error) {
    if (isLostConnection(error)) return leaveUnknown(platform, projectId, jobs, error);
    // They may be too much together, and one that the database won't take must not sink the others.
    if (jobs.length === 1) return jobs[0]?.reject(error);
    const half = Math.ceil(jobs.length / 2);
    await commitTogether(platform, projectId, jobs.slice(0, half));
    await new Promise(setImmediate);
    await commitTogether(platform, projectId, jobs.slice(half));
  }
}

/** The write may have landed. Run again, a job could be refused for its own change, or make it twice. */
function leaveUnknown({ signals }: Platform, projectId: string, jobs: Queued[], error: unknown): void {
  const actions = needed(needsOf(jobs), "ids").map(topics.action);
  signals.send([...actions, topics.work(projectId), topics.project(projectId)]);
  for (const job of jobs) job.reject(error);
}

function needsOf(jobs: Queued[]): Needs[] {
  return jobs.map(({ needs }) => needs);
}

interface Committed {
  book: BatchBook;
  head: Head;
  answers: (() => void)[];
}

/** Reads, decides and writes with no lock. Undefined if another writer came between the read and the write. */
async function attempt(
  platform: Platform,
  db: Queryable,
  projectId: string,
  jobs: Queued[],
  guess?: Loaded,
): Promise<Committed | undefined> {
  const loaded = guess ?? (await loadBatch(db.sql, projectId, needsOf(jobs)));
  const reads = new LazyReads();
  const rulesFor: Batch["rulesFor"] = (agent, fileHash) =>
    rulesAt(platform, db, {
      projectId,
      agent,
      fileHash,
      publishedVersion: loaded.policies.get(agent)?.version ?? 0,
    });

  for (;;) {
    const book = new BatchBook(projectId, loaded, reads);
    const answers: Committed["answers"] = [];
    for (const job of jobs) answers.push(await answerOf(job, { book, rulesFor }));
    if (await reads.fetchMissing(db, projectId, book.now)) continue;
    // A refusal that rests on what was read apart from the head is checked against the head like any change.
    const writes = book.changed.size > 0 || book.changedKeys.size > 0 || reads.used;
    // Only a write proves a guess right.
    const head = writes ? await writeBatch(db.sql, book) : guess ? undefined : loaded.head;
    return head && { book, head, answers };
  }
}

/** Two busy instances would beat each other to the write for ever, so the loser takes the lock. */
function attemptLocked(platform: Platform, projectId: string, jobs: Queued[]): Promise<Committed> {
  return platform.db.transaction(async (tx) => {
    await lockLedger(tx, projectId);
    const committed = await attempt(platform, tx, projectId, jobs);
    if (!committed) throw new Error("The ledger's head moved while it was locked.");
    return committed;
  });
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
