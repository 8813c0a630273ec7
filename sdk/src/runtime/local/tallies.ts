import { SLICES_PER_DOUBLING } from "../../core/policy/limits.ts";

interface Use {
  at: number;
  amount: number;
}

/** The uses from `since` to `at`, which are one instant until old uses are merged. */
interface Slice extends Use {
  since: number;
}

interface Tally {
  /** Oldest first. */
  uses: Slice[];
  /** The window that was last asked about. It holds the uses from `first` on, which come to `inWindow`. */
  windowMs: number;
  first: number;
  inWindow: number;
  /** The windows that limits have asked about. Undefined until one has. */
  reach: Reach | undefined;
  mergeAtLength: number;
}

/** How far back some limits count. */
interface Reach {
  longestWindowMs: number;
  /** Whether one of them has no window. */
  forEver: boolean;
}

const FEW_USES = 64;

function extend(reach: Reach | undefined, windowMs: number | undefined): Reach {
  return {
    longestWindowMs: Math.max(reach?.longestWindowMs ?? 0, windowMs ?? 0),
    forEver: windowMs === undefined || reach?.forEver === true,
  };
}

/** What was used of each limit, in this process. */
export class Tallies {
  readonly #tallies = new Map<string, Tally>();
  /** For a bucket that only other processes have used. Without it, all of such a bucket's uses are kept. */
  #reach: Reach | undefined;
  #sweepAtSize = 1_024;

  /** Says that some limit has this window. */
  expect(windowMs: number | undefined): void {
    this.#reach = extend(this.#reach, windowMs);
  }

  used(bucket: string, windowMs: number | undefined, now: number): number {
    const tally = this.#tally(bucket, now);
    if (!tally.reach || tally.windowMs !== (windowMs ?? Infinity)) {
      tally.reach = extend(tally.reach, windowMs);
      tally.windowMs = windowMs ?? Infinity;
      recount(tally);
    }
    for (let use; (use = tally.uses[tally.first]) && use.at <= now - tally.windowMs; tally.first++)
      tally.inWindow -= use.amount;
    return tally.first < tally.uses.length ? Math.max(tally.inWindow, 0) : (tally.inWindow = 0);
  }

  add(bucket: string, { at, amount }: Use): void {
    const tally = this.#tally(bucket, at);
    const index = indexFrom(tally.uses, at);
    // The clock was set back, or another process's use came late.
    if (index < tally.first) recount(tally);
    if (!holds(tally.uses[index], at)) tally.uses.splice(index, 0, { since: at, at, amount: 0 });
    adjust(tally, index, amount);
    const reach = tally.reach ?? this.#reach;
    if (reach && tally.uses.length >= tally.mergeAtLength) mergeOld(tally, reach, at);
  }

  remove(bucket: string, { at, amount }: Use): void {
    const tally = this.#tallies.get(bucket);
    if (!tally) return;
    const index = indexFrom(tally.uses, at);
    if (holds(tally.uses[index], at)) adjust(tally, index, -amount);
  }

  clear(): void {
    this.#tallies.clear();
  }

  #tally(bucket: string, now: number): Tally {
    let tally = this.#tallies.get(bucket);
    if (!tally) {
      if (this.#tallies.size >= this.#sweepAtSize) this.#sweep(now);
      tally = {
        uses: [],
        windowMs: Infinity,
        first: 0,
        inWindow: 0,
        reach: undefined,
        mergeAtLength: FEW_USES,
      };
      this.#tallies.set(bucket, tally);
    }
    return tally;
  }

  #sweep(now: number): void {
    for (const [bucket, { uses, reach = this.#reach }] of this.#tallies) {
      const last = uses.findLast(({ amount }) => amount > 0);
      if (!last || (reach && !reach.forEver && last.at <= now - reach.longestWindowMs))
        this.#tallies.delete(bucket);
    }
    this.#sweepAtSize = this.#tallies.size * 2 + 1_024;
  }
}

/** Of the first use at or after `at`. */
function indexFrom(uses: Use[], at: number): number {
  let [low, high] = [0, uses.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((uses[middle] as Use).at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

function holds(slice: Slice | undefined, at: number): boolean {
  return slice !== undefined && slice.since <= at;
}

function adjust(tally: Tally, index: number, amount: number): void {
  const use = tally.uses[index] as Slice;
  use.amount += amount;
  if (index >= tally.first) tally.inWindow += amount;
}

/** Summing afresh also sheds the rounding that subtraction gathers. */
function recount(tally: Tally): void {
  tally.first = 0;
  tally.inWindow = tally.uses.reduce((sum, { amount }) => sum + amount, 0);
}

/** Merges the uses that have left every window into the last of their slice, and drops those that were given back. */
function mergeOld(tally: Tally, { longestWindowMs }: Reach, now: number): void {
  const merged: Slice[] = [];
  let sliceEnd = -Infinity;
  for (const use of tally.uses) {
    if (use.amount === 0) continue;
    const last = merged.at(-1);
    if (last && use.at < sliceEnd && use.at <= now - longestWindowMs) {
      last.at = use.at;
      last.amount += use.amount;
    } else {
      const width = 2 ** Math.floor(Math.log2(Math.max(now - use.at, 1) / SLICES_PER_DOUBLING));
      sliceEnd = (Math.floor(use.at / width) + 1) * width;
      merged.push(use);
    }
  }
  tally.uses = merged;
  tally.mergeAtLength = merged.length * 2 + FEW_USES;
  recount(tally);
}
