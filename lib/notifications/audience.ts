import type { Action, ActionRecord, ActionStatus, Escalation } from "@/sdk/src/core/action/action.ts";
import { unanswered } from "@/sdk/src/core/action/judge.ts";
import { isRequester, mayAnswer, type Reviewer } from "@/sdk/src/core/action/standing.ts";
import { groupsBroughtIn, type EscalationStep } from "./escalations.ts";

/** The status in which an action still needs what this topic asks of a person. */
export function statusAwaited(topic: string): ActionStatus {
  return topic === "action.in_doubt" ? "in_doubt" : "pending";
}

export function groupsEscalatedTo({ escalations = [] }: ActionRecord): string[] {
  return [...new Set(escalations.filter(({ done }) => done).map(({ to }) => to))];
}

function answerable(record: ActionRecord, reviewer: Reviewer): number {
  return unanswered(record.decision, record.approvals).filter((reason) => mayAnswer(record, reviewer, reason))
    .length;
}

/** Someone whom an earlier escalation told is told again only if this one lets them answer more. */
function isNewsTo(reviewer: Reviewer, record: ActionRecord, step: EscalationStep): boolean {
  if (!groupsBroughtIn(step).some((group) => reviewer.speaksFor(group))) return false;
  const under = (escalations: Escalation[]): number => answerable({ ...record, escalations }, reviewer);
  return !step.before.some(({ to }) => reviewer.speaksFor(to)) || under(step.after) > under(step.before);
}

/** Whether this reviewer should get an email about it. Anyone who decides can settle an action in doubt. */
export function concerns(
  topic: string,
  { record }: Action,
  reviewer: Reviewer,
  step?: EscalationStep,
): boolean {
  if (isRequester(record, reviewer)) return false;
  if (topic === "action.in_doubt") return true;
  if (topic === "review.escalated") return step !== undefined && isNewsTo(reviewer, record, step);
  return answerable(record, reviewer) > 0;
}
