import { agentOperation, type AgentScope } from "@/lib/access/scope.ts";
import { onlyRow } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { latestVersionSql, publishedPolicy } from "@/lib/pawprints/rules.ts";
import { Alarm } from "@/lib/platform/alarm.ts";
import { viewOf } from "@/sdk/src/core/action/view.ts";
import type { WatchRequest, WatchResponse } from "@/sdk/src/core/protocol/commands.ts";
import { restore, STORED_ACTION, type StoredAction } from "./stored-action.ts";

/** An action that ran without review sends no signal when it ends, so its waiters look again this often. */
const RUNNING_POLL_MS = 100;

const LOOK = `
  SELECT ${latestVersionSql("$2")} AS published,
    string_agg(${STORED_ACTION}, ',') FILTER (WHERE a.version > seen.value::int) AS changed,
    coalesce(bool_or(a.status = 'running' OR a.source <> 'console'), false) AS unsignalled
  FROM json_each_text($3::text::json) AS seen, LATERAL (SELECT * FROM actions WHERE id = seen.key OFFSET 0) a
  WHERE a.project_id = $1 AND a.agent = $2`;

/** Answers as soon as one of the actions or the published Pawprint differs from what the SDK knows. */
export const watchActions = agentOperation(
  async (scope, input: WatchRequest, disconnected): Promise<WatchResponse> => {
    const until = Math.min(Date.now() + input.hold_ms, scope.keyExpiresAt);
    const watched = [
      ...Object.keys(input.actions).map(topics.action),
      topics.pawprints(scope.projectId),
      topics.keys,
    ];
    const alarm = new Alarm(scope.platform, watched, disconnected);
    try {
      for (;;) {
        const { response, unsignalled } = await look(scope, input);
        const left = until - Date.now();
        if (response.actions.length > 0 || response.policy || left <= 0) return response;
        await alarm.next(unsignalled ? Math.min(left, RUNNING_POLL_MS) : left);
        if (alarm.ended) return response;
        await scope.recheck();
      }
    } finally {
      alarm.dispose();
    }
  },
);

async function look(
  { platform, projectId }: AgentScope,
  { agent, actions, policy_version }: WatchRequest,
): Promise<{ response: WatchResponse; unsignalled: boolean }> {
  const { db } = platform;
  const { published, changed, unsignalled } = onlyRow(
    await db.sql<{ published: number; changed: string | null; unsignalled: boolean }>(LOOK, [
      projectId,
      agent,
      JSON.stringify(actions),
    ]),
  );
  const views = (JSON.parse(`[${changed ?? ""}]`) as StoredAction[]).map((stored) => viewOf(restore(stored)));
  const policy =
    published === policy_version ? undefined : await publishedPolicy(db, projectId, agent, published);
  return { response: { actions: views, policy }, unsignalled };
}
