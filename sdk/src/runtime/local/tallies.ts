interface Use {
  actionId: string;
  at: number;
  amount: number;
}

interface Tally {
  total: number;
  /** Oldest first. Those before `expired` no longer count. */
  uses: Use[];
  expired: number;
  /** Unknown until a limit first asks, and infinite for "ever". */
  windowMs: number | undefined;
}

/** What was used of each limit, in this process. A bucket has one window, since the Pawprint is fixed. */
export class Tallies {
  readonly #tallies = new Map<string, Tally>();
  #sweepAtSize = 1_024;

  used(bucket: string, windowMs: number | undefined, now: number): number {
    if (this.#tallies.size >= this.#sweepAtSize) this.#sweep(now);
    const tally = this.#tally(bucket);
    tally.windowMs = windowMs ?? Infinity;
    expire(tally, now);
    return tally.total;
  }

  add(bucket: string, use: Use): void {
    const tally = this.#tally(bucket);
    tally.total += use.amount;
    if (tally.windowMs !== Infinity) tally.uses.push(use);
  }

  remove(bucket: string, actionId: string, amount: number): void {
    const tally = this.#tally(bucket);
    if (tally.windowMs !== Infinity) {
      const index = tally.uses.findLastIndex((use) => use.actionId === actionId);
      if (index < tally.expired) return;
      tally.uses.splice(index, 1);
    }
    tally.total -= amount;
  }

  #tally(bucket: string): Tally {
    let tally = this.#tallies.get(bucket);
    if (!tally) this.#tallies.set(bucket, (tally = { total: 0, uses: [], expired: 0, windowMs: undefined }));
    return tally;
  }

  #sweep(now: number): void {
    for (const [bucket, tally] of this.#tallies) {
      expire(tally, now);
      if (tally.total === 0 && tally.uses.length === 0) this.#tallies.delete(bucket);
    }
    this.#sweepAtSize = this.#tallies.size * 2 + 1_024;
  }
}

function expire(tally: Tally, now: number): void {
  if (tally.windowMs === undefined) return;
  if (tally.windowMs === Infinity) {
    tally.uses.length = 0;
    return;
  }
  let use: Use | undefined;
  while ((use = tally.uses[tally.expired]) && use.at <= now - tally.windowMs) {
    tally.total -= use.amount;
    tally.expired++;
  }
  if (tally.expired * 2 > tally.uses.length) {
    tally.uses = tally.uses.slice(tally.expired);
    tally.expired = 0;
    // Summing afresh sheds the rounding that subtraction gathers.
    tally.total = tally.uses.reduce((sum, { amount }) => sum + amount, 0);
  }
}
