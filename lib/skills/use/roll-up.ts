import { parseStored, STORED_ACTION } from "@/lib/actions/stored-action.ts";
import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { MAX_SKILL_NAME_LENGTH } from "@/sdk/src/core/protocol/catalog.ts";
import { addEnding, dayOf, ENDINGS, firstKeptDay, type Ending } from "./tally.ts";

/** Short pieces, since the embedded database does nothing else meanwhile. */
const PIECE_EVENTS = 500;
const PIECE_BYTES = 2 * 1024 * 1024;

const PROGRESS = `SELECT c.project_id, c.position::float8 AS position, h.size::float8 AS size
  FROM skill_use_cursors c JOIN ledger_heads h USING (project_id) WHERE c.position < h.size`;

// Only an action's first ending counts, so one that was in doubt is not counted again by a late outcome.
const NEXT_ENDINGS = `
  SELECT e.seq::float8 AS seq, CASE WHEN coalesce(bytes_before, 0) < ${PIECE_BYTES} THEN e.content END AS content
  FROM (
    SELECT *, sum(octet_length(content)) OVER (ORDER BY seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM ledger_events WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $3::text::bigint
      AND type IN ('${ENDINGS.join("', '")}') AND content IS NOT NULL AND recorded_at >= to_timestamp($4::text::int * 86400.0)
  ) e WHERE (SELECT 1 FROM (SELECT * FROM ledger_events WHERE action_id = e.action_id OFFSET 0) d
    WHERE d.project_id = $1 AND d.type = 'in_doubt' AND d.seq < e.seq LIMIT 1) IS NULL
  ORDER BY e.seq`;

const ACTIONS = `SELECT ${STORED_ACTION} AS stored
  FROM json_array_elements_text($2::text::json) AS wanted (id), LATERAL (SELECT * FROM actions WHERE id = wanted.id OFFSET 0) a
  WHERE a.project_id = $1`;

// Moving the cursor and adding the counts are one statement, so two instances never count an event twice.
const ADD = `
  WITH moved AS (
    UPDATE skill_use_cursors SET position = $3::text::bigint WHERE project_id = $1 AND position = $2::text::bigint
    RETURNING project_id
  )
  INSERT INTO skill_uses AS u (project_id, name_key, agent, hosted, day, counts)
  SELECT * FROM moved, json_to_recordset($4::text::json) AS given (name_key text, agent text, hosted boolean, day int, counts int[])
  ON CONFLICT (project_id, name_key, agent, hosted, day) DO UPDATE SET counts = ARRAY(
    SELECT coalesce(was, 0) + coalesce(more, 0) FROM unnest(u.counts, excluded.counts) WITH ORDINALITY AS c (was, more, place)
    ORDER BY place)`;

interface Progress {
  project_id: string;
  position: number;
  size: number;
}

/** Counts the events that the ledger has now, until `deadline`. True if none of them is left. */
export async function rollUp(platform: Platform, projectId: string, deadline = Infinity): Promise<boolean> {
  for (let goal: number | undefined; ;) {
    const [progress] = await platform.db.sql<Progress>(`${PROGRESS} AND c.project_id = $1`, [projectId]);
    if (!progress || progress.position >= (goal ??= progress.size)) return true;
    if (Date.now() > deadline || platform.stopping.aborted) return false;
    await countPiece(platform.db, progress);
    await new Promise(setImmediate);
  }
}

/** Use is counted after the commit, which keeps it off the path of a call. */
export async function rollUpAllProjects(platform: Platform): Promise<void> {
  for (const { project_id } of await platform.db.sql<Progress>(PROGRESS)) await rollUp(platform, project_id);
}

export async function pruneUse({ db }: Platform): Promise<void> {
  await db.prisma.skillUse.deleteMany({ where: { day: { lt: firstKeptDay() } } });
}

async function countPiece(db: Queryable, { project_id, position, size }: Progress): Promise<void> {
  const end = Math.min(position + PIECE_EVENTS, size);
  const range = [project_id, String(position), String(end), String(firstKeptDay())];
  const rows = await db.sql<{ seq: number; content: string | null }>(NEXT_ENDINGS, range);
  const events = rows.flatMap(({ content }) =>
    content === null ? [] : (JSON.parse(content) as ActionEvent),
  );
  const last = events.length < rows.length ? onlyRow(rows.slice(events.length)).seq - 1 : end;
  const hosted = await hostedAmong(db, project_id, events);

  const tallies = new Map<string, { counts: number[] }>();
  for (const { action_id, type, at, agent, capability, data } of events) {
    const day = dayOf(Math.min(Date.parse(at), Date.now()));
    const place = { name_key: nameKey(capability), agent, hosted: hosted.has(action_id), day };
    if (capability.length > MAX_SKILL_NAME_LENGTH || !(day >= firstKeptDay())) continue;
    const key = JSON.stringify(place);
    const tally = tallies.get(key) ?? { ...place, counts: [] };
    tallies.set(key, tally);
    addEnding(tally.counts, type as Ending, data.outcome?.duration_ms);
  }
  await db.sql(ADD, [project_id, String(position), String(last), JSON.stringify([...tallies.values()])]);
}

/** An ending doesn't say who ran it, so the actions are read, but only those with a hosted skill's name. */
async function hostedAmong(db: Queryable, projectId: string, events: ActionEvent[]): Promise<Set<string>> {
  if (events.length === 0) return new Set();
  const skills = await db.prisma.skill.findMany({
    where: { projectId, kind: "hosted" },
    select: { nameKey: true },
  });
  const names = new Set(skills.map((skill) => skill.nameKey));
  const ids = events
    .filter(({ source, capability }) => source === "console" && names.has(nameKey(capability)))
    .map(({ action_id }) => action_id);
  const rows =
    ids.length > 0 ? await db.sql<{ stored: string }>(ACTIONS, [projectId, JSON.stringify(ids)]) : [];
  const actions = rows.map(({ stored }) => parseStored(stored));
  return new Set(actions.filter(({ record }) => record.request.executor === "hosted").map(({ id }) => id));
}
