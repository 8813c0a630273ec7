import type { Action, ActionStatus } from "@/sdk/src/core/action/action.ts";
import { unanswered } from "@/sdk/src/core/action/judge.ts";
import { isRequester, mayAnswer, type Reviewer } from "@/sdk/src/core/action/standing.ts";

/** The status in which an action still needs what this topic asks of a person. */
export function statusAwaited(topic: string): ActionStatus {
  return topic === "action.in_doubt" ? "in_doubt" : "pending";
}

export function groupsEscalatedTo({ escalations = [] }: Pick<Action["record"], "escalations">): string[] {
  return [...new Set(escalations.filter(({ done }) => done).map(({ to }) => to))];
}

/** Whether this reviewer should get an email about it. Anyone who decides can settle an action in doubt. */
export function concerns(topic: string, { record }: Action, reviewer: Reviewer): boolean {
  if (isRequester(record, reviewer)) return false;
  if (topic === "action.in_doubt") return true;
  if (topic === "review.escalated")
    return groupsEscalatedTo(record).some((group) => reviewer.speaksFor(group));
  return unanswered(record.decision, record.approvals).some((reason) => mayAnswer(record, reviewer, reason));
}
