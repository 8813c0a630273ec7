import { LRUCache } from "lru-cache";
import { reviewersOf } from "@/lib/access/reviewers.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { GrantTerms } from "@/sdk/src/core/action/action.ts";
import { parseCondition, type Condition, type Grant } from "@/sdk/src/core/action/grant.ts";

/** A grant's `definition`. */
export interface GrantDefinition {
  terms: GrantTerms;
  /** Exact, where that of the terms is masked as a record is. */
  condition: string;
  capability: string;
  hosted?: string;
  covers: string[];
}

export interface LiveGrant extends Grant {
  usesLeft: number;
}

const conditions = new LRUCache<string, Condition>({ max: 1_000, memoMethod: parseCondition });

const LIVE = `SELECT definition, max_uses - uses AS uses_left FROM grants
  WHERE project_id = $1 AND expires_at > $3::text::timestamptz AND agent = $2 AND revoked_at IS NULL AND uses < max_uses
  ORDER BY expires_at`;

/** A grant is its maker's approval given ahead, so it counts only while they could still give one. */
export async function liveGrants(
  db: Queryable,
  projectId: string,
  agent: string,
  now: number,
): Promise<LiveGrant[]> {
  const rows = await db.sql<{ definition: string; uses_left: number }>(LIVE, [
    projectId,
    agent,
    new Date(now).toISOString(),
  ]);
  if (rows.length === 0) return [];
  const { people } = await reviewersOf(db, projectId);
  return rows.flatMap(({ definition, uses_left: usesLeft }) => {
    const grant = JSON.parse(definition) as GrantDefinition;
    const by = people.find(({ id }) => id === grant.terms.by.id);
    return by ? { ...grant, by, condition: conditions.memo(grant.condition), usesLeft } : [];
  });
}
