import type { Sql } from "@/lib/db/database.ts";
import { PackedRows } from "@/lib/db/packed-rows.ts";
import { appendParameters, withAppend } from "@/lib/ledger/append.ts";
import { HEAD_COLUMNS, type Head } from "@/lib/ledger/head.ts";
import { deadlineOf } from "@/sdk/src/core/action/clock.ts";
import type { BatchBook, Changed } from "./batch-book.ts";
import { totalAt } from "./load-usage.ts";
import { reviewRow, runKey, waitOf } from "./review-row.ts";
import { stateOf } from "./stored-action.ts";

/** One table's share of the write. Its SQL reads its rows from `given`. */
interface Part {
  columns: string;
  sql: string;
  rows(book: BatchBook): object[];
}

/** The actions whose working copy is new, changed or gone. */
function changedCopies({ changed, loaded }: BatchBook): { id: string; copy: string | undefined }[] {
  return [...changed.values()]
    .filter(({ action }) => action.working !== loaded.actions.get(action.id)?.action.working)
    .map(({ action }) => ({ id: action.id, copy: action.working && JSON.stringify(action.working) }));
}

const ACTIONS = new PackedRows<Changed, string>({
  id: ["text", ({ action }) => action.id],
  seq: ["bigint", ({ seq }) => seq],
  agent: ["text", ({ action }) => action.agent],
  source: ["text", ({ action }) => action.source],
  status: ["text", ({ action }) => action.status],
  version: ["int", ({ action }) => action.version],
  deadline: ["float8", ({ action }) => deadlineOf(action)],
  twin: ["text", ({ action }) => action.twin],
  run: ["text", ({ action }, projectId) => runKey(action, projectId)],
  due: ["float8", ({ action }) => action.due],
  state: ["text", (changed) => (changed.state = stateOf(changed.action))],
});

// Each OFFSET keeps its subquery a lookup by index, whatever the planner believes of the table.
const NONE_EXISTS = [
  ["actions", "id"],
  ["idempotency_keys", "key"],
  ["actions", "twin"],
].map(
  ([table, column], index) => `NOT EXISTS (
    SELECT FROM unnest(string_to_array($${7 + index}::text, ' ')) AS wanted,
      LATERAL (SELECT project_id FROM ${table} WHERE ${column} = wanted OFFSET 0) found WHERE found.project_id = $1)`,
);

// The time was guessed too, by a clock that misses a late answer and a machine's sleep.
const ON_TIME = "(NOT $10::text::boolean OR clock_timestamp() < $4::text::timestamptz + interval '1 second')";

const WITH_ACTIONS = `${withAppend([...NONE_EXISTS, ON_TIME].join(" AND "))}, saved AS (
    INSERT INTO actions (project_id, id, seq, agent, source, status, version, deadline, twin, run, due, state)
    SELECT head.project_id, given.* FROM head, ${ACTIONS.from(6)} given
    ON CONFLICT (id, project_id) DO UPDATE SET status = excluded.status, version = excluded.version,
      deadline = excluded.deadline, twin = excluded.twin, due = excluded.due, state = excluded.state
  )`;

