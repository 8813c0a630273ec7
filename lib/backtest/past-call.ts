import { revisionOf, type Action } from "@/sdk/src/core/action/action.ts";
import { unanswered } from "@/sdk/src/core/action/judge.ts";
import { isSimulation } from "@/sdk/src/core/policy/constraints.ts";
import type { Verdict } from "./judge.ts";
import { sightOf, type Sight } from "./sight.ts";

/** A recorded action, as it was first asked. */
export interface PastCall {
  action: Action;
  sight: Sight;
  askedAt: number;
}

/** Undefined for one that no Pawprint would have been asked about, as during a pause. */
export function pastCallOf(action: Action): PastCall | undefined {
  const { request, decision } = action.record;
  if (request.call.capability === "" || action.status === "unsupported_goal") return undefined;
  const sight = sightOf(action, request.call);
  const [first] = decision.reasons;
  // As `denial` makes them. The SDK checks a schema before it masks, so only a whole call can be checked again.
  if (action.source !== "import" && first?.effect === "deny" && decision.risk_score === 0) {
    if (first.code !== "invalid_arguments" || sight.hidden.length > 0 || request.call.secrets)
      return undefined;
  }
  return { action, sight, askedAt: Date.parse(action.created_at) };
}

export function wentToReview({ record, status }: Action): boolean {
  return record.expires_at !== undefined || ["pending", "rejected", "expired", "cancelled"].includes(status);
}

/** A record keeps only its last decision, which may be about an edit or at the claim. */
export function recordedVerdict(action: Action): Verdict {
  const { decision } = action.record;
  return wentToReview(action) ? { decision: "require_approval", reasons: decision.reasons } : decision;
}

export const OBJECTIONS = ["rejected", "edited"] as const;

/** How a reviewer objected to the call as it was asked. */
export function objectionTo(action: Action): (typeof OBJECTIONS)[number] | undefined {
  if (action.status === "rejected") return "rejected";
  return revisionOf(action) > 1 ? "edited" : undefined;
}

/** Whether people approved it in this console, as it was asked. A grant's or an agent's word is not theirs. */
export function wasApprovedUnchanged(action: Action): boolean {
  const { source, status, record } = action;
  if (source !== "console" || !record.approvals?.length || objectionTo(action)) return false;
  return status !== "blocked" && unanswered(record.decision, record.approvals).length === 0;
}

/** Whether a person would be asked: a simulation asks nobody, and a grant answers what it answered then. */
export function needsPerson({ record }: Action, { decision, reasons }: Verdict): boolean {
  if (decision !== "require_approval" || isSimulation(record.request.call.constraints)) return false;
  if (!record.grant) return true;
  return reasons.some(
    ({ effect, entry, approvals, reviewers }) =>
      effect === decision &&
      !record.decision.reasons.some(
        (then) => then.entry === entry && then.approvals === approvals && then.reviewers === reviewers,
      ),
  );
}

/** When the action started or was refused at its claim. Undefined if it never came so far. */
export function claimedAt({ record, claim, status, updated_at }: Action): number | undefined {
  if (status === "blocked") return Date.parse(updated_at);
  return record.charges?.[0]?.at ?? (claim && claim.lease_ends - claim.lease_ms);
}
