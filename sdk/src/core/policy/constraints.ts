import type { Call } from "../call.ts";
import { setField, type Json, type JsonObject } from "../json.ts";
import { nameWords } from "../text/words.ts";
import { isAmount } from "./decimal.ts";

export type ConstraintKind = "cost" | "refund" | "timeout" | "calls" | "approval" | "threshold" | "simulate";

export type ExecutionEnvelope = {
  resource_scope: JsonObject;
  allowed_capabilities: string[];
  financial_limits: JsonObject;
  execution_limits: JsonObject;
  approval_policy: JsonObject;
};

export const CONSTRAINT_KINDS: Record<string, ConstraintKind> = {
  max_cost: "cost",
  max_total_cost: "cost",
  budget: "cost",
  max_refund: "refund",
  max_refund_amount: "refund",
  timeout_seconds: "timeout",
  deadline_seconds: "timeout",
  max_duration_seconds: "timeout",
  max_skill_calls: "calls",
  requires_approval: "approval",
  approval_required: "approval",
  simulate: "simulate",
};

const ENVELOPE_PARTS = {
  cost: "financial_limits",
  refund: "financial_limits",
  timeout: "execution_limits",
  calls: "execution_limits",
  approval: "approval_policy",
  threshold: "approval_policy",
} as const;

/** A longer delay makes `setTimeout` fire at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Undefined for a constraint that is not enforced. `maxRefund` counts as `max_refund`. */
export function kindOf(name: string): ConstraintKind | undefined {
  if (Object.hasOwn(CONSTRAINT_KINDS, name)) return CONSTRAINT_KINDS[name];
  if (thresholdField(name) !== name) return "threshold";
  const spelling = nameWords(name).join("_");
  return Object.hasOwn(CONSTRAINT_KINDS, spelling) ? CONSTRAINT_KINDS[spelling] : undefined;
}

/** The `amount` of `amount_above`. */
export function thresholdField(name: string): string {
  return name.replace(/(?<=.)(_above|Above)$/, "");
}

/** What a constraint's value should have been; undefined when it is fine. */
export function expectedOf(kind: ConstraintKind, value: Json): string | undefined {
  if (kind === "approval" || kind === "simulate")
    return typeof value === "boolean" ? undefined : "true or false";
  if (kind === "threshold") return Number.isFinite(value) ? undefined : "a number";
  if (kind === "timeout") return isAmount(value) && value > 0 ? undefined : "a number of seconds above zero";
  if (kind === "calls") return isAmount(value) && Number.isInteger(value) ? undefined : "a whole number";
  return isAmount(value) ? undefined : "a number of zero or more";
}

/** The receipt's `execution_envelope`. */
export function envelopeOf(call: Call): ExecutionEnvelope {
  const envelope: ExecutionEnvelope = {
    resource_scope: call.context,
    allowed_capabilities: call.capability ? [call.capability] : [],
    financial_limits: {},
    execution_limits: {},
    approval_policy: {},
  };
  for (const [name, value] of Object.entries(call.constraints)) {
    const kind = kindOf(name);
    if (kind && kind !== "simulate") setField(envelope[ENVELOPE_PARTS[kind]], name, value);
  }
  return envelope;
}

export function isSimulation(constraints: JsonObject): boolean {
  for (const name in constraints) if (constraints[name] === true && kindOf(name) === "simulate") return true;
  return false;
}

/** The shortest of the time limits. A malformed one is left out here, because `decide` refuses the call. */
export function timeoutMsOf(constraints: JsonObject): number | undefined {
  let shortest: number | undefined;
  for (const [name, value] of Object.entries(constraints)) {
    if (kindOf(name) !== "timeout" || expectedOf("timeout", value)) continue;
    shortest = Math.min(shortest ?? MAX_TIMEOUT_MS, Math.ceil(Number(value) * 1000));
  }
  return shortest;
}
