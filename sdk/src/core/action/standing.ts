import type { Reason } from "../policy/decision.ts";
import { Refusal } from "../refusal.ts";
import type { Action, ActionRecord, Person } from "./action.ts";
import { unanswered } from "./judge.ts";

// Who may approve a request, as it stands.

export interface Reviewer extends Person {
  /** Whether they may answer where the Pawprint asks for this group. */
  speaksFor(group: string): boolean;
}

/**
 * The groups that may answer a reason, or undefined for any reviewer. An escalation opens only the reasons of
 * its own Pawprint, or an agent's file could hand the published one's to whom it likes.
 */
export function groupsFor(record: ActionRecord, { reviewers, key }: Reason): string[] | undefined {
  if (reviewers === undefined) return undefined;
  const { decision, escalations = [] } = record;
  // An entry that both Pawprints have is one reason, and the published one's.
  const origin = decision.reasons.some((reason) => reason.key === key && reason.origin === "published")
    ? "published"
    : "file";
  const escalated = escalations.filter((escalation) => escalation.done && escalation.origin === origin);
  return [reviewers, ...escalated.map(({ to }) => to)];
}

export function mayAnswer(record: ActionRecord, reviewer: Reviewer, reason: Reason): boolean {
  return groupsFor(record, reason)?.some((group) => reviewer.speaksFor(group)) ?? true;
}

/** How `onBehalfOf` is compared with a person's id and email. */
export function requesterOf({ request }: Pick<ActionRecord, "request">): string | undefined {
  return request.on_behalf_of?.trim().toLowerCase();
}

export function isRequester(record: Pick<ActionRecord, "request">, { id, name }: Person): boolean {
  const requester = requesterOf(record);
  return requester === id.toLowerCase() || requester === name.toLowerCase();
}

/** The open reasons that this person may answer. Throws if there is none. */
export function answerableBy({ record }: Action, reviewer: Reviewer): Reason[] {
  if (isRequester(record, reviewer)) {
    throw new Refusal("own_request", "This was asked on your behalf, so someone else must approve it.");
  }
  const open = unanswered(record.decision, record.approvals);
  const theirs = open.filter((reason) => mayAnswer(record, reviewer, reason));
  if (theirs.length > 0) return theirs;
  if (record.approvals?.some(({ by }) => by.id === reviewer.id)) throw approvedAlready(reviewer);
  const groups = [...new Set(open.map((reason) => groupsFor(record, reason)?.join(" or ")))].join(" and ");
  throw new Refusal("wrong_reviewer", `This request needs an approval from ${groups}.`);
}

/** Those of them that their approval would add to. Throws if there is none. */
export function newlyAnswerableBy(action: Action, reviewer: Reviewer): Reason[] {
  const theirApprovals = (action.record.approvals ?? []).filter(({ by }) => by.id === reviewer.id);
  const answered = theirApprovals.flatMap(({ covers }) => covers);
  const fresh = answerableBy(action, reviewer).filter(({ key }) => !answered.includes(key));
  if (fresh.length === 0) throw approvedAlready(reviewer);
  return fresh;
}

function approvedAlready({ name }: Reviewer): Refusal {
  return new Refusal("already_decided", `${name} has approved this already. It waits for another person.`);
}
