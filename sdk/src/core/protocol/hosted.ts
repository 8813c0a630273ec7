import type { ActionReceipt, Status } from "../gate/result.ts";
import type { Attended } from "../gate/work.ts";
import type { JsonObject } from "../json.ts";
import type { Problem } from "../refusal.ts";
import type { Route } from "../routing/router.ts";

export const MAX_HOSTED_TIMEOUT_MS = 60_000;
/** "See other" follows work that was done, and a proxy's 502, 504 or 524 says nothing of the service behind it. */
export const UNDECIDED_STATUSES = [303, 502, 504, 524];

export interface HostedList {
  stamp: string;
  /** Left empty if the sender knew this stamp. */
  skills: Route[];
}

/** A call of a hosted skill. It is not masked, since the console is what makes the request. */
export interface HostedCall {
  op: "call";
  capability: string;
  objective?: string;
  args: JsonObject;
  context: JsonObject;
  constraints: JsonObject;
  confidence?: number;
  idempotency_key?: string;
  run_id?: string;
  turn_id?: string;
  on_behalf_of?: string;
  wait_ms?: number;
  /** Set when it only brings an approved action its secrets, and must not open another. */
  joins_only?: boolean;
}

/** What an agent can ask of the console's own gate. */
export type HostedStep =
  | HostedCall
  | { op: "resume"; action_id: string; wait_ms?: number }
  | { op: "work"; action_id: string }
  | { op: "cancel"; action_id: string; note?: string };

export interface HostedAnswer {
  status: Status;
  result?: unknown;
  error?: Problem;
  action_id?: string;
  receipt: ActionReceipt;
  /** The action's, for waiting until it changes. */
  version?: number;
  /** Set if the console keeps only a masked copy of the call. */
  masked?: boolean;
  /** In answer to `work`. */
  verdict?: Attended["verdict"];
}
