import type { Receipt } from "@/lib/receipts/receipt.ts";

export function isSameRun(one: Receipt | undefined, other: Receipt | undefined): boolean {
  return one?.run_id !== undefined && one.run_id === other?.run_id && one.agent === other.agent;
}

/** For a list that is newest first, in which a run's requests should still read in their own order. */
export function withRunsReversed(rows: Receipt[]): Receipt[] {
  const runs: Receipt[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && isSameRun(run[0], row)) run.unshift(row);
    else runs.push([row]);
  }
  return runs.flat();
}

/** Puts rows that have left the queue back where they were, if they are to be kept. */
export function keepInPlace(rows: Receipt[], before: Receipt[], keeps: (id: string) => boolean): Receipt[] {
  const present = new Set(rows.map(({ action_id }) => action_id));
  const keptAfter = new Map<string | undefined, Receipt[]>();
  let previous: string | undefined;
  for (const row of before) {
    if (present.has(row.action_id)) previous = row.action_id;
    else if (keeps(row.action_id)) keptAfter.set(previous, [...(keptAfter.get(previous) ?? []), row]);
  }
  if (keptAfter.size === 0) return rows;
  return [
    ...(keptAfter.get(undefined) ?? []),
    ...rows.flatMap((row) => [row, ...(keptAfter.get(row.action_id) ?? [])]),
  ];
}
