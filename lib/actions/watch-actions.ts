import { agentOperation, type AgentScope } from "@/lib/access/scope.ts";
import { sharedRead } from "@/lib/db/shared-read.ts";
import { topics } from "@/lib/db/signals.ts";
import { refuseNewAgent } from "@/lib/pawprints/accepted-agents.ts";
import { policyNews, policyStateSql, type PolicyState } from "@/lib/pawprints/policy-state.ts";
import { Alarm } from "@/lib/platform/alarm.ts";
import { viewOf } from "@/sdk/src/core/action/view.ts";
import type { WatchRequest, WatchResponse } from "@/sdk/src/core/protocol/commands.ts";
import { ANSWER_BYTES, restore, STORED_ACTION, STORED_BYTES, type StoredAction } from "./stored-action.ts";

/** An action that ran without review sends no signal when it ends, so its waiters look again this often. */
const RUNNING_POLL_MS = 100;

/** The rest go in the next answer. */
const MOST_CHANGED = 100;

interface Found {
  policy: string;
  changed: string | null;
  unsignalled: string | null;
}

const lookUp = sharedRead<{ agent: string; seen: Record<string, number> }, Found>(
  "looks at watched actions",
  "agent text, seen json",
  `WITH watched AS (
    SELECT a.*, a.version > seen.value::int AS changed
    FROM json_each_text(q.seen) AS seen, LATERAL (SELECT * FROM actions WHERE id = seen.key OFFSET 0) a
    WHERE a.project_id = $1 AND a.agent = q.agent
  )
  SELECT ${policyStateSql("q.agent")}::text AS policy,
    (SELECT string_agg(${STORED_ACTION}, ',') FROM (
      SELECT *, sum(${STORED_BYTES}) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
      FROM watched a WHERE changed LIMIT ${MOST_CHANGED}
    ) a WHERE coalesce(bytes_before, 0) < ${ANSWER_BYTES}) AS changed,
    (SELECT string_agg(id, ',') FROM watched WHERE status = 'running' OR source <> 'console') AS unsignalled`,
);

/** Answers as soon as one of the actions or the published policy differs from what the SDK knows. */
export const watchActions = agentOperation(
  async (scope, input: WatchRequest, disconnected): Promise<WatchResponse> => {
    const { platform, projectId } = scope;
    const until = Math.min(Date.now() + input.hold_ms, scope.keyExpiresAt);
    const all = Object.entries(input.actions);
    const alarm = new Alarm(
      platform,
      [...all.map(([id]) => topics.action(id)), topics.policy(projectId), topics.keys],
      disconnected,
    );
    try {
      let { response, unsignalled } = await look(scope, input, all);
      while (response.actions.length === 0 && !response.policy && Date.now() < until) {
        const left = until - Date.now();
        const rung = await alarm.next(unsignalled.length > 0 ? Math.min(left, RUNNING_POLL_MS) : left);
        if (alarm.ended) break;
        await scope.recheck();
        // Only what may have changed, so that an answer costs the same however many actions wait.
        const suspects = new Set([...rung, ...unsignalled.map(topics.action)]);
        ({ response, unsignalled } = await look(
          scope,
          input,
          all.filter(([id]) => suspects.has(topics.action(id))),
        ));
      }
      return response;
    } finally {
      alarm.dispose();
    }
  },
);

async function look(
  scope: AgentScope,
  input: WatchRequest,
  seen: [id: string, version: number][],
): Promise<{ response: WatchResponse; unsignalled: string[] }> {
  const { platform, projectId } = scope;
  const row = await lookUp(platform, projectId, { agent: input.agent, seen: Object.fromEntries(seen) });
  const state = JSON.parse(row.policy) as PolicyState;
  // An SDK goes on deciding read-only calls for as long as this request is answered.
  if (!state.accepted) await refuseNewAgent(scope, input.agent);
  const actions = (JSON.parse(`[${row.changed ?? ""}]`) as StoredAction[]).map((stored) =>
    viewOf(restore(stored)),
  );
  const policy = await policyNews(platform, projectId, input, state);
  return { response: { actions, policy }, unsignalled: row.unsignalled?.split(",") ?? [] };
}
