import { loadUsage, windowKey, windowOf } from "@/lib/actions/load-usage.ts";
import { rulesThatDecided } from "@/lib/pawprints/rules.ts";
import { isolated } from "@/lib/platform/isolated.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { actionPage } from "@/lib/receipts/action-page.ts";
import { meterKey, nameCharges, type NamedCharge } from "./meters.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_EVENTS = 4_000;
const PIECE_ACTIONS = 200;

const PROGRESS = `SELECT p.id, coalesce(c.position, 0)::float8 AS position, h.size::float8 AS size
  FROM projects p JOIN ledger_heads h ON h.project_id = p.id LEFT JOIN limit_bucket_cursors c ON c.project_id = p.id
  WHERE coalesce(c.position, 0) < h.size`;

const CHARGED = `ledger_events e CROSS JOIN LATERAL (SELECT * FROM actions WHERE id = e.action_id OFFSET 0) a
  WHERE e.project_id = $1 AND e.seq > $2::text::bigint AND e.seq <= $3::text::bigint AND a.project_id = $1
    AND e.type IN ('started', 'released') AND e.source = 'console' AND strpos(e.content, '"charges":') > 0`;

// Moving the cursor and writing the rows are one statement, so a slower instance never overwrites newer ones.
const SAVE = `
  WITH moved AS (
    INSERT INTO limit_bucket_cursors AS c (project_id, position) VALUES ($1, $3::text::bigint)
    ON CONFLICT (project_id) DO UPDATE SET position = excluded.position WHERE c.position = $2::text::bigint
    RETURNING project_id
  )
  INSERT INTO limit_buckets (project_id, bucket, agent, meter, action_id, at, used, window_ms, longest_window_ms, prune_at, total)
  SELECT project_id, given.*, given.at + given.longest_window_ms, coalesce(
    (SELECT total FROM limit_uses u WHERE u.bucket = given.bucket ORDER BY at DESC, seq DESC LIMIT 1), 0)
  FROM moved, json_to_recordset($4::text::json)
    AS given (bucket text, agent text, meter text, action_id text, at float8, used float8, window_ms float8,
      longest_window_ms float8)
  ON CONFLICT (bucket) DO UPDATE SET meter = excluded.meter, action_id = excluded.action_id, at = excluded.at,
    used = excluded.used, window_ms = excluded.window_ms, total = excluded.total,
    longest_window_ms = greatest(limit_buckets.longest_window_ms, excluded.longest_window_ms),
    prune_at = least(limit_buckets.prune_at, excluded.prune_at)`;

interface Progress {
  id: string;
  position: number;
  size: number;
}

/** Reads what the ledger has now, until `deadline`. If that was too soon, it says what share it has read. */
export async function gatherBuckets(
  platform: Platform,
  projectId: string,
  deadline = Infinity,
): Promise<number | undefined> {
  for (let goal: number | undefined; ;) {
    const [progress] = await platform.db.sql<Progress>(`${PROGRESS} AND p.id = $1`, [projectId]);
    if (!progress || progress.position >= (goal ??= progress.size)) return undefined;
    if (Date.now() > deadline || platform.stopping.aborted) return progress.position / goal;
    await gatherPiece(platform, progress);
    await new Promise(setImmediate);
  }
}

/** After the commit, which keeps it off the path of a call. */
export async function gatherAllBuckets(platform: Platform): Promise<void> {
  for (const { id } of await platform.db.sql<Progress>(PROGRESS))
    await isolated(platform, "Gathering the use of limits", id, () => gatherBuckets(platform, id));
}

async function gatherPiece(platform: Platform, { id, position, size }: Progress): Promise<void> {
  const { db } = platform;
  const end = String(Math.min(position + PIECE_EVENTS, size));
  const { items, next_cursor } = await actionPage(db, {
    from: CHARGED,
    parameters: [id, String(position), end],
    sortedBy: ["e.seq"],
    order: "ASC",
    limit: PIECE_ACTIONS,
  });
  const latest = new Map<
    string,
    NamedCharge & { agent: string; action_id: string; longest_window_ms: number }
  >();
  for (const action of items) {
    const rules = await rulesThatDecided(platform, id, action);
    if (!rules) continue;
    const meters = rules.policy.meters(action.record.request.call.capability);
    for (const charge of nameCharges(id, action, rules)) {
      // The file and the published Pawprint can give one limit two windows.
      const windows = meters
        .filter(({ kind, id }) => kind === charge.meter.kind && id === charge.meter.id)
        .map(({ windowMs }) => windowMs ?? 0);
      const longest_window_ms = Math.max(latest.get(charge.bucket)?.longest_window_ms ?? 0, ...windows);
      latest.set(charge.bucket, { ...charge, agent: action.agent, action_id: action.id, longest_window_ms });
    }
  }

  const now = Date.now();
  const charges = [...latest.values()].map((charge) => ({
    ...charge,
    ...windowOf(charge.bucket, charge.meter.windowMs, now),
  }));
  const usage = await loadUsage(
    db.sql,
    charges.filter(({ since, at }) => at > since),
  );
  const rows = charges.map(({ bucket, since, agent, meter, action_id, at, longest_window_ms }) => ({
    bucket,
    agent,
    meter: meterKey(meter),
    action_id,
    at,
    used: usage.get(windowKey({ bucket, since })) ?? 0,
    window_ms: meter.windowMs,
    longest_window_ms,
  }));
  await db.sql(SAVE, [id, String(position), next_cursor ?? end, JSON.stringify(rows)]);
}
