import { canonicalJson } from "../json.ts";
import type { ClaimCommand } from "../protocol/commands.ts";
import { Refusal } from "../refusal.ts";
import { editedCall, revisionOf, type Action } from "./action.ts";
import type { Book } from "./book.ts";
import { requireCurrent } from "./clock.ts";
import { chargesOf, judge, reserveCharges, unanswered, type Bench } from "./judge.ts";
import { PAUSED, startStep } from "./start.ts";
import { advance, timestamp } from "./step.ts";

/** Gives an approved action to one caller, if the policy of this moment still allows it on fresh facts. */
export function claim(bench: Bench, command: ClaimCommand): Action {
  const { book, agent, rules } = bench;
  const action = requireCurrent(book, command.action_id, agent);
  if (action.status !== "approved" || !action.working || revisionOf(action) !== command.revision)
    return action;

  if (book.isPaused(agent)) throw new Refusal(PAUSED.code, PAUSED.message);

  const { edits } = action.working;
  const asked = { ...action.working.call, facts: command.facts };
  const call = editedCall({ call: asked, edits });
  const askedAt = Date.parse(action.created_at);
  const decision = judge(bench, call, askedAt);
  const facts = command.facts && rules.protect(call.capability, command.facts);
  const data = { decision, policy: rules.versions, facts };

  if (decision.decision === "deny")
    return advance(book, action, { type: "blocked", status: "blocked", data });
  // An editor chose the values, but whoever approved after them went by the facts of the old ones.
  const { approvals = [] } = action.record;
  // A hosted skill's facts are its definition, and an approval holds only for the one that was shown.
  const misled =
    ((action.working.stale_facts && approvals.length > 1) || action.record.request.executor === "hosted") &&
    canonicalJson(command.facts) !== canonicalJson(action.working.call.facts);
  const standing = misled ? [] : approvals;
  if (unanswered(decision, standing).length > 0) {
    const expires_at = earlierExpiry(book, action, decision.expires_after_ms);
    const headline = rules.recordedHeadline(call);
    return advance(book, action, {
      type: "review_requested",
      status: "pending",
      data: { ...data, expires_at, headline, approvals: standing },
      working: rules.workingCopy(asked, edits),
    });
  }
  const started = advance(book, action, {
    ...startStep(book, action.record.request.executor, command, {
      ...data,
      charges: chargesOf(bench, call, askedAt),
    }),
    worked: command.worker,
  });
  reserveCharges(book, started);
  return started;
}

/** A new reason to ask can shorten a review, never extend it. */
export function earlierExpiry(book: Book, { record }: Action, expiresAfterMs: number | undefined): string {
  return timestamp(Math.min(Date.parse(record.expires_at ?? ""), book.now + (expiresAfterMs ?? Infinity)));
}

export function renew(book: Book, action: Action, token: string): Action {
  if (action.status !== "running" || action.claim?.token !== token) return action;
  const renewed = { ...action, claim: { ...action.claim, lease_ends: book.now + action.claim.lease_ms } };
  book.save(renewed);
  return renewed;
}
