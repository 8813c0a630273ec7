import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import { liveGrants, type LiveGrant } from "@/lib/grants/live-grants.ts";
import { loadUsage, windowKey, type UsageWindow } from "./load-usage.ts";

/** What only a call that would go to review needs to know. */
export interface QueueState {
  pending: number;
  grants: LiveGrant[];
}

const COUNT_PENDING =
  "SELECT count(*)::int AS pending FROM reviews WHERE project_id = $1 AND agent = $2 AND waits = 'pending'";

/**
 * What few batches need, and none can name beforehand. The transitions can't wait for a read, so a missing
 * answer is noted, and the batch is run again once it has been fetched.
 */
export class LazyReads {
  readonly #usage = new Map<string, number>();
  readonly #queues = new Map<string, QueueState>();
  readonly #wantedUsage = new Map<string, UsageWindow>();
  readonly #wantedQueues = new Set<string>();

  get used(): boolean {
    return this.#usage.size + this.#queues.size > 0;
  }

  get missing(): boolean {
    return this.#wantedUsage.size + this.#wantedQueues.size > 0;
  }

  usage(window: UsageWindow): number {
    const used = this.#usage.get(windowKey(window));
    if (used === undefined) this.#wantedUsage.set(windowKey(window), window);
    return used ?? 0;
  }

  queue(agent: string): QueueState {
    const state = this.#queues.get(agent);
    if (!state) this.#wantedQueues.add(agent);
    return state ?? { pending: 0, grants: [] };
  }

  async fetchMissing(db: Queryable, projectId: string, now: number): Promise<void> {
    const [windows, agents] = [[...this.#wantedUsage.values()], [...this.#wantedQueues]];
    this.#wantedUsage.clear();
    this.#wantedQueues.clear();
    for (const [key, used] of await loadUsage(db.sql, windows)) this.#usage.set(key, used);
    for (const agent of agents) {
      const { pending } = onlyRow(await db.sql<{ pending: number }>(COUNT_PENDING, [projectId, agent]));
      this.#queues.set(agent, { pending, grants: await liveGrants(db, projectId, agent, now) });
    }
  }
}
