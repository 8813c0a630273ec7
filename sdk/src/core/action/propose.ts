import { isSimulation } from "../policy/constraints.ts";
import { PAWPRINT_ORIGINS } from "../policy/decision.ts";
import type { Proposal } from "../protocol/commands.ts";
import { MAX_PENDING } from "../protocol/limits.ts";
import { Refusal, type Problem } from "../refusal.ts";
import type { Action, ActionRecord, Escalation } from "./action.ts";
import type { Book } from "./book.ts";
import { current, requireCurrent } from "./clock.ts";
import { isClosedId } from "./closed-id.ts";
import { findGrant } from "./grant.ts";
import type { Identity } from "./identity.ts";
import { chargesOf, judge, reserveCharges, type Bench } from "./judge.ts";
import type { Rules } from "./rules.ts";
import { PAUSED, startStep } from "./start.ts";
import { begin, denial, timestamp } from "./step.ts";
import { attractsTwins, isAskedAnew } from "./untold.ts";

export const REVIEW_NEEDED = "review_needed";

const KEY_CONFLICT: Problem = {
  code: "idempotency_conflict",
  message:
    "This idempotency key was used for a call with another capability, arguments, context or constraints. " +
    "Use a new key for a new call.",
};

const TOO_MANY_PENDING: Problem = {
  code: "too_many_pending",
  message: `This agent has more than ${MAX_PENDING} requests waiting for review. Ask again once some are answered.`,
};

/** Joins the action that this call repeats, or opens a new one. */
export function propose(bench: Bench, proposal: Proposal, identity: Identity): Action {
  const { book, agent } = bench;
  const retried = current(book, proposal.action_id);
  if (retried) {
    if (retried.agent === agent && retried.source === book.source) return retried;
    throw new Refusal("invalid_request", `The action id ${proposal.action_id} is taken.`);
  }

  const binding = identity.key === undefined ? undefined : book.findKey(identity.key);
  if (!binding) {
    const action = findTwin(book, proposal, identity) ?? proposal.obstacle ?? open(bench, proposal, identity);
    if ("code" in action) return refuse(bench, proposal, action);
    // A key that joins a twin is bound too, or its retry would open a second action once the first has ended.
    if (identity.key !== undefined && !isSimulation(proposal.request.call.constraints)) {
      book.bindKey(identity.key, { action_id: action.id, fingerprint: identity.fingerprint });
    }
    return action;
  }
  if (binding.fingerprint === identity.fingerprint)
    return join(book, requireCurrent(book, binding.action_id), proposal);
  return refuse(bench, proposal, KEY_CONFLICT);
}

function refuse({ book, agent, rules }: Bench, { action_id, request }: Proposal, problem: Problem): Action {
  const decision = rules.protectDecision(request.call.capability, denial(problem));
  const data = { request: rules.protectRequest(request), decision, policy: rules.versions };
  return begin(book, action_id, agent, { type: "blocked", status: "blocked", data });
}

/** Once another caller has joined, the first can no longer take the request back by giving it up. */
function join(book: Book, action: Action, { turn_id }: Proposal): Action {
  // A rejection holds for the turn that hears of it, which may be later than the one that asked.
  const turn = action.twin === undefined ? action.turn : (turn_id ?? action.turn);
  if (action.opener === undefined && turn === action.turn) return action;
  const shared = { ...action, opener: undefined, turn };
  book.save(shared);
  return shared;
}

function findTwin(book: Book, proposal: Proposal, identity: Identity): Action | undefined {
  if (!identity.joinsTwins) return undefined;
  for (const id of book.findTwins(identity)) {
    const action = current(book, id);
    if (action?.twin === undefined || !attractsTwins(action, book.now)) continue;
    if (!isAskedAnew(action, proposal.turn_id, book.now)) return join(book, action, proposal);
    book.save({ ...action, twin: undefined });
  }
  return undefined;
}

/** A Problem is a passing one, which must not use the call's key up. */
function open(bench: Bench, proposal: Proposal, identity: Identity): Action | Problem {
  const { book, agent, rules } = bench;
  const { action_id: id, request } = proposal;
  if (book.isPaused(agent)) return PAUSED;
  const decision = judge(bench, request.call, book.now);
  const data: ActionRecord = {
    request: rules.protectRequest(request),
    decision,
    policy: rules.versions,
    headline: rules.recordedHeadline(request.call),
  };

  if (decision.decision === "deny")
    return begin(book, id, agent, { type: "blocked", status: "blocked", data });
  if (isSimulation(request.call.constraints)) {
    return begin(book, id, agent, { type: "simulated", status: "simulated", data });
  }
  if (decision.decision === "require_approval") {
    const grant = findGrant(book.findGrants(agent), request, decision, book.now);
    if (!grant) return askForReview(bench, proposal, identity, data);
    book.useGrant(grant);
    data.grant = grant.terms;
  }
  data.charges = chargesOf(bench, request.call, book.now);
  const action = begin(book, id, agent, startStep(book, request.executor, proposal, data));
  reserveCharges(book, action);
  return action;
}

function askForReview(
  { book, agent, rules }: Bench,
  proposal: Proposal,
  identity: Identity,
  data: ActionRecord,
): Action | Problem {
  if (book.countPending(agent) > MAX_PENDING) return TOO_MANY_PENDING;
  if (proposal.no_review)
    throw new Refusal(REVIEW_NEEDED, "This call needs a review. Propose it again without no_review.");
  if (isClosedId(book, agent, proposal.action_id))
    throw new Refusal(
      "invalid_request",
      `The action id ${proposal.action_id} was given up before this arrived.`,
    );
  data.expires_at = timestamp(book.now + (data.decision.expires_after_ms ?? 0));
  // A local reviewer has nobody to escalate to.
  if (book.source === "console") data.escalations = escalationsOf(rules, book.now);
  const working = rules.workingCopy(proposal.request.call);
  return begin(book, proposal.action_id, agent, {
    type: "review_requested",
    status: "pending",
    data,
    working,
    twin: identity.twin,
    turn: proposal.turn_id,
    opener: proposal.token,
  });
}

function escalationsOf({ sources }: Rules, now: number): Escalation[] | undefined {
  const escalations = PAWPRINT_ORIGINS.flatMap((origin) => {
    const escalate = sources[origin]?.pawprint.review.escalate;
    return escalate ? [{ origin, to: escalate.to, at: timestamp(now + escalate.afterMs), done: false }] : [];
  });
  return escalations.length > 0 ? escalations : undefined;
}
