import type { ActionEvent } from "../action/event.ts";
import { applyEvent } from "../action/event.ts";
import { denial, timestamp } from "../action/step.ts";
import { viewOf } from "../action/view.ts";
import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import type { Problem } from "../refusal.ts";
import { summarise } from "../shield/summary.ts";
import { requestOf, type Draft } from "./draft.ts";
import { heldEnding, refusedEnding } from "./ending.ts";
import { maskCall, maskProblem } from "./masking.ts";
import { resultOf, type ActionResult, type Alerts, type Ending } from "./result.ts";
import { BODY_REFUSED, NO_ANSWER, UNREACHABLE, type GateServices } from "./services.ts";
import { withdraw, type Withdrawal, type Witness } from "./witness.ts";

const SAME_KEY =
  "Try again with the same idempotency key. An earlier call with that key may have run, or may still run.";

/** Answers and records a call that got no decision. It uses up no idempotency key. */
export async function turnAway(
  services: GateServices,
  draft: Draft,
  cause: Problem,
  witness: Witness | undefined,
  cancel: (actionId: string) => Promise<ActionResult>,
): Promise<ActionResult> {
  const { agent, journal, authority } = services;
  const alerts: Alerts = { skills: [], policy: [], audit: [] };
  if (cause.code === UNREACHABLE) {
    alerts.policy.push({ level: "error", ...cause, action: `Check the console at ${authority.linkTo()}` });
  }
  const rules = draft.rules ?? services.fileRules;
  const held = draft.unanswered ? draft.id : draft.repeats;
  const mayRepeat = draft.options.idempotencyKey !== undefined && NO_ANSWER.includes(cause.code);
  const endingOf = (problem: Problem): Ending =>
    held
      ? heldEnding(problem, held)
      : { next_step: mayRepeat ? SAME_KEY : undefined, ...refusedEnding(problem) };
  if (!rules) return resultOf(endingOf(cause), { services, alerts, actionId: held });

  const { call, known } = maskCall(draft.call, rules.shield);
  const problem = maskProblem(cause, rules.shield, known);
  const request = requestOf(draft, call, rules);
  const status = problem.code === "unsupported_goal" ? "unsupported_goal" : "blocked";
  // Until the published Pawprint's redact_keys are known, no value is known to be safe to send. Values that a proxy
  // refused would keep the record in the spool for ever.
  const hasValues = draft.rules !== undefined && cause.code !== BODY_REFUSED;
  const event: ActionEvent = {
    action_id: draft.id,
    version: 1,
    type: status,
    status,
    at: timestamp(Date.now()),
    source: "agent",
    agent,
    capability: call.capability,
    data: {
      request: hasValues ? rules.protectRequest(request) : { ...request, call: withoutValues(call) },
      decision: rules.protectDecision(call.capability, denial(problem)),
      policy: rules.versions,
    },
  };
  // The console drops this if it has the action. If not, it keeps a request that comes late from opening a review.
  alerts.audit.push(...(await journal.record([event])));
  const action = viewOf(applyEvent(undefined, event));
  if (!held) return resultOf(endingOf(problem), { services, request, action, alerts });
  witness?.waits({ id: held, capability: call.capability }, async () => {
    const status = await withdraw(authority, { ...action, id: held, source: "console" });
    // It opened no review of its own, but may have joined an earlier one.
    return status === "blocked" && draft.unanswered ? ((await cancel(held)).status as Withdrawal) : status;
  });
  return resultOf(endingOf(problem), { services, request, actionId: held, alerts });
}

function withoutValues({ capability, args, context }: Call): Call {
  return {
    capability,
    args: summarise(args) as JsonObject,
    context: summarise(context) as JsonObject,
    constraints: {},
  };
}
