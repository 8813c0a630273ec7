import type { Platform } from "@/lib/platform/platform.ts";
import type { BatchBook } from "./batch-book.ts";
import { draftAfter, type Draft, type Queued } from "./draft.ts";

const MOST_ACTIONS_IN_A_COMMIT = 2_000;
/** A draft closes its batch, and fewer than this gain more by letting others join. */
const FEWEST_ACTIONS_IN_A_DRAFT = 50;

/** The jobs of one commit, with their draft if it was made ahead and still holds. */
export interface Turn {
  jobs: Queued[];
  drafted?: Draft;
}

interface Ahead extends Turn {
  after: BatchBook;
}

/** One project's jobs that wait for a commit. */
export class CommitQueue {
  readonly platform: Platform;
  readonly projectId: string;
  readonly #jobs: Queued[] = [];
  #writing: BatchBook | undefined;
  #committed: BatchBook | undefined;
  #ahead: Ahead | undefined;

  constructor(platform: Platform, projectId: string) {
    this.platform = platform;
    this.projectId = projectId;
  }

  add(job: Queued): void {
    const firstOrdinary = job.urgent ? this.#jobs.findIndex(({ urgent }) => !urgent) : -1;
    this.#jobs.splice(firstOrdinary === -1 ? this.#jobs.length : firstOrdinary, 0, job);
    this.#draftAhead();
  }

  /** The database works by itself meanwhile, so this is the time to draft the next batch. */
  async whileWriting<Result>(book: BatchBook, written: Promise<Result>): Promise<Result> {
    this.#writing = book;
    this.#ahead = undefined;
    // The statement has to be on its way first.
    if (this.#jobs.length > 0) setImmediate(() => this.#draftAhead());
    try {
      return await written;
    } finally {
      this.#writing = undefined;
    }
  }

  committed(book: BatchBook): void {
    this.#committed = book;
  }

  next(): Turn | undefined {
    const ahead = this.#ahead;
    this.#ahead = undefined;
    const holds =
      ahead?.drafted &&
      ahead.after === this.#committed &&
      ahead.jobs.every((job, place) => job === this.#jobs[place]);
    const turn = holds ? ahead : { jobs: this.#first() };
    return this.#jobs.splice(0, turn.jobs.length).length > 0 ? turn : undefined;
  }

  #first(): Queued[] {
    let actions = 0;
    const full = this.#jobs.findIndex((job) => (actions += sizeOf(job)) > MOST_ACTIONS_IN_A_COMMIT);
    return this.#jobs.slice(0, full === -1 ? undefined : Math.max(full, 1));
  }

  #draftAhead(): void {
    const after = this.#writing;
    if (!after || this.#ahead) return;
    const jobs = this.#first();
    if (jobs.reduce((actions, job) => actions + sizeOf(job), 0) < FEWEST_ACTIONS_IN_A_DRAFT) return;
    const ahead: Ahead = (this.#ahead = { jobs, after });
    draftAfter(this.platform, after, jobs).then(
      (drafted) => (ahead.drafted = drafted),
      // A job that throws does so again in its own turn.
      () => undefined,
    );
  }
}

function sizeOf({ needs }: Queued): number {
  return needs.ids?.length || 1;
}
