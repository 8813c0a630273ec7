import type { ActionRequest } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { PYTHON_MESSAGES } from "@/sdk/src/core/audit/python-event.ts";
import { maskRecordedCall } from "@/sdk/src/core/gate/masking.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Decision } from "@/sdk/src/core/policy/decision.ts";
import type { Known } from "./known-secrets.ts";
import { maskError, maskOutcome, WITHHELD, withholdError, withholdOutcome } from "./mask-record.ts";

export interface Masked {
  event: ActionEvent;
  /** The secrets of its action that were looked for in it. */
  known: Known | undefined;
}

/** Adds the secrets that were found in one version of an action, and returns all that are known of it. */
type Learn = (version: number, found: readonly string[]) => Known | undefined;

/** The event as a record may hold it. The SDK has masked its own, but maybe not by the published Pawprint. */
export function maskEvent(rules: Rules, event: ActionEvent, learn: Learn): Masked {
  const { shield } = rules;
  const { request, decision, policy, headline, revision, edits, facts, charges, outcome, undo, answer } =
    event.data;
  const capability = request?.call.capability ?? event.capability;
  const masked = request && maskRecordedCall(request.call, shield);
  const call = masked?.call;
  const added = (edits ?? facts) ? shield.reveal({ edits: edits ?? {}, facts: facts ?? {} }) : [];
  const learnt = learn(event.version, added.concat(masked?.known ?? []));
  const known = learnt?.values ?? [];
  const masking = { rules, capability, known };

  const inText = <Value>(value: Value): Value => value && (shield.maskRecord(value, known) as Value);
  const inList = <Item>(items: readonly Item[]): readonly Item[] =>
    items.length > 0 ? inText(items) : items;
  const inFields = (fields: JsonObject | undefined): JsonObject | undefined =>
    fields && rules.protect(capability, shield.mask(fields, known).value);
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
  const cameMasked =
    request &&
    (recorded?.call === request.call || JSON.stringify(recorded?.call) === JSON.stringify(request.call));
  const data: ActionEvent["data"] = {
    request: recorded,
    decision: decision && inDecision(decision),
    policy,
    // Otherwise it was filled in from values that are masked only now.
    headline: cameMasked ? inText(headline) : call && rules.recordedHeadline(call),
    revision,
    edits: inFields(edits),
    facts: inFields(facts),
    charges,
    outcome: outcome && maskOutcome(masking, outcome),
    undo: undo && { ...undo, error: undo.error && maskError(masking, undo.error) },
    answer: answer && { note: answer.note && rules.protectNote(capability, inText(answer.note)) },
  };
  const { action_id, version, type, status, at, source, agent } = event;
  const name = call?.capability ?? inText(capability);
  return {
    event: { action_id, version, type, status, at, source, agent, capability: name, data },
    known: learnt,
  };
}

/** What can be kept of an event that may quote secrets which can't be looked for. */
export function withoutQuotes(event: ActionEvent): ActionEvent {
  const { decision, policy, revision, edits, charges, outcome, undo } = event.data;
  const data: ActionEvent["data"] = {
    decision: decision && { ...decision, reasons: [], message: WITHHELD, alerts: undefined },
    policy,
    revision,
    edits: edits && Object.fromEntries(Object.keys(edits).map((key) => [key, WITHHELD])),
    charges,
    outcome: outcome && withholdOutcome(outcome),
    undo: undo && { ...undo, error: undo.error && withholdError(undo.error) },
  };
  return { ...event, data };
}
