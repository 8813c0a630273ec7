import { commit } from "@/lib/actions/commit.ts";
import { applyEvent } from "@/sdk/src/core/action/event.ts";

const ALLOWED = { decision: "allow", reasons: [], reason_codes: [], message: "", risk_score: 0.1 };

/** Writes events as they are given, each with its `action_id` and `status`. A first one also has its `call`. */
export function writeEvents(platform, projectId: string, events) {
  return commit(platform, projectId, {
    needs: { ids: [...new Set(events.map(({ action_id }) => action_id))] },
    run({ book }) {
      for (const { call, run_id, data, ...given } of events) {
        const action = book.find(given.action_id);
        const request = call && {
          executor: "skill",
          run_id,
          call: { args: {}, context: {}, constraints: {}, ...call },
        };
        const event = {
          version: (action?.version ?? 0) + 1,
          type: "completed",
          at: new Date().toISOString(),
          source: "agent",
          agent: action?.agent ?? "bot",
          capability: (request ?? action.record.request).call.capability,
          data: { ...(request && { request, decision: ALLOWED }), ...data },
          ...given,
        };
        book.save(applyEvent(action, event), event);
      }
    },
  });
}
