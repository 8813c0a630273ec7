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
import { UNREACHABLE, type GateServices } from "./services.ts";
import { withdraw, type Witness } from "./witness.ts";

/** Answers and records a call that got no decision. It uses up no idempotency key. */
export async function turnAway(
  services: GateServices,
  draft: Draft,
  cause: Problem,
  witness: Witness | undefined,
): Promise<ActionResult> {
  const { agent, journal, authority } = services;
  const alerts: Alerts = { skills: [], policy: [], audit: [] };
  if (cause.code === UNREACHABLE) {
    alerts.policy.push({ level: "error", ...cause, action: `Check the console at ${authority.linkTo()}` });
  }
  const rules = draft.rules ?? services.fileRules;
  const held = draft.unanswered ? draft.id : draft.repeats;
  const endingOf = (problem: Problem): Ending => (held ? heldEnding(problem, held) : refusedEnding(problem));
  if (!rules) return resultOf(endingOf(cause), { services, alerts, actionId: held });

  const { call, known } = maskCall(draft.call, rules.shield);
  const problem = maskProblem(cause, rules.shield, known);
  const request = requestOf(draft, call, rules);
  const status = problem.code === "unsupported_goal" ? "unsupported_goal" : "blocked";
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
      // Until the published Pawprint's redact_keys are known, no value is known to be safe to send.
      request: draft.rules ? rules.protectRequest(request) : { ...request, call: withoutValues(call) },
      decision: rules.protectDecision(call.capability, denial(problem)),
      policy: rules.versions,
    },
  };
  // The console drops this if it has the action. If not, it keeps a request that comes late from opening a review.
  alerts.audit.push(...(await journal.record([event], "queued")));
  const action = viewOf(applyEvent(undefined, event));
  if (!held) return resultOf(endingOf(problem), { services, request, action, alerts });
  witness?.waits({ id: held, capability: call.capability }, () =>
    withdraw(authority, { ...action, id: held, source: "console" }),
  );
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
