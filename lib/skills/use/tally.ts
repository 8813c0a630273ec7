import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import type { Use } from "../views.ts";

// A tally is a list of counts, so that days and agents add up place by place: one for each ending, and then
// one for each band of durations.

export const ENDINGS = ["completed", "failed", "in_doubt", "released", "blocked", "rejected"] as const;
export type Ending = (typeof ENDINGS)[number];

const KEPT_DAYS = 30;
const SHORTEST_MS = 0.01;
/** Each band is about a fifth longer than the last. */
const BANDS_IN_A_DOUBLING = 4;
const LAST_BAND = 127;

export function dayOf(time: number): number {
  return Math.floor(time / DAY_MS);
}

export function firstKeptDay(): number {
  return dayOf(Date.now()) - KEPT_DAYS + 1;
}

export function addAt(tally: number[], place: number, count = 1): void {
  while (tally.length <= place) tally.push(0);
  tally[place] = (tally[place] ?? 0) + count;
}

export function addEnding(tally: number[], ending: Ending, durationMs: number | undefined): void {
  addAt(tally, ENDINGS.indexOf(ending));
  if (durationMs === undefined) return;
  const band = Math.round(BANDS_IN_A_DOUBLING * Math.log2(Math.max(durationMs / SHORTEST_MS, 1)));
  addAt(tally, ENDINGS.length + Math.min(band, LAST_BAND));
}

export function figuresOf(tally: readonly number[]): Use {
  const [completed = 0, failed = 0, in_doubt = 0, released = 0, blocked = 0, rejected = 0, ...bands] = tally;
  const seen = completed + failed + in_doubt;
  const timed = bands.reduce((sum, count) => sum + count, 0);
  const percentile = (share: number): number | null => {
    let sum = 0;
    const band = bands.findIndex((count) => (sum += count) >= timed * share);
    return timed === 0 ? null : Number((SHORTEST_MS * 2 ** (band / BANDS_IN_A_DOUBLING)).toPrecision(3));
  };
  return {
    runs: seen + released,
    failed,
    in_doubt,
    refused: blocked + rejected,
    failure_rate: seen === 0 ? null : (failed + in_doubt) / seen,
    median_ms: percentile(0.5),
    p95_ms: percentile(0.95),
  };
}