const PARTS: Part[] = [
  {
    columns: "id text, copy text",
    sql: `INSERT INTO working_copies (project_id, action_id, copy) SELECT * FROM given
      ON CONFLICT (action_id, project_id) DO UPDATE SET copy = excluded.copy`,
    rows: (book) => changedCopies(book).filter(({ copy }) => copy !== undefined),
  },
  {
    columns: "id text",
    sql: `DELETE FROM working_copies WHERE action_id = ANY (ARRAY(SELECT id FROM given)) AND project_id = $1`,
    rows: (book) => changedCopies(book).filter(({ copy }) => copy === undefined),
  },
  {
    columns: "key text, action_id text, fingerprint text",
    sql: `INSERT INTO idempotency_keys (project_id, key, action_id, fingerprint) SELECT * FROM given
      ON CONFLICT (key, project_id) DO UPDATE SET action_id = excluded.action_id, fingerprint = excluded.fingerprint`,
    rows: ({ changedKeys }) =>
      [...changedKeys].flatMap(([key, binding]) => (binding ? [{ ...binding, key }] : [])),
  },
  {
    // One statement must not touch a row twice, so a key that is bound again is left to the part above.
    columns: "id text, rebound text[]",
    sql: `DELETE FROM idempotency_keys k USING given
      WHERE k.action_id = given.id AND k.project_id = $1 AND k.key <> ALL (given.rebound)`,
    rows: (book) =>
      [...book.freedActions].map((id) => {
        const was = [...book.loaded.keys].filter(([, { action_id }]) => action_id === id).map(([key]) => key);
        return { id, rebound: was.filter((key) => book.findKey(key)) };
      }),
  },
  {
    // `at` never goes back within a bucket, even if the clock does: totals must rise with it.
    columns: "bucket text, at float8, seq bigint, amount numeric",
    sql: `INSERT INTO limit_uses (bucket, at, seq, amount, total)
      SELECT given.bucket, greatest(given.at, last.at), seq, amount,
        coalesce(last.total, 0) + sum(amount) OVER (PARTITION BY given.bucket ORDER BY seq)
      FROM given LEFT JOIN LATERAL (
        SELECT at, total FROM limit_uses u WHERE u.bucket = given.bucket ORDER BY at DESC, seq DESC LIMIT 1
      ) last ON true`,
    rows: ({ charges }) => charges,
  },
  {
    // A refund has the time of its use, so it raises the totals of the few that began later and failed sooner.
    columns: "bucket text, at float8, amount numeric",
    sql: `INSERT INTO limit_refunds (bucket, at, total)
      SELECT bucket, at, ${totalAt("limit_refunds", "w.at")} + sum(amount) OVER (PARTITION BY bucket ORDER BY at)
      FROM (
        SELECT bucket, at, sum(amount) AS amount FROM (
          SELECT bucket, at, amount FROM given
          UNION ALL
          SELECT bucket, later.at, 0 FROM (SELECT bucket, min(at) AS since FROM given GROUP BY bucket) first,
            LATERAL (SELECT at FROM limit_refunds WHERE bucket = first.bucket AND at > since OFFSET 0) later
        ) touched GROUP BY bucket, at
      ) w
      ON CONFLICT (bucket, at) DO UPDATE SET total = excluded.total`,
    rows: ({ refunds }) => refunds,
  },
  {
    columns: `action_id text, seq bigint, run text, agent text, capability text, label text, risk text, waits text,
      result text, groups text[], barred text[]`,
    sql: `INSERT INTO reviews AS r
        (project_id, action_id, seq, run, agent, capability, label, risk, waits, result, groups, barred, position)
      SELECT *, CASE WHEN run IS NULL THEN seq ELSE coalesce(
        (SELECT position FROM reviews other WHERE other.run = given.run AND other.waits IS NOT NULL LIMIT 1),
        min(seq) OVER (PARTITION BY run)) END
      FROM given
      ON CONFLICT (action_id, project_id) DO UPDATE SET risk = excluded.risk, waits = excluded.waits,
        result = coalesce(excluded.result, r.result), groups = excluded.groups, barred = excluded.barred`,
    rows: ({ changed, loaded, projectId }) =>
      [...changed.values()]
        .filter(({ action }) => waitOf(action) ?? waitOf(loaded.actions.get(action.id)?.action))
        .map(({ seq, action }) => reviewRow(action, seq, projectId)),
  },
  {
    columns: "id text, agent text, action_id text, definition text, max_uses int, expires_at timestamptz",
    sql: "INSERT INTO grants (project_id, id, agent, action_id, definition, max_uses, expires_at) SELECT * FROM given",
    rows: ({ grantsMade }) =>
      grantsMade.map(({ action, definition }) => {
        const { id, max_uses, expires_at } = definition.terms;
        return {
          id,
          agent: action.agent,
          action_id: action.id,
          definition: JSON.stringify(definition),
          max_uses,
          expires_at,
        };
      }),
  },
  {
    columns: "id text, uses int",
    sql: "UPDATE grants g SET uses = g.uses + given.uses FROM given WHERE g.id = given.id",
    rows: ({ grantUses }) => [...grantUses].map(([id, uses]) => ({ id, uses })),
  },
];

/** Commits a batch in one statement, and gives the new head. If it rested on anything stale, nothing is written. */
export type Write = (sql: Sql) => Promise<Head | undefined>;

export function prepareWrite(book: BatchBook): Write {
  const { projectId, loaded } = book;
  const { ids = [], keys = [], twins = [] } = loaded.absent ?? {};
  const parameters = [
    ...appendParameters(projectId, loaded.head, book.events),
    ACTIONS.pack([...book.changed.values()], projectId),
    ...[ids, keys, twins].map((absent) => absent.join(" ")),
    String(loaded.absent !== undefined),
  ];
  let statement = WITH_ACTIONS;
  for (const part of PARTS) {
    const rows = part.rows(book);
    if (rows.length === 0) continue;
    const place = parameters.push(JSON.stringify(rows));
    statement += `, part${place} AS (
      WITH given AS (SELECT head.project_id, given.* FROM head, json_to_recordset($${place}::text::json) AS given (${part.columns}))
      ${part.sql})`;
  }
  return async (sql) => (await sql<Head>(`${statement} SELECT ${HEAD_COLUMNS} FROM head h`, parameters))[0];
}
