import type { ActionStatus, Outcome } from "../action/action.ts";
import type { ActionEvent, EventType } from "../action/event.ts";
import { actionIdAt, type Digest } from "../action/identity.ts";
import { canonicalJson, isJsonObject, type Json, type JsonObject } from "../json.ts";
import type { Effect } from "../policy/decision.ts";
import { MAX_NAME_LENGTH } from "../protocol/limits.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { Refusal } from "../refusal.ts";

type Meaning = readonly [EventType, ActionStatus, Effect, message: string];

const ASKED: Meaning = [
  "review_requested",
  "pending",
  "require_approval",
  "Python Pawly asked for a review.",
];
const BLOCKED: Meaning = ["blocked", "blocked", "deny", "Python Pawly blocked this."];
const COMPLETED: Meaning = ["completed", "completed", "allow", "Python Pawly ran this."];

const MEANINGS = new Map<Json | undefined, Meaning>([
  ["completed", COMPLETED],
  ["failed", ["failed", "failed", "allow", "Python Pawly ran this."]],
  ["needs_review", ASKED],
  ["require_approval", ASKED],
  ["blocked", BLOCKED],
  ["deny", BLOCKED],
  ["allow", ["released", "released", "allow", "Python Pawly allowed this."]],
  ["simulate", ["simulated", "simulated", "allow", "Python Pawly simulated this."]],
]);

/** Ours, so they hold no secret. */
export const PYTHON_MESSAGES: ReadonlySet<string> = new Set(
  [...MEANINGS.values()].map((meaning) => meaning[3]),
);

const MOST_REASONS = 100;
const ISO_TIME = /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?$/;

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const textOf = (value: Json | undefined): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;
const textsOf = (value: Json | undefined): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string").slice(0, MOST_REASONS) : [];

function invalid(message: string): never {
  throw new Refusal("invalid_request", message);
}

/** One of Python Pawly's events, as sent or as filed, as an action's only event. Nothing in it is masked yet. */
export function fromPython(given: JsonObject, digest: Digest): ActionEvent {
  const sent = sentPart(given);
  const { event_id, decision_id, event_type, request_id, agent_id, risk_score } = sent;
  const execution = objectOf(given.execution);
  const told =
    MEANINGS.get(sent.outcome) ?? invalid(`outcome: must be one of ${[...MEANINGS.keys()].join(", ")}.`);
  // Its gateway gives the decision as the outcome, and only a file says that the call then ran.
  const [type, status, decision, message] = execution.executed === true ? COMPLETED : told;
  const agent = textOf(agent_id) ?? invalid("agent_id: must be the agent's id.");
  const time = timeOf(sent.timestamp);

  const intent = objectOf(given.original_intent);
  const actions = [sent.executed_action, sent.action, intent.selected_action ?? intent.action].map(objectOf);
  const capability = actions.map(({ name }) => textOf(name)).find(Boolean) ?? "";
  if (capability.length > MAX_NAME_LENGTH)
    invalid(`action.name: must be ${MAX_NAME_LENGTH} characters at most.`);
  const args = snapshot(actions.find((action) => action.arguments)?.arguments, "action.arguments");
  const { reason_codes, policy_references, execution_result_ref } = snapshot(
    objectOf(sent.metadata),
    "metadata",
  );
  const python = {
    event_id,
    decision_id,
    event_type,
    request_id: request_id ?? undefined,
    tenant_id: given.tenant_id ?? undefined,
    execution_result_ref: execution_result_ref ?? undefined,
  };
  const context = snapshot(Object.assign({ ...objectOf(intent.context) }, { python }), "context");
  const reasons = textsOf(policy_references).map((entry) => ({
    code: "policy_reference",
    effect: decision,
    message: `It matched ${entry}.`,
    key: entry,
  }));

  return {
    // Its ids restart in every process, so only all that was sent tells one event from another.
    action_id: actionIdAt(Math.max(0, time), digest(identityOf(sent)).slice(0, 32)),
    version: 1,
    type,
    status,
    at: new Date(time).toISOString(),
    source: "agent",
    agent,
    capability,
    data: {
      request: {
        executor: "skill",
        on_behalf_of: textOf(given.user_id)?.slice(0, MAX_NAME_LENGTH),
        call: { capability, objective: textOf(args.objective), args, context, constraints: {} },
      },
      decision: {
        decision,
        reasons,
        reason_codes: textsOf(reason_codes),
        message,
        risk_score: typeof risk_score === "number" ? Math.min(1, Math.max(0, risk_score)) : 0,
      },
      outcome: outcomeOf(status, execution),
    },
  };
}

/** What the client sends of an event, so that a line of its file is known for one that came over HTTP. */
function sentPart(given: JsonObject): JsonObject {
  const { reason_codes = [], policy_references = [], execution_result_ref = null, metadata } = given;
  const { event_id, decision_id, timestamp, event_type, outcome, agent_id, risk_score, request_id } = given;
  const { executed_action, action } = given;
  const sent = {
    event_id,
    decision_id,
    timestamp,
    event_type,
    outcome,
    agent_id,
    risk_score,
    request_id,
    action: metadata ? action : (executed_action ?? action),
    executed_action,
    metadata: metadata ?? { reason_codes, policy_references, execution_result_ref },
  };
  // A file leaves out what a request sends as null, and `canonicalJson` writes the two alike.
  return sent as JsonObject;
}

function identityOf(sent: JsonObject): string {
  try {
    return Object.values(sent).map(canonicalJson).join();
  } catch {
    return invalid("It is nested too deeply.");
  }
}

function timeOf(timestamp: Json | undefined): number {
  const [, local, zone = "Z"] = ISO_TIME.exec(textOf(timestamp) ?? "") ?? [];
  const time = Date.parse(`${local}${zone}`);
  return Number.isNaN(time) ? invalid("timestamp: must be a time in ISO 8601.") : time;
}

function outcomeOf(status: ActionStatus, { result_summary, result, error }: JsonObject): Outcome | undefined {
  if (status === "failed")
    return { status, error: { code: "skill_failed", message: textOf(error) ?? "No cause was reported." } };
  return status === "completed" ? { status, result: result ?? result_summary ?? undefined } : undefined;
}
