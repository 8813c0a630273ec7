import { onlyRow } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { readPiece } from "./read-piece.ts";

/** How long live calls may have to wait for their turn. */
const SLICE_MS = 2;
const REPORT_EVERY_MS = 100;

/** Work that tells which share of it is done, from 0 to 1. */
export type Progressing<Result> = AsyncGenerator<number, Result>;

/** One agent's recorded actions, up to a fixed place in the ledger. */
export interface History {
  platform: Platform;
  projectId: string;
  agent: string;
  size: number;
  signal: AbortSignal | undefined;
}

export async function openHistory(where: Omit<History, "size">): Promise<History> {
  const { size } = onlyRow(
    await where.platform.db.sql<{ size: number }>(
      "SELECT size::float8 AS size FROM ledger_heads WHERE project_id = $1",
      [where.projectId],
    ),
  );
  return { ...where, size };
}

const turns = perConsole("turns of backtests", () => ({ last: Promise.resolve() }));

/** However many backtests run, only one of them works in each turn of the event loop. */
export async function nextTurn({ platform, signal }: History): Promise<void> {
  const queue = turns(platform);
  await (queue.last = queue.last.then(() => new Promise((resolve) => setImmediate(resolve))));
  if (signal?.aborted || platform.stopping.aborted) refuse("unavailable", "The backtest was stopped.");
}

/** Visits each action, in the ledger's order. */
export async function* walk(history: History, visit: (action: Action) => void): Progressing<void> {
  let reportedAt = performance.now();
  for (let position = 0; position < history.size;) {
    const { actions, end } = await readPiece(history.platform.db.sql, history, position, () =>
      nextTurn(history),
    );
    let sliceEnds = 0;
    for (const action of actions) {
      if (performance.now() > sliceEnds) {
        await nextTurn(history);
        sliceEnds = performance.now() + SLICE_MS;
      }
      visit(action);
    }
    position = end;
    if (performance.now() - reportedAt >= REPORT_EVERY_MS) {
      reportedAt = performance.now();
      yield position / history.size;
    }
  }
}

export async function resultOf<Result>(work: Progressing<Result>): Promise<Result> {
  for (;;) {
    const step = await work.next();
    if (step.done) return step.value;
  }
}

/** The same work, with each share that it tells of put another way. */
export async function* retold<Told, Result>(
  work: Progressing<Result>,
  tell: (share: number) => Told,
): AsyncGenerator<Told, Result> {
  let step = await work.next();
  for (; !step.done; step = await work.next()) yield tell(step.value);
  return step.value;
}
