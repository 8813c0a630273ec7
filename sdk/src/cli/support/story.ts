import type { Action } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import { isErasure, type LedgerRecord } from "../../core/proof/record.ts";

const SOURCES: Record<string, string> = { agent: " (reported by the agent)", import: " (imported)" };

/** A receipt's records in words. Nothing is cut, since it is what was approved. */
export function tellStory(
  { id, agent, status, record, erased }: Action,
  records: readonly LedgerRecord[],
): string[] {
  return [
    `Action ${id}: ${record.request.call.capability || "no capability"} by the agent ${agent}, ${status}.`,
    ...records.flatMap((each) => {
      const event = each.content === null ? undefined : (JSON.parse(each.content) as ActionEvent);
      const by = event?.actor ? ` by ${event.actor.name}` : "";
      const retention = isErasure(each) && erased?.reason === "retention" ? " by retention" : "";
      const what = `${each.type.replaceAll("_", " ")}${by}${retention}${SOURCES[each.source] ?? ""}`;
      const details = event ? detailsOf(event) : ["content erased"];
      return [
        `  ${each.recorded_at}  record ${each.seq}: ${what}`,
        ...details.map((detail) => `      ${detail}`),
      ];
    }),
  ];
}

function detailsOf({ type, data }: ActionEvent): string[] {
  const { request, decision, edits, facts, answer, comment, grant, grant_made } = data;
  const outcome = data.outcome ?? data.late_outcome;
  const terms = grant ?? grant_made;
  const details = {
    goal: request?.call.objective,
    "on behalf of": request?.on_behalf_of,
    arguments: request?.call.args,
    facts: facts ?? request?.call.facts,
    "changed to": edits,
    // A claim or an edit repeats the reasons that were just answered.
    decision: request || type === "blocked" || type === "review_requested" ? decision?.message : undefined,
    note: answer?.note ?? comment,
    "standing grant": terms && `${terms.condition}, from ${terms.by.name}`,
    result: outcome?.result,
    error: outcome?.error?.message,
  };
  return Object.entries(details).flatMap(([label, value]) =>
    value === undefined ? [] : `${label}: ${JSON.stringify(value)}`,
  );
}
