import type { Call } from "../call.ts";
import { canonicalJson } from "../json.ts";
import { PawprintError } from "../pawprint/errors.ts";
import { parsePawprint } from "../pawprint/parse.ts";
import type { Decision, Reason } from "../policy/decision.ts";
import { nameKey } from "../policy/names.ts";
import { Policy } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import type { ActionRequest, GrantTerms } from "./action.ts";
import { unanswered } from "./judge.ts";
import { isRequester, type Reviewer } from "./standing.ts";

/** A reviewer's standing approval of calls like one that they approved. */
export interface Grant {
  terms: GrantTerms;
  by: Reviewer;
  capability: string;
  /** Set if, and only if, it is for a hosted skill. */
  hosted?: string;
  condition: Condition;
  /** The keys of the reasons that they approved. */
  covers: readonly string[];
}

export type Condition = (call: Call, now: number) => boolean;

/** What a Pawprint asks about as a matter of course. A limit, a secret or a caller's own doubt is never routine. */
const ROUTINE_CODES = ["boundary_ask_first", "capability_mismatch", "external_write", "handoff_triggered"];

function isGrantable(reason: Reason, by: Reviewer): boolean {
  const { code, approvals = 1, reviewers } = reason;
  return (
    ROUTINE_CODES.includes(code) && approvals === 1 && (reviewers === undefined || by.speaksFor(reviewers))
  );
}

/** Why this reviewer can't make a grant from this decision, if they can't. */
export function whyUngrantable(decision: Decision, by: Reviewer): string | undefined {
  const reason = unanswered(decision).find((each) => !isGrantable(each, by));
  if (!reason) return undefined;
  if ((reason.approvals ?? 1) > 1) return "A grant can't stand in for several people.";
  return ROUTINE_CODES.includes(reason.code)
    ? `Only ${reason.reviewers} can grant this.`
    : `A grant can't pass this: ${reason.message}`;
}

/** As an `auto` entry's `when`, so that it has the Pawprint's language and fails closed in the same way. */
export function parseCondition(text: string): Condition {
  const boundaries = { auto: [{ capability: "*", when: text }] };
  try {
    const file = parsePawprint(JSON.stringify({ id: "grant", default: "never", boundaries }));
    const policy = new Policy({ file });
    return (call, now) => policy.decide(call, now).decision === "allow";
  } catch (error) {
    if (!(error instanceof PawprintError)) throw error;
    const faults = error.problems.map(({ message, suggestion }) => [message, suggestion].join(" ").trim());
    throw new Refusal("grant_refused", `The grant's condition is not valid. ${faults.join(" ")}`);
  }
}

/** A hosted skill's facts are its definition. No other definition, and no agent's own skill, shares its grants. */
export function hostedDefinitionOf({
  executor,
  call,
}: Pick<ActionRequest, "executor" | "call">): string | undefined {
  return executor === "hosted" ? canonicalJson(call.facts) : undefined;
}

/** The first grant that answers every reason to ask about this call. */
export function findGrant(
  grants: readonly Grant[],
  request: ActionRequest,
  decision: Decision,
  now: number,
): Grant | undefined {
  const reasons = unanswered(decision);
  return grants.find(
    ({ by, capability, hosted, covers, condition }) =>
      nameKey(capability) === nameKey(request.call.capability) &&
      hosted === hostedDefinitionOf(request) &&
      !isRequester({ request }, by) &&
      reasons.every((reason) => covers.includes(reason.key) && isGrantable(reason, by)) &&
      condition(request.call, now),
  );
}
