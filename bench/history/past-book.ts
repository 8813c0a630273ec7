import { BatchBook } from "@/lib/actions/batch-book.ts";
import { LazyReads } from "@/lib/actions/lazy-reads.ts";
import type { Loaded } from "@/lib/actions/load-batch.ts";
import type { Tally } from "@/lib/backtest/tally.ts";
import { isOpen, type Action, type Reservation } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";

/** The console's book for one write, with a clock that can be set and the use of limits in memory. */
export class PastBook extends BatchBook {
  readonly #tally: Tally;

  constructor(projectId: string, loaded: Loaded, tally: Tally) {
    super(projectId, loaded, new LazyReads());
    this.#tally = tally;
  }

  setClock(now: number): void {
    Object.assign(this, { now });
    this.loaded.head.now = this.#tally.now = now;
  }

  /** The book for the write after this one. */
  next(): PastBook {
    const { head, actions, policies } = this.loaded;
    const open = [...new Map([...actions, ...this.changed])].filter(([, { action }]) =>
      isOpen(action.status),
    );
    const moved = { ...head, version: head.version + 1, size: head.size + this.events.length };
    return new PastBook(
      this.projectId,
      { ...this.loaded, head: moved, actions: new Map(open), policies },
      this.#tally,
    );
  }

  /** Or a running console would end the open actions, whose deadlines are long past, in the middle of the fill. */
  dropDeadlines(): void {
    for (const [id, { seq, action }] of this.changed) {
      if (!isOpen(action.status)) continue;
      const record = { ...action.record, expires_at: undefined };
      this.changed.set(id, { seq, action: { ...action, claim: undefined, record } });
    }
  }

  restoreDeadlines(): void {
    for (const id of this.loaded.actions.keys()) this.save(this.find(id));
  }

  override save(action: Action, event?: ActionEvent): void {
    super.save(action, event);
    if (event?.type !== "review_requested") return;
    // A request that is answered within one write gets its row of `reviews` only if it seems to have been stored.
    const { seq } = this.changed.get(action.id);
    this.loaded.actions.set(action.id, { seq, action: { ...action, working: { ...action.working } } });
  }

  override isPaused(): boolean {
    return false;
  }

  override used(bucket: string, windowMs: number | undefined): number {
    return this.#tally.used(bucket, windowMs);
  }

  override charge(action: Action, reservation: Reservation): void {
    super.charge(action, reservation);
    this.#tally.charge(reservation);
  }

  override refund(action: Action, reservation: Reservation): void {
    super.refund(action, reservation);
    this.#tally.refund(reservation, reservation.at);
  }
}
