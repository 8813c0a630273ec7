import type { Proposal } from "../protocol/commands.ts";
import { Refusal, type Problem } from "../refusal.ts";
import type { Action, ActionRecord } from "./action.ts";
import type { Book } from "./book.ts";
import { current, requireCurrent } from "./clock.ts";
import type { Identity } from "./identity.ts";
import { chargesOf, judge, reserveCharges, type Bench } from "./judge.ts";
import { startStep } from "./start.ts";
import { begin, denial, timestamp } from "./step.ts";

const KEY_CONFLICT: Problem = {
  code: "idempotency_conflict",
  message:
    "This idempotency key was used for a call with another capability, arguments, context or constraints. " +
    "Use a new key for a new call.",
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
    const twin = findTwin(book, identity);
    if (!twin && proposal.obstacle) return refuse(bench, proposal, proposal.obstacle);
    const action = twin ?? open(bench, proposal, identity);
    // A key that joins a twin is bound too, or its retry would open a second action once the first has ended.
    if (identity.key !== undefined && !proposal.request.call.constraints.simulate) {
      book.bindKey(identity.key, { action_id: action.id, fingerprint: identity.fingerprint });
    }
    return action;
  }
  if (binding.fingerprint === identity.fingerprint) return requireCurrent(book, binding.action_id);
  return refuse(bench, proposal, KEY_CONFLICT);
}

function refuse({ book, agent, rules }: Bench, { action_id, request }: Proposal, problem: Problem): Action {
  const decision = rules.protectDecision(request.call.capability, denial(problem));
  const data = { request: rules.protectRequest(request), decision };
  return begin(book, action_id, agent, { type: "blocked", status: "blocked", data });
}

function findTwin(book: Book, identity: Identity): Action | undefined {
  if (!identity.joinsTwins) return undefined;
  for (const id of book.findTwins(identity)) {
    const action = current(book, id);
    if (action?.twin !== undefined) return action;
  }
  return undefined;
}

function open(bench: Bench, proposal: Proposal, identity: Identity): Action {
  const { book, agent, rules } = bench;
  const { action_id: id, request } = proposal;
  const decision = judge(bench, request.call, book.now);
  const data: ActionRecord = {
    request: rules.protectRequest(request),
    decision,
    policy: rules.versions,
    headline: rules.recordedHeadline(request.call),
  };

  if (decision.decision === "deny")
    return begin(book, id, agent, { type: "blocked", status: "blocked", data });
  if (request.call.constraints.simulate) {
    return begin(book, id, agent, { type: "simulated", status: "simulated", data });
  }
  if (decision.decision === "require_approval") {
    data.expires_at = timestamp(book.now + (decision.expires_after_ms ?? 0));
    const working = rules.workingCopy(request.call);
    return begin(book, id, agent, {
      type: "review_requested",
      status: "pending",
      data,
      working,
      twin: identity.twin,
    });
  }
  data.charges = chargesOf(bench, request.call, book.now);
  const action = begin(book, id, agent, { ...startStep(book, request.executor, proposal), data });
  reserveCharges(book, action);
  return action;
}
