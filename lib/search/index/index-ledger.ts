import { setTimeout as sleep } from "node:timers/promises";
import { onlyRow } from "@/lib/db/database.ts";
import { isolated } from "@/lib/platform/isolated.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { buildSegment } from "./build-segment.ts";
import { gatherReceipts } from "./gather-receipts.ts";
import { markDead } from "./segments.ts";

/** A project without a cursor is indexed from its start, which is how a restored console gets its index. */
const PROGRESS = `SELECT p.id, coalesce(c.indexed, 0)::float8 AS indexed, h.size::float8 AS size
  FROM projects p JOIN ledger_heads h ON h.project_id = p.id LEFT JOIN search_cursors c ON c.project_id = p.id`;

/** In ledger events. */
export interface Progress {
  indexed: number;
  size: number;
}

const underWay = perConsole("index segments", () => new Map<string, Promise<void>>());

/** Adds one segment, or waits for the one that is being added. */
function advance(platform: Platform, projectId: string, to: number): Promise<void> {
  const running = underWay(platform);
  let step = running.get(projectId);
  if (!step) {
    step = addSegment(platform, projectId, to).finally(() => running.delete(projectId));
    running.set(projectId, step);
  }
  return step;
}

function addSegment(platform: Platform, projectId: string, to: number): Promise<void> {
  return buildSegment(platform, projectId, async (draft, from) => {
    const { reached, deaths } = await gatherReceipts(platform, projectId, draft, { from, to });
    return async (sql, indexed) => {
      // Another instance was quicker.
      if (indexed !== from) return false;
      await markDead(sql, projectId, deaths);
      await sql("UPDATE search_cursors SET indexed = $2::text::bigint WHERE project_id = $1", [
        projectId,
        String(reached),
      ]);
      return { dead: "", holdsErased: false };
    };
  });
}

/** Waits until every event that the project has now can be searched for. If time runs out, says how far it got. */
export async function catchUp(
  platform: Platform,
  projectId: string,
  patienceMs: number,
): Promise<Progress | undefined> {
  const progress = async (): Promise<Progress> =>
    onlyRow(await platform.db.sql<Progress>(`${PROGRESS} WHERE p.id = $1`, [projectId]));
  const first = await progress();
  const { size } = first;
  let { indexed } = first;
  const waiting = new AbortController();
  let isOver = false;
  const over = sleep(patienceMs, undefined, waiting).then(
    () => (isOver = true),
    () => {},
  );
  try {
    for (; indexed < size && !isOver && !platform.stopping.aborted; { indexed } = await progress())
      await Promise.race([advance(platform, projectId, size), over]);
  } finally {
    waiting.abort();
  }
  return indexed < size ? { indexed, size } : undefined;
}

/** Receipts are indexed after their commit, off the path of a call. Projects take turns, a segment each. */
export async function indexAllProjects(platform: Platform): Promise<void> {
  const behind = (): Promise<(Progress & { id: string })[]> =>
    platform.db.sql(`${PROGRESS} WHERE coalesce(c.indexed, 0) < h.size`);
  const goals = new Map((await behind()).map(({ id, size }) => [id, size]));
  while (goals.size > 0 && !platform.stopping.aborted) {
    for (const [id, size] of goals) {
      const advanced = await isolated(platform, "Indexing receipts", id, () =>
        advance(platform, id, size).then(() => true),
      );
      if (!advanced) goals.delete(id);
    }
    const indexed = new Map((await behind()).map(({ id, indexed }) => [id, indexed]));
    for (const [id, size] of goals) if ((indexed.get(id) ?? size) >= size) goals.delete(id);
  }
}
