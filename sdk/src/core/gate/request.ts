import type { Call } from "../call.ts";
import { MAX_NAME_LENGTH, MAX_OBJECTIVE_LENGTH } from "../protocol/limits.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { Refusal } from "../refusal.ts";
import { refuseUnknownOptions } from "./known-options.ts";

export interface WaitOptions {
  /** How long to wait for a reviewer, or for another caller that holds the action. */
  waitMs?: number;
}

export interface CallOptions extends WaitOptions {
  /** The skill's arguments, as JSON. */
  args?: object;
  /** What the call is about, such as the customer or the ticket. The skill gets it too. */
  context?: object;
  /** Bounds on this one call, such as `max_cost` or `requires_approval`. */
  constraints?: object;
  /** A repeat with the same key joins the first action instead of running again. */
  idempotencyKey?: string;
  /** The conversation. It scopes idempotency keys and groups receipts. */
  runId?: string;
  /** The id of the user's message that the call answers. In a new one, a rejected call is reviewed again. */
  turnId?: string;
  /** The person who asked, by email. They can't approve the action. */
  onBehalfOf?: string;
  /** From 0 to 1. Under 0.7 sends the call to review. */
  confidence?: number;
}

/** A call that names its capability, gives a goal to route, or both. */
export interface GateRequest extends CallOptions {
  capability?: string;
  objective?: string;
}

const NAME_OPTIONS = ["capability", "idempotencyKey", "runId", "turnId", "onBehalfOf"] as const;

export const CALL_OPTIONS = [
  ...NAME_OPTIONS,
  "args",
  "objective",
  "context",
  "constraints",
  "confidence",
  "waitMs",
];

export function checkWait({ waitMs }: WaitOptions): void {
  if (waitMs !== undefined && !(typeof waitMs === "number" && waitMs >= 0)) {
    throw new TypeError("waitMs must be a number of milliseconds, zero or more.");
  }
}

/** `waitMs` as JSON can hold it. */
export function announcedWait({ waitMs }: WaitOptions): number | undefined {
  return waitMs ? Math.min(waitMs, Number.MAX_SAFE_INTEGER) : undefined;
}

/** Throws on what only a programmer can get wrong. What a model can get wrong is refused by `callOf`. */
export function checkOptions(request: GateRequest, known: readonly string[] = CALL_OPTIONS): void {
  refuseUnknownOptions(request, known);
  checkWait(request);
  for (const option of NAME_OPTIONS) {
    const value: unknown = request[option];
    if (value !== undefined && typeof value !== "string") throw new TypeError(`${option} must be a string.`);
  }
  if (request.idempotencyKey === "") throw new TypeError("idempotencyKey must not be empty.");
  const { confidence } = request;
  if (confidence !== undefined && !(typeof confidence === "number" && confidence >= 0 && confidence <= 1)) {
    throw new TypeError("confidence must be a number from 0 to 1.");
  }
}

/** A private copy of the call, with its secrets still in it. */
export function callOf(request: GateRequest): Call {
  for (const option of NAME_OPTIONS) refuseLonger(option, request[option], MAX_NAME_LENGTH);
  refuseLonger("objective", request.objective, MAX_OBJECTIVE_LENGTH);
  return {
    capability: request.capability ?? "",
    objective: request.objective,
    args: snapshot(request.args ?? undefined, "args"),
    context: snapshot(request.context ?? undefined, "context"),
    constraints: snapshot(request.constraints ?? undefined, "constraints"),
    confidence: request.confidence,
  };
}

function refuseLonger(option: string, text: string | undefined, limit: number): void {
  if (text !== undefined && text.length > limit) {
    throw new Refusal("arguments_too_large", `${option} is longer than ${limit} characters.`);
  }
}
