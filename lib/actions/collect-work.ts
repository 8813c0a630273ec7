import { agentOperation, type AgentScope } from "@/lib/access/scope.ts";
import { sharedRead } from "@/lib/db/shared-read.ts";
import { topics } from "@/lib/db/signals.ts";
import { policyStateSql } from "@/lib/pawprints/policy-state.ts";
import { Alarm } from "@/lib/platform/alarm.ts";
import { current } from "@/sdk/src/core/action/clock.ts";
import { CALLER_FIRST_MS, offer } from "@/sdk/src/core/action/untold.ts";
import { fullViewOf, type ActionView } from "@/sdk/src/core/action/view.ts";
import type { WorkRequest, WorkResponse } from "@/sdk/src/core/protocol/commands.ts";
import { commit } from "./commit.ts";
import { ANSWER_BYTES, STORED_BYTES } from "./stored-action.ts";

/** An ending that a worker was offered and never dealt with comes due again with no signal. */
const LOOK_AGAIN_MS = 5_000;

const NOW = "(extract(epoch FROM clock_timestamp()) * 1000)::float8";

const findDue = sharedRead<{ agent: string; skip: readonly string[]; most: number }, { due: string }>(
  "looks for due actions",
  "agent text, skip json, most int",
  `SELECT coalesce(json_agg(first ORDER BY due_in), '[]')::text AS due FROM (
    SELECT id, ceil(due - ${NOW}) AS due_in, ${STORED_BYTES} AS bytes FROM actions a
    WHERE project_id = $1 AND a.agent = q.agent AND due <= (SELECT ${NOW}) + ${CALLER_FIRST_MS}
      AND id NOT IN (SELECT json_array_elements_text(q.skip))
      AND NOT (status = 'approved' AND (${policyStateSql("q.agent")} ->> 'paused')::boolean)
    ORDER BY due LIMIT q.most
  ) first`,
);

interface Due {
  id: string;
  due_in: number;
  bytes: number;
}

/** Answers as soon as the agent has an approval to run or an ending to hear of. */
export const collectWork = agentOperation(
  async (scope, input: WorkRequest, disconnected): Promise<WorkResponse> => {
    const { platform, projectId } = scope;
    const until = Math.min(Date.now() + input.hold_ms, scope.keyExpiresAt);
    const alarm = new Alarm(
      platform,
      [topics.work(projectId), topics.policy(projectId), topics.keys],
      disconnected,
    );
    try {
      for (;;) {
        const found = await findDue(platform, projectId, {
          agent: input.agent,
          skip: input.skip,
          most: input.limit,
        });
        const due = JSON.parse(found.due) as Due[];
        const actions = await take(
          scope,
          due.filter(({ due_in }) => due_in <= 0),
        );
        // Even a request that isn't held waits out a caller's head start, since that caller may be dead.
        const left = due[0] ? Math.max(due[0].due_in, 1) : until - Date.now();
        if (actions.length > 0 || left <= 0) return { actions };
        await alarm.next(Math.min(left, LOOK_AGAIN_MS));
        if (alarm.ended) return { actions };
        await scope.recheck();
      }
    } finally {
      alarm.dispose();
    }
  },
);

async function take({ platform, projectId }: AgentScope, due: Due[]): Promise<ActionView[]> {
  let total = 0;
  const fitting = due.filter(({ bytes }) => (total += bytes) - bytes < ANSWER_BYTES);
  const offered = fitting.map(({ id }) =>
    commit(platform, projectId, {
      needs: { ids: [id] },
      run: ({ book }) => {
        const action = current(book, id);
        return action && offer(book, action) ? [fullViewOf(action)] : [];
      },
    }),
  );
  return (await Promise.all(offered)).flat();
}
