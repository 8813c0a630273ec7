interface Use {
  actionId: string;
  at: number;
  amount: number;
}

interface Tally {
  ever: number;
  /** Whether a limit with no window has asked. */
  countsEver: boolean;
  /** The longest window that a limit has asked about. Until one has asked, every use is kept. */
  windowMs: number | undefined;
  /** Oldest first. Those before `expired` have left the window. */
  uses: Use[];
  expired: number;
  inWindow: number;
}

/** What was used of each limit, in this process. */
export class Tallies {
  readonly #tallies = new Map<string, Tally>();
  #sweepAtSize = 1_024;

  used(bucket: string, windowMs: number | undefined, now: number): number {
    if (this.#tallies.size >= this.#sweepAtSize) this.#sweep(now);
    const tally = this.#tally(bucket);
    tally.countsEver ||= windowMs === undefined;
    tally.windowMs = Math.max(tally.windowMs ?? 0, windowMs ?? 0);
    expire(tally, now);
    if (windowMs === undefined) return tally.ever;
    // Only while two versions of a Pawprint differ in the window.
    return windowMs < tally.windowMs
      ? sumOf(tally.uses.filter(({ at }) => at > now - windowMs))
      : tally.inWindow;
  }

  add(bucket: string, use: Use): void {
    const tally = this.#tally(bucket);
    tally.ever += use.amount;
    tally.inWindow += use.amount;
    tally.uses.push(use);
  }

  remove(bucket: string, actionId: string, amount: number): void {
    const tally = this.#tally(bucket);
    tally.ever -= amount;
    const index = tally.uses.findLastIndex((use) => use.actionId === actionId);
    if (index < tally.expired) return;
    tally.uses.splice(index, 1);
    tally.inWindow -= amount;
  }

  clear(): void {
    this.#tallies.clear();
  }

  #tally(bucket: string): Tally {
    let tally = this.#tallies.get(bucket);
    if (!tally) {
      tally = { ever: 0, countsEver: false, windowMs: undefined, uses: [], expired: 0, inWindow: 0 };
      this.#tallies.set(bucket, tally);
    }
    return tally;
  }

  #sweep(now: number): void {
    for (const [bucket, tally] of this.#tallies) {
      expire(tally, now);
      if (tally.uses.length === 0 && !(tally.countsEver && tally.ever > 0)) this.#tallies.delete(bucket);
    }
    this.#sweepAtSize = this.#tallies.size * 2 + 1_024;
  }
}

function sumOf(uses: Use[]): number {
  return uses.reduce((sum, { amount }) => sum + amount, 0);
}

function expire(tally: Tally, now: number): void {
  if (tally.windowMs === undefined) return;
  let use: Use | undefined;
  while ((use = tally.uses[tally.expired]) && use.at <= now - tally.windowMs) {
    tally.inWindow -= use.amount;
    tally.expired++;
  }
  if (tally.expired * 2 > tally.uses.length) {
    tally.uses = tally.uses.slice(tally.expired);
    tally.expired = 0;
    // Summing afresh sheds the rounding that subtraction gathers.
    tally.inWindow = sumOf(tally.uses);
  }
}
