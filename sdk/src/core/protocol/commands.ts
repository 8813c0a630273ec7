import type { ActionRequest, Outcome } from "../action/action.ts";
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
  /** Tells apart calls that differ only in what was masked. */
  secrets_digest?: string;
  /** Why the caller can't run this call. It may still join an earlier action, but a new one is blocked. */
  obstacle?: Problem;
}

export interface ClaimCommand extends Lease {
  op: "claim";
  action_id: string;
  revision: number;
  facts?: JsonObject;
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
}

export interface ReportCommand {
  op: "report";
  event: ActionEvent;
}

/** Everything that an agent can say. Each is safe to send twice. */
export type Command =
  | Proposal
  | ClaimCommand
  | FinishCommand
  | AbandonCommand
  | ReportCommand
  | { op: "renew"; action_id: string; token: string }
  | { op: "cancel"; action_id: string; note?: string }
  | { op: "read"; action_id: string };

/** `action` answers `propose`, `claim`, `cancel` and `read`. The other commands get `{}`, or an error. */
export interface Reply {
  action?: ActionView;
  /** The caller holds the claim, and may run the skill. */
  granted?: boolean;
  error?: Problem;
}

export interface PublishedPolicy {
  /** 0 when nothing is published. */
  version: number;
  source?: string;
}

export interface BatchRequest {
  agent: string;
  /** The agent's own Pawprint. Its source goes along only when the console answers `pawprint_unknown`. */
  file?: { hash: string; source?: string };
  /** The published version that the sender knows. */
  policy_version?: number;
  commands: Command[];
}

export interface BatchResponse {
  /** One for each command, in order. */
  replies: Reply[];
  /** Present when it differs from `policy_version`. */
  policy?: PublishedPolicy;
  /** Where people reach the console, if its operator has said. */
  public_url?: string;
}

/** One held request for all of a process's waiting actions. It is answered as soon as something differs. */
export interface WatchRequest {
  agent: string;
  policy_version?: number;
  /** The version of each action that the sender knows. */
  actions: Record<string, number>;
  hold_ms: number;
}

export interface WatchResponse {
  actions: ActionView[];
  policy?: PublishedPolicy;
}
