import type { ActionEvent } from "../action/event.ts";
import { applyEvent } from "../action/event.ts";
import { denial, timestamp } from "../action/step.ts";
import { viewOf } from "../action/view.ts";
import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import type { Problem } from "../refusal.ts";
import { summarise } from "../shield/summary.ts";
import { requestOf, type Draft } from "./draft.ts";
import { refusedEnding } from "./ending.ts";
import { maskCall, maskProblem } from "./masking.ts";
import { resultOf, type ActionResult, type Alerts } from "./result.ts";
import { UNREACHABLE, type GateServices } from "./services.ts";

/** Answers and records a call that never reached a decision. It uses up no idempotency key. */
export async function turnAway(services: GateServices, draft: Draft, cause: Problem): Promise<ActionResult> {
  const { agent, journal, authority } = services;
  const alerts: Alerts = { skills: [], policy: [], audit: [] };
  if (cause.code === UNREACHABLE) {
    alerts.policy.push({ level: "error", ...cause, action: `Check the console at ${authority.linkTo()}` });
  }
  const rules = draft.rules ?? services.fileRules;
  if (!rules) return resultOf(refusedEnding(cause), { services, alerts });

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
  alerts.audit.push(...(await journal.record([event], true)));
  const action = viewOf(applyEvent(undefined, event));
  return resultOf(refusedEnding(problem), { services, request, action, alerts });
}

function withoutValues({ capability, args, context }: Call): Call {
  return {
    capability,
    args: summarise(args) as JsonObject,
    context: summarise(context) as JsonObject,
    constraints: {},
  };
}
