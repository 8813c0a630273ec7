import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { timeAtWall, wallTime, type Period } from "./language/times.ts";

const MOST_BUCKETS = 60;
const STEPS = [
  ...[1, 2, 5, 10, 30].map((seconds) => seconds * 1_000),
  ...[1, 2, 5, 10, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60_000),
  ...[1, 2, 3, 7, 14, 28, 91, 364, 3_640, 72_800].map((days) => days * DAY_MS),
];
/** So that weeks begin on one. */
const A_MONDAY = 4 * DAY_MS;

/**
 * The edges of a chart's buckets, on round times of the zone's clocks and never outside `asked`. Where that is
 * open, they cover `usual`.
 */
export function timeEdges(asked: Period, usual: Period, zone: string, most = MOST_BUCKETS): number[] {
  const start = Number.isFinite(asked.start) ? asked.start : usual.start;
  const end = Number.isFinite(asked.end) ? asked.end : usual.end;
  if (start >= end) return [];
  const step = STEPS.find((step) => (end - start) / step <= most) ?? end - start;
  const offset = wallTime(start, zone) - start;
  const edges: number[] = [];
  let wall = Math.floor((start + offset - A_MONDAY) / step) * step + A_MONDAY;
  for (; (edges.at(-1) ?? -Infinity) < end; wall += step) {
    // Days follow the clocks when those change, and hours stay an hour long.
    const edge = step < DAY_MS ? wall - offset : timeAtWall(wall, zone);
    edges.push(Math.min(Math.max(edge, asked.start), asked.end));
  }
  return edges;
}
