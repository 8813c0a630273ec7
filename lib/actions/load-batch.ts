import { onlyRow, type Sql } from "@/lib/db/database.ts";
import { HEAD_COLUMNS, type Head } from "@/lib/ledger/head.ts";
import { policyStateSql, type PolicyState } from "@/lib/pawprints/policy-state.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { MAX_WEIGHT, weigh } from "@/lib/platform/json-weight.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { KeyBinding } from "@/sdk/src/core/action/book.ts";
import { restore, STORED_ACTION, STORED_BYTES, type StoredAction } from "./stored-action.ts";

/** What a batch may read. Whatever isn't named here looks missing to it. */
export interface Needs {
  ids?: readonly string[];
  /** Those of `ids` that exist only if this is a repeat. */
  newIds?: readonly string[];
  keys?: readonly string[];
  twins?: readonly string[];
  agents?: readonly string[];
}

export interface Loaded {
  head: Head;
  /** Oldest first. */
  actions: Map<string, { seq: number; action: Action }>;
  keys: Map<string, KeyBinding>;
  /** For the named agents and those of the actions. */
  policies: Map<string, PolicyState>;
  /** Set when nothing was read: what is taken not to exist. */
  absent?: Required<Pick<Needs, "ids" | "keys" | "twins">>;
}

export function needed(needs: readonly Needs[], kind: keyof Needs): readonly string[] {
  return needs.length === 1 ? (needs[0]?.[kind] ?? []) : needs.flatMap((need) => need[kind] ?? []);
}

/** How much of actions one commit reads. Past it, a commit of several jobs is split, and one job is refused. */
const SHARED_BYTES = 4 * 2 ** 20;
const SINGLE_BYTES = 32 * 2 ** 20;
const SHARED_WEIGHT = 24 * 2 ** 20;
const TOO_LARGE = "too large";

// One statement, so one snapshot: the head's version vouches for every row. Each LIMIT keeps its subquery a
// lookup by index, whatever the planner believes of the table.
const LOAD = `
  WITH bound AS (
    SELECT k.* FROM json_array_elements_text($3::text::json) AS wanted,
      LATERAL (SELECT key, action_id, fingerprint FROM idempotency_keys WHERE key = wanted AND project_id = $1 LIMIT 1) k
  ), named AS (
    SELECT json_array_elements_text($2::text::json) AS id
    UNION SELECT action_id FROM bound
    UNION SELECT t.id FROM json_array_elements_text($4::text::json) AS wanted,
      LATERAL (SELECT id, project_id FROM actions WHERE twin = wanted OFFSET 0) t WHERE t.project_id = $1
  ), found AS (
    SELECT a.* FROM named,
      LATERAL (SELECT * FROM actions WHERE id = named.id OFFSET 0) a WHERE a.project_id = $1
  )
  SELECT ${HEAD_COLUMNS},
    CASE WHEN (SELECT sum(${STORED_BYTES}) FROM found a) > $6::text::int THEN '${TOO_LARGE}'
      ELSE (SELECT string_agg(${STORED_ACTION}, ',' ORDER BY seq) FROM found a) END AS actions,
    (SELECT count(*)::int FROM found) AS count,
    (SELECT json_agg(bound)::text FROM bound) AS keys,
    (SELECT json_agg(json_build_array(agents.agent, ${policyStateSql("agents.agent")}))::text
      FROM (SELECT json_array_elements_text($5::text::json) AS agent UNION SELECT agent FROM found) agents) AS policies
  FROM ledger_heads h WHERE h.project_id = $1`;

interface Row extends Head {
  actions: string | null;
  count: number;
  keys: string | null;
  policies: string | null;
}

function isTooHeavy(actions: string, isShared: boolean): boolean {
  return weigh(actions) > (isShared ? SHARED_WEIGHT : MAX_WEIGHT);
}

export async function loadBatch(sql: Sql, projectId: string, needs: readonly Needs[]): Promise<Loaded> {
  const all = (kind: keyof Needs): string => JSON.stringify([...new Set(needed(needs, kind))]);
  const { actions, count, keys, policies, ...head } = onlyRow(
    await sql<Row>(LOAD, [
      projectId,
      all("ids"),
      all("keys"),
      all("twins"),
      all("agents"),
      String(needs.length > 1 ? SHARED_BYTES : SINGLE_BYTES),
    ]),
  );
  if (actions === TOO_LARGE || (count > 1 && isTooHeavy(actions ?? "", needs.length > 1)))
    refuse("body_too_large", "These commands name too much at once. Send fewer.");
  const stored = JSON.parse(`[${actions ?? ""}]`) as StoredAction[];
  const bindings = JSON.parse(keys ?? "[]") as (KeyBinding & { key: string })[];
  return {
    head,
    actions: new Map(stored.map((row) => [row[1].id, { seq: row[0], action: restore(row) }])),
    keys: new Map(bindings.map((binding) => [binding.key, binding])),
    policies: new Map(JSON.parse(policies ?? "[]") as [string, PolicyState][]),
  };
}
