import { addDecimal } from "@/sdk/src/core/policy/decimal.ts";
import type { Charge } from "@/sdk/src/core/policy/decision.ts";

interface Bucket {
  times: number[];
  /** Running totals, so that any window's use is the difference of two. */
  totals: number[];
  /** Set once a limit with no window has asked. */
  isForEver: boolean;
}

const FIRST_SWEEP = 10_000;

/** The use of limits in a past that is being played through. Its clock only moves forward. */
export class Tally {
  now = 0;
  readonly #buckets = new Map<string, Bucket>();
  #longestWindowMs = 0;
  #sweepAt = FIRST_SWEEP;

  readonly used = (name: string, windowMs: number | undefined): number => {
    const bucket = this.#bucket(name);
    const total = bucket.totals.at(-1) ?? 0;
    if (windowMs === undefined) {
      bucket.isForEver = true;
      return total;
    }
    this.#longestWindowMs = Math.max(this.#longestWindowMs, windowMs);
    return addDecimal(total, -(bucket.totals[firstAfter(bucket.times, this.now - windowMs) - 1] ?? 0));
  };

  charge({ bucket, amount }: Charge): void {
    const { times, totals } = this.#bucket(bucket);
    times.push(this.now);
    totals.push(addDecimal(totals.at(-1) ?? 0, amount));
  }

  /** Takes back a charge that was made at `at`. */
  refund({ bucket, amount }: Charge, at: number): void {
    const { times, totals } = this.#bucket(bucket);
    for (let place = times.length - 1; (times[place] ?? -1) >= at; place--) {
      totals[place] = addDecimal(totals[place] ?? 0, -amount);
    }
  }

  #bucket(name: string): Bucket {
    let bucket = this.#buckets.get(name);
    if (!bucket) {
      if (this.#buckets.size >= this.#sweepAt) this.#forgetIdle();
      this.#buckets.set(name, (bucket = { times: [], totals: [], isForEver: false }));
    }
    return bucket;
  }

  #forgetIdle(): void {
    for (const [name, { times, isForEver }] of this.#buckets) {
      if (!isForEver && (times.at(-1) ?? 0) <= this.now - this.#longestWindowMs) this.#buckets.delete(name);
    }
    this.#sweepAt = Math.max(FIRST_SWEEP, this.#buckets.size * 2);
  }
}

/** The place of the first of these ascending times that is later than `time`. */
export function firstAfter(times: readonly number[], time: number): number {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((times[middle] ?? 0) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
