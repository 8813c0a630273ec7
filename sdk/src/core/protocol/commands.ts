import type { ActionRequest, ActionStatus, Outcome, Undo } from "../action/action.ts";
import type { ActionEvent } from "../action/event.ts";
import type { ActionView } from "../action/view.ts";
import type { JsonObject } from "../json.ts";
import type { Problem } from "../refusal.ts";

/** The caller makes up the token, so that it can ask again after a lost reply and still hold the claim. */
export interface Lease {
  token: string;
  lease_ms: number;
}

export interface Proposal extends Lease {
  op: "propose";
  action_id: string;
  request: ActionRequest;
  idempotency_key?: string;
  /** Names the user's message that the call answers. A rejection is repeated only within it. */
  turn_id?: string;
  /** A hash of the call before masking. Without it, the call as sent is what a repeat is compared with. */
  call_digest?: string;
  /** Why the caller can't run this call. It may still join an earlier action, but a new one is blocked. */
  obstacle?: Problem;
  /** How long the caller will wait for a review, so that a worker lets it go first. */
  wait_ms?: number;
  /** Asks for `review_needed` in place of a new review. If the reply is then lost, nothing is left that could run. */
  no_review?: boolean;
}

export interface ClaimCommand extends Lease {
  op: "claim";
  action_id: string;
  revision: number;
  facts?: JsonObject;
  /** Set by `work()`, whose outcome the caller that asked has yet to hear. */
  worker?: boolean;
}

export interface FinishCommand {
  op: "finish";
  action_id: string;
  token: string;
  outcome: Outcome;
}

export interface AbandonCommand {
  op: "abandon";
  action_id: string;
  token: string;
  because: Problem;
  /** Without it, a review that this token's proposal opened is ended too. */
  keep_review?: boolean;
}

/** The caller that ran an action tells of its rollback. */
export interface UndoCommand {
  op: "undo";
  action_id: string;
  token: string;
  undo: Undo;
}

export interface ReadCommand {
  op: "read";
  action_id: string;
  wait_ms?: number;
  /** If the id is unknown, a proposal that arrives under it later opens no review. */
  final?: boolean;
}

export interface CancelCommand {
  op: "cancel";
  action_id: string;
  note?: string;
}

/** What an agent says without waiting for an answer. It must arrive, however late. */
export type Word = FinishCommand | AbandonCommand | UndoCommand | CancelCommand;

/** The agent has dealt with an action's ending, so `work()` needn't be offered it. */
export interface HearCommand {
  op: "hear";
  action_id: string;
  status: ActionStatus;
  /** A `busy_worker` is still dealing with it, and only keeps it from the others for a while longer. */
  by: "caller" | "worker" | "busy_worker";
}

export interface ReportCommand {
  op: "report";
  event: ActionEvent;
}

/** Everything that an agent can say. Each is safe to send twice. */
export type Command =
  | Proposal
  | ClaimCommand
  | Word
  | HearCommand
  | ReportCommand
  | { op: "renew"; action_id: string; token: string }
  | ReadCommand;

/** `action` answers `propose`, `claim`, `cancel` and `read`. The other commands get `{}`, or an error. */
export interface Reply {
  action?: ActionView;
  /** The caller holds the claim, and may run the skill. */
  granted?: boolean;
  error?: Problem;
}

/** What the console has set for an agent. */
export interface PublishedPolicy {
  /** Rises with every publication, pause and resumption. */
  stamp: number;
  paused: boolean;
  /** 0 when nothing is published. */
  version: number;
  source?: string;
}

export interface BatchRequest {
  agent: string;
  /** The agent's own Pawprint. Its source goes along only when the console answers `pawprint_unknown`. */
  file?: { hash: string; source?: string };
  /** The stamp of the published policy that the sender knows. */
  policy_stamp?: number;
  commands: Command[];
}

export interface BatchResponse {
  /** One for each command, in order. */
  replies: Reply[];
  /** Present when it differs from `policy_stamp`. */
  policy?: PublishedPolicy;
  /** Where people reach the console, if its operator has said. */
  public_url?: string;
}

/** One held request for all of a process's waiting actions. It is answered as soon as something differs. */
export interface WatchRequest {
  agent: string;
  policy_stamp?: number;
  /** The version of each action that the sender knows. */
  actions: Record<string, number>;
  hold_ms: number;
}

export interface WatchResponse {
  actions: ActionView[];
  policy?: PublishedPolicy;
}

/** Asks for approvals to run and endings to hear of. It is held until there is one. */
export interface WorkRequest {
  agent: string;
  /** Actions that this worker is busy with, or can't run. */
  skip: string[];
  limit: number;
  hold_ms: number;
}

export interface WorkResponse {
  actions: ActionView[];
}
