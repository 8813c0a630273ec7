import { sha256 } from "@/lib/platform/ids.ts";
import { revisionOf, type Action } from "@/sdk/src/core/action/action.ts";
import { unanswered } from "@/sdk/src/core/action/judge.ts";
import { groupsFor, requesterOf } from "@/sdk/src/core/action/standing.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { riskOf } from "./risk.ts";

export const REVIEW_RESULTS = ["approved", "edited", "rejected", "expired"] as const;
export type ReviewResult = (typeof REVIEW_RESULTS)[number];

export const ANY_REVIEWER = "*";

/** A name of any length or content, as a column can hold and index it. */
export function columnKey(text: string): string {
  return sha256(text).slice(0, 24);
}

export function groupKey(group: string): string {
  return columnKey(nameKey(group));
}

export function capabilityKey(capability: string): string {
  return columnKey(nameKey(capability));
}

export function runKey({ agent, record }: Action, projectId: string): string | undefined {
  const { run_id } = record.request;
  return run_id === undefined ? undefined : columnKey(JSON.stringify([projectId, agent, run_id]));
}

/** A request that an agent only reported is reviewed where it was decided, so it has no working copy here. */
export function waitOf(action: Action | undefined): "pending" | "in_doubt" | undefined {
  if (action?.status === "in_doubt" && !action.erased) return "in_doubt";
  return action?.status === "pending" && action.working ? "pending" : undefined;
}

function resultOf(action: Action): ReviewResult | undefined {
  const { status, record } = action;
  if (status === "rejected" || status === "expired") return status;
  if (!record.approvals?.length || unanswered(record.decision, record.approvals).length > 0) return undefined;
  return revisionOf(action) > 1 ? "edited" : "approved";
}

/** The action's row of `reviews`. */
export function reviewRow(action: Action, seq: number, projectId: string): object {
  const { record } = action;
  const { capability } = record.request.call;
  const waits = waitOf(action);
  const open = waits === "pending" ? unanswered(record.decision, record.approvals) : [];
  const groups = open.flatMap((reason) => groupsFor(record, reason)?.map(groupKey) ?? ANY_REVIEWER);
  const done = (record.approvals ?? []).filter(({ covers }) => open.some(({ key }) => covers.includes(key)));
  const requester = requesterOf(record);
  const barred = [...done.map(({ by }) => by.id), ...(requester ? [requester] : [])];
  return {
    action_id: action.id,
    seq,
    run: runKey(action, projectId),
    agent: action.agent,
    capability: capabilityKey(capability),
    label: capability.replaceAll(/[\p{Cc}\p{Cs}]/gu, " "),
    risk: riskOf(record.decision.risk_score),
    waits,
    result: resultOf(action),
    groups: waits === "in_doubt" ? [ANY_REVIEWER] : [...new Set(groups)],
    barred: waits === "pending" ? barred.map(columnKey) : [],
  };
}
