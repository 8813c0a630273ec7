import type { ActionRequest, Outcome } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { PYTHON_MESSAGES } from "@/sdk/src/core/audit/python-event.ts";
import { maskProblem, maskRecordedCall } from "@/sdk/src/core/gate/masking.ts";
import { completed } from "@/sdk/src/core/gate/run-skill.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Decision } from "@/sdk/src/core/policy/decision.ts";
import type { Problem } from "@/sdk/src/core/refusal.ts";
import type { KnownSecrets } from "./known-secrets.ts";

export interface Masked {
  event: ActionEvent;
  /** The first version of its action whose secrets were looked for in it. */
  secretsSince: number | undefined;
}

const WITHHELD = "Withheld, since it may quote a secret of a call that came in an earlier upload.";

/** The event as a record may hold it. The SDK has masked its own, but maybe not by the published Pawprint. */
export function maskEvent(rules: Rules, event: ActionEvent, secrets: KnownSecrets): Masked {
  const { shield } = rules;
  const { request, decision, policy, headline, revision, edits, facts, charges, outcome, undo, answer } =
    event.data;
  const capability = request?.call.capability ?? event.capability;
  const masked = request && maskRecordedCall(request.call, shield);
  const call = masked?.call;
  const added = (edits ?? facts) ? shield.reveal({ edits: edits ?? {}, facts: facts ?? {} }) : [];
  const learnt = secrets.learn(event, added.concat(masked?.known ?? []));
  const known = learnt?.values ?? [];

  const inText = <Value>(value: Value): Value => value && (shield.maskOutput(value, known).value as Value);
  const inList = <Item>(items: readonly Item[]): readonly Item[] =>
    items.length > 0 ? inText(items) : items;
  const inFields = (fields: JsonObject | undefined): JsonObject | undefined =>
    fields && rules.protect(capability, shield.mask(fields, known).value);
  const inProblem = (problem: Problem | undefined): Problem | undefined =>
    problem && {
      code: inText(problem.code),
      message: rules.protect(capability, maskProblem(problem, shield, known).message),
    };
  const inOutcome = ({ status, result, partial, withheld, error, duration_ms }: Outcome): Outcome => {
    const job = { call: { capability, args: {}, context: {}, constraints: {} }, rules, known };
    const kept = result === undefined ? undefined : completed(job, result).outcome;
    return {
      status,
      result: kept?.result,
      partial: kept?.partial ?? partial,
      withheld: kept?.withheld ?? withheld,
      error: inProblem(error),
      duration_ms,
    };
  };
  const inDecision = (given: Decision): Decision =>
    rules.protectDecision(capability, {
      decision: given.decision,
      reasons: inList(given.reasons),
      reason_codes: inList(given.reason_codes),
      message: PYTHON_MESSAGES.has(given.message) ? given.message : inText(given.message),
      risk_score: given.risk_score,
      expires_after_ms: given.expires_after_ms,
      alerts: inText(given.alerts),
    });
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
    request: recorded,
    decision: decision && inDecision(decision),
    policy,
    // It was filled in from values that are masked only now.
    headline:
      recorded?.call === request?.call && request ? inText(headline) : call && rules.recordedHeadline(call),
    revision,
    edits: inFields(edits),
    facts: inFields(facts),
    charges,
    outcome: outcome && inOutcome(outcome),
    undo: undo && { ...undo, error: inProblem(undo.error) },
    answer: answer && { note: answer.note && rules.protectNote(capability, inText(answer.note)) },
  };
  const { action_id, version, type, status, at, source, agent } = event;
  const name = call?.capability ?? inText(capability);
  return {
    event: { action_id, version, type, status, at, source, agent, capability: name, data },
    secretsSince: learnt?.since,
  };
}

/** What can be kept of an event that may quote secrets which can't be looked for. */
export function withoutQuotes(event: ActionEvent): ActionEvent {
  const { decision, policy, revision, edits, charges, outcome, undo } = event.data;
  const hide = (problem: Problem | undefined): Problem | undefined =>
    problem && { code: problem.code, message: WITHHELD };
  const withheld = outcome?.result === undefined ? outcome?.withheld : true;
  const data: ActionEvent["data"] = {
    decision: decision && { ...decision, reasons: [], message: WITHHELD, alerts: undefined },
    policy,
    revision,
    edits: edits && Object.fromEntries(Object.keys(edits).map((key) => [key, WITHHELD])),
    charges,
    outcome: outcome && { ...outcome, result: undefined, withheld, error: hide(outcome.error) },
    undo: undo && { ...undo, error: hide(undo.error) },
  };
  return { ...event, data };
}
