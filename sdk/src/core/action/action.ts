import type { Call } from "../call.ts";
import type { Json, JsonObject } from "../json.ts";
import type { Charge, Decision, PawprintOrigin } from "../policy/decision.ts";
import type { Problem } from "../refusal.ts";
import { placeholdersAfter } from "../shield/placeholders.ts";
import type { Candidate } from "../routing/router.ts";

export const ACTION_STATUSES = [
  "pending",
  "approved",
  "running",
  "in_doubt",
  "completed",
  "failed",
  "blocked",
  "rejected",
  "expired",
  "cancelled",
  "released",
  "simulated",
  "unsupported_goal",
] as const;
export type ActionStatus = (typeof ACTION_STATUSES)[number];

/** What runs the action: a registered skill, a wrapped function, a gateway, something outside (a hook), or the console. */
export const EXECUTORS = ["skill", "wrapper", "gateway", "hook", "hosted"] as const;
export type Executor = (typeof EXECUTORS)[number];

/** Who vouches for an event. Only the console's own events can name an approver. */
export const EVENT_SOURCES = ["console", "agent", "import"] as const;
export type EventSource = (typeof EVENT_SOURCES)[number];

export interface Person {
  id: string;
  name: string;
}

export interface Approval {
  by: Person;
  revision: number;
  /** The keys of the reasons that this person saw and may answer for. */
  covers: string[];
}

/** The last word that a person, or a cancelling agent, said on an action. */
export interface Answer {
  by?: Person;
  note?: string;
}

export interface Outcome {
  /** `in_doubt` when a skill outlived its time limit. */
  status: "completed" | "failed" | "in_doubt";
  result?: Json;
  /** Set when `result` is a cut or converted form of what the skill returned. */
  partial?: boolean;
  /** Set when `protection` kept the result from the caller. */
  withheld?: boolean;
  error?: Problem;
  duration_ms?: number;
}

/** How far a rollback got with an action. It stays `started` if the process died meanwhile. */
export interface Undo {
  status: "started" | "completed" | "failed";
  error?: Problem;
  /** The agent knew that it was paused, or it was when the console heard that the undo had begun. */
  during_pause?: boolean;
}

/** The Pawprints behind a decision: the file by its SHA-256, the published one by its version. */
export interface PolicyVersions {
  file?: string;
  published?: number;
}

/** A share of a limit, taken when the action started. */
export interface Reservation extends Charge {
  at: number;
}

/** The capability's `title` and `link`, filled in. */
export interface Headline {
  title?: string;
  link?: string;
}

/** When a Pawprint's `review.escalate` brings in another group. */
export interface Escalation {
  origin: PawprintOrigin;
  to: string;
  at: string;
  done: boolean;
}

/** A standing grant, as receipts name it. */
export interface GrantTerms {
  id: string;
  by: Person;
  condition: string;
  expires_at: string;
  max_uses: number;
}

/** What is asked. It never changes. */
export interface ActionRequest {
  executor: Executor;
  run_id?: string;
  on_behalf_of?: string;
  candidates?: Candidate[];
  call: Call;
}

/** The part of an action that its events build up. Values are masked as `protection` asks. */
export interface ActionRecord {
  request: ActionRequest;
  decision: Decision;
  policy?: PolicyVersions;
  headline?: Headline;
  /** 1 until a reviewer edits the arguments. */
  revision?: number;
  /** The top-level arguments that reviewers replaced. */
  edits?: JsonObject;
  /** The facts as fetched again for the claim. */
  facts?: JsonObject;
  approvals?: Approval[];
  answer?: Answer;
  expires_at?: string;
  escalations?: Escalation[];
  /** The latest one. The others are in their events. */
  comment?: string;
  /** The grant that stood in for a review of this action. */
  grant?: GrantTerms;
  /** The grant that its reviewer made from it. */
  grant_made?: GrantTerms;
  charges?: Reservation[];
  outcome?: Outcome;
  /** What the skill reported after a person had settled the action. */
  late_outcome?: Outcome;
  undo?: Undo;
}

/** The exact call, for the reviewer and for `resume`. It is deleted when the action ends. */
export interface WorkingCopy {
  call: Call;
  edits?: JsonObject;
  headline?: Headline;
  /** Set while its facts are those that were fetched before an edit. */
  stale_facts?: boolean;
}

export interface Claim {
  token: string;
  lease_ms: number;
  lease_ends: number;
}

/** When and why an ended action's content was removed. Retention is nobody's doing, so it has no `by`. */
export interface Erasure {
  at: string;
  reason: "request" | "retention";
  by?: Person;
}

export interface Action {
  id: string;
  agent: string;
  source: EventSource;
  status: ActionStatus;
  /** How many events it has. */
  version: number;
  created_at: string;
  updated_at: string;
  record: ActionRecord;
  working?: WorkingCopy;
  claim?: Claim;
  /** Set while an identical call should join this action. */
  twin?: string;
  /** The `turn_id` of the latest call that opened or joined its review. */
  turn?: string;
  /** When a caller first heard of its rejection. */
  heard?: number;
  /** The token of the proposal that opened its review, until another caller joins. */
  opener?: string;
  /** The version at which a reviewer last had something new to look at. */
  asked?: number;
  /** The version at which a claim last sent it back to review, with its arguments unchanged. */
  returned?: number;
  /** Until when a caller said that it would wait. */
  awaited?: number;
  /** From when `work()` is offered it, until its agent has heard. */
  due?: number;
  /** Set from a worker's claim until a caller has heard the outcome. */
  worked?: boolean;
  /** The agent's own number for the last event that it reported. People's events come in between. */
  reported?: number;
  /** The first event from which the console had to mask a secret. Later ones may quote it. */
  leaked?: number;
  /** Set once its content is gone. Its record is then the stand-in that `erasedAction` makes, and no event may follow. */
  erased?: Erasure;
}

export function isOpen(status: ActionStatus): boolean {
  return awaitsClaim(status) || status === "running" || status === "in_doubt";
}

/** A review that was only reported happens elsewhere, and its end may never be told. */
export function isErasable({ status, source }: Pick<Action, "status" | "source">): boolean {
  return !isOpen(status) || (source !== "console" && awaitsClaim(status));
}

export function awaitsClaim(status: ActionStatus): boolean {
  return status === "pending" || status === "approved";
}

export function revisionOf(action: Action): number {
  return action.record.revision ?? 1;
}

/** The call with its edits in place: what is judged, shown and run. */
export function editedCall({ call, edits }: WorkingCopy): Call {
  if (!edits) return call;
  const edited = { ...call, args: { ...call.args, ...edits } };
  if (call.placeholders) edited.placeholders = placeholdersAfter(call.placeholders, edits);
  return edited;
}
