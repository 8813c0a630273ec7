import type { ActionRequest, ActionStatus, GrantTerms, PolicyVersions } from "../action/action.ts";
import type { ActionView } from "../action/view.ts";
import type { Alert } from "../call.ts";
import type { JsonObject } from "../json.ts";
import { envelopeOf } from "../policy/constraints.ts";
import type { Decision } from "../policy/decision.ts";
import type { Problem } from "../refusal.ts";
import type { Candidate } from "../routing/router.ts";
import type { Authority, Journal } from "./services.ts";

export type Status =
  | Exclude<ActionStatus, "pending" | "approved" | "released">
  | "needs_review"
  /** It has not started, and may still run. `error.code` says what holds it. */
  | "held"
  | "configuration_required";

export interface ActionReceipt {
  action_id?: string;
  status: Status;
  objective?: string;
  run_id?: string;
  on_behalf_of?: string;
  selected_capability: string | null;
  /** The capabilities nearest to the goal, best first. */
  candidates?: Candidate[];
  execution_envelope?: ReturnType<typeof envelopeOf>;
  decision?: Decision;
  review?: {
    /** Where a reviewer answers. */
    url?: string;
    expires_at?: string;
    by?: string;
    note?: string;
    /** The arguments that a reviewer replaced, with their new values. */
    edits?: JsonObject;
  };
  /** The standing grant that let it run without a review. */
  grant?: GrantTerms;
  /** True when the action ran earlier or elsewhere, so `result` is its recorded form. */
  copy: boolean;
  /** The receipt's page in the console. */
  url?: string;
  next_step?: string;
  skills: { alerts: Alert[] };
  policy: { mode?: Authority["mode"]; versions?: PolicyVersions; alerts: Alert[] };
  audit: { mode?: Journal["mode"]; alerts: Alert[] };
}

export interface ActionResult {
  status: Status;
  /** What the skill returned, when `completed`. */
  result?: unknown;
  /** Why there is no result, in a sentence that a model can act on. */
  error?: Problem;
  actionId?: string;
  actionReceipt: ActionReceipt;
}

export interface Alerts {
  skills: Alert[];
  policy: Alert[];
  audit: Alert[];
}

/** How a call ended, from this caller's side. */
export interface Ending {
  status: Status;
  result?: unknown;
  error?: Problem;
  copy?: boolean;
  next_step?: string;
}

export interface ResultParts {
  services?: { authority: Authority; journal: Journal };
  actionId?: string;
  request?: ActionRequest;
  action?: ActionView;
  alerts?: Alerts;
}

export function resultOf(ending: Ending, parts: ResultParts): ActionResult {
  const { status, result, error } = ending;
  const { services, request, action, alerts } = parts;
  const actionId = action?.id ?? parts.actionId;
  const call = request?.call;
  const waiting = status === "needs_review" && action?.status === "pending";
  const reviewed = action?.expires_at !== undefined || action?.answer !== undefined;
  const actionReceipt: ActionReceipt = {
    action_id: actionId,
    status,
    objective: call?.objective,
    run_id: request?.run_id,
    on_behalf_of: request?.on_behalf_of,
    selected_capability: call?.capability || null,
    candidates: request?.candidates,
    execution_envelope: call && envelopeOf(call),
    decision: action?.decision,
    review: reviewed
      ? {
          url: waiting ? services?.authority.linkTo(actionId, "reviews") : undefined,
          expires_at: action.expires_at,
          by: action.answer?.by?.name,
          note: action.answer?.note,
          edits: action.edits,
        }
      : undefined,
    grant: action?.grant,
    copy: ending.copy ?? false,
    url: actionId && services?.authority.linkTo(actionId, "receipts"),
    next_step: ending.next_step,
    skills: { alerts: alerts?.skills ?? [] },
    policy: {
      mode: services?.authority.mode,
      versions: action?.policy,
      alerts: [...(action?.decision.alerts ?? []), ...(alerts?.policy ?? [])],
    },
    audit: { mode: services?.journal.mode, alerts: alerts?.audit ?? [] },
  };
  return { status, result, error, actionId, actionReceipt };
}
