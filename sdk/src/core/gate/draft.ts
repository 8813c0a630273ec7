import type { ActionRequest, Executor } from "../action/action.ts";
import type { Rules } from "../action/rules.ts";
import type { Call } from "../call.ts";
import { isSimulation } from "../policy/constraints.ts";
import type { Proposal } from "../protocol/commands.ts";
import { MAX_NAME_LENGTH } from "../protocol/limits.ts";
import { isRefusal, messageOf, Refusal, type Problem } from "../refusal.ts";
import type { Candidate, Route, Router, Routing } from "../routing/router.ts";
import { fetchFacts } from "./facts.ts";
import { maskCall } from "./masking.ts";
import { findMismatch } from "./mismatch.ts";
import { missingSkill } from "./passage.ts";
import type { GateRequest } from "./request.ts";
import type { Skill } from "./services.ts";

const MAX_CANDIDATES = 10;

/** What is known of a call before it is proposed, so that a refusal at any point can still be recorded. */
export interface Draft {
  id: string;
  options: GateRequest;
  executor: Executor;
  /** With its secrets. */
  call: Call;
  /** Set once `call` holds what the caller gave. */
  copied?: boolean;
  /** Set once the console has answered for a hosted skill. */
  hosted?: boolean;
  /** The open action that this call repeats, as far as this gate knows. */
  repeats?: string;
  /** What was sent, if it may have opened or joined a review, and the answer was lost. */
  unanswered?: Proposal;
  /** Unset until the authority has given them. */
  rules?: Rules;
  /** Set once the goal has been routed. */
  candidates?: Candidate[];
}

/** Picks the capability for the draft's goal. */
export async function route(draft: Draft, router: Router, routes: readonly Route[]): Promise<void> {
  let routing: Routing;
  try {
    routing = await router.route(draft.call.objective ?? "", routes);
    draft.candidates = routing.candidates
      .slice(0, MAX_CANDIDATES)
      .map(({ capability, score }) => ({ capability, score }));
  } catch (error) {
    throw new Refusal("routing_failed", `The router failed: ${messageOf(error)}`);
  }
  const chosen = routes.find(({ name }) => name === routing.capability);
  if (!chosen) {
    const nearest = draft.candidates.map(({ capability }) => capability).join(", ");
    throw new Refusal(
      "unsupported_goal",
      `No capability clearly fits this goal.${nearest && ` Nearest: ${nearest}.`}`,
    );
  }
  draft.call.capability = chosen.name;
}

/** Adds the facts to the call, or says why this process could not run it. */
export async function prepare(
  { call, candidates }: Draft,
  skill: Skill | undefined,
  rules: Rules,
): Promise<Problem | undefined> {
  if (!skill) {
    // A forbidden call needs no skill to be refused, and another process may resume a reviewed one.
    const { decision } = rules.policy.decide(maskCall(call, rules.shield).call, Date.now());
    return decision === "allow" && !isSimulation(call.constraints)
      ? missingSkill(call.capability)
      : undefined;
  }
  // The decision checks the schema too, but it comes after the facts and can't see into masked fields.
  const mismatch = await findMismatch(call, candidates !== undefined, skill, rules);
  if (mismatch) return mismatch;
  if (!skill.facts) return undefined;
  try {
    call.facts = await fetchFacts(skill, call);
    return undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return error.problem;
  }
}

export function requestOf(
  { options, executor, candidates }: Draft,
  masked: Call,
  { shield }: Rules,
): ActionRequest {
  const name = (text: string | undefined): string | undefined =>
    text ? shield.maskText(text).slice(0, MAX_NAME_LENGTH) : undefined;
  return {
    executor,
    run_id: name(options.runId),
    on_behalf_of: name(options.onBehalfOf),
    candidates,
    call: masked,
  };
}
