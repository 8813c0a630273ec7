import type { ActionRequest, Outcome } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { maskCall, maskProblem } from "@/sdk/src/core/gate/masking.ts";
import { completed } from "@/sdk/src/core/gate/run-skill.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Problem } from "@/sdk/src/core/refusal.ts";

/**
 * The event as a record may hold it. The SDK has masked its own, but maybe not by the published Pawprint.
 * `found` gathers each call's secrets, so that they are masked in its later events too.
 */
export function maskEvent(
  rules: Rules,
  event: ActionEvent,
  found: Map<string, readonly string[]>,
): ActionEvent {
  const { shield } = rules;
  const { request, decision, headline, edits, facts, outcome, undo, answer } = event.data;
  const capability = request?.call.capability ?? event.capability;
  const { call, known } = request
    ? maskCall(request.call, shield)
    : { call: undefined, known: found.get(event.action_id) ?? [] };
  if (known.length > 0) found.set(event.action_id, known);

  const inText = <Value>(value: Value): Value => value && (shield.maskOutput(value, known).value as Value);
  const inFields = (fields: JsonObject | undefined): JsonObject | undefined =>
    fields && rules.protect(capability, shield.mask(fields, known).value);
  const inProblem = (problem: Problem | undefined): Problem | undefined =>
    problem && {
      code: inText(problem.code),
      message: rules.protect(capability, maskProblem(problem, shield, known).message),
    };
  const inOutcome = (given: Outcome): Outcome => {
    const job = { call: { capability, args: {}, context: {}, constraints: {} }, rules, known };
    const masked = given.result === undefined ? undefined : completed(job, given.result).outcome;
    const { result, partial = given.partial, withheld = given.withheld } = masked ?? {};
    return { ...given, result, partial, withheld, error: inProblem(given.error) };
  };
  const inRequest = ({
    executor,
    run_id,
    on_behalf_of,
    candidates,
  }: ActionRequest): ActionRequest | undefined =>
    call &&
    rules.protectRequest({
      executor,
      run_id: inText(run_id),
      on_behalf_of: inText(on_behalf_of),
      candidates: inText(candidates),
      call,
    });

  const recorded = request && inRequest(request);
  const data: ActionEvent["data"] = {
    ...event.data,
    request: recorded,
    decision: decision && rules.protectDecision(capability, inText(decision)),
    // It was filled in from values that are masked only now.
    headline:
      recorded?.call === request?.call && request ? inText(headline) : call && rules.recordedHeadline(call),
    edits: inFields(edits),
    facts: inFields(facts),
    outcome: outcome && inOutcome(outcome),
    undo: undo && { status: undo.status, error: inProblem(undo.error) },
    answer: answer && { note: answer.note && rules.protectNote(capability, answer.note) },
  };
  return { ...event, capability: call?.capability ?? inText(capability), data };
}
