import type { Executor } from "../action/action.ts";
import type { Digest } from "../action/identity.ts";
import { canonicalJson } from "../json.ts";
import type { Proposal } from "../protocol/commands.ts";
import type { Draft } from "./draft.ts";
import type { GateRequest } from "./request.ts";
import type { ActionResult } from "./result.ts";

const MOST_OPEN = 10_000;
/** Each of these holds its arguments. */
const MOST_UNANSWERED = 1_000;

interface OpenAction {
  actionId: string;
  hosted: boolean;
}

/** A request for review whose answer was lost. If it never arrived, `resume` makes the call again. */
export interface UnansweredCall {
  executor: Executor;
  request: GateRequest;
  proposal: Proposal;
  /** Set while the call is being made again. */
  repeating?: Promise<ActionResult>;
  /** The action that a repeat of the call got, which stands for it from then on. */
  replacedBy?: string;
}

/**
 * The calls that this gate last saw in review or held. A repeat of one that can't reach the authority would
 * otherwise be told `blocked`, though its action may still run.
 */
export class OpenCalls {
  readonly unanswered = new Map<string, UnansweredCall>();
  readonly #digest: Digest;
  readonly #actionOfCall = new Map<string, OpenAction>();
  readonly #callOfAction = new Map<string, string>();

  constructor(digest: Digest) {
    this.#digest = digest;
  }

  /** The open action that this call repeats. */
  find(draft: Draft): OpenAction | undefined {
    return draft.copied && this.#actionOfCall.size > 0
      ? this.#actionOfCall.get(this.#hash(draft))
      : undefined;
  }

  keepUnanswered({ id, executor, options, call }: Draft, proposal: Proposal): void {
    const { args, context, constraints } = call;
    this.unanswered.set(id, { executor, proposal, request: { ...options, args, context, constraints } });
    if (this.unanswered.size > MOST_UNANSWERED) this.unanswered.delete(oldestKey(this.unanswered));
  }

  /** Without the draft, a result can only end what is known. */
  note({ status, actionId = "", actionReceipt }: ActionResult, draft?: Draft): void {
    const repeated = draft?.repeats !== actionId && this.unanswered.get(draft?.repeats ?? "");
    if (repeated) repeated.replacedBy = actionId;
    // A simulation says `needs_review` too, but opens none.
    const isOpen = status === "held" || (status === "needs_review" && actionReceipt.review !== undefined);
    if (!isOpen) return this.#forget(actionId);
    if (!draft?.copied) return;
    const call = this.#hash(draft);
    const earlier = this.#actionOfCall.get(call);
    this.#forget(actionId);
    this.#forget(earlier?.actionId);
    this.#actionOfCall.set(call, {
      actionId,
      hosted: draft.hosted ?? (earlier?.actionId === actionId && earlier.hosted),
    });
    this.#callOfAction.set(actionId, call);
    if (this.#callOfAction.size > MOST_OPEN) this.#forget(oldestKey(this.#callOfAction));
  }

  #forget(actionId = ""): void {
    const call = this.#callOfAction.get(actionId);
    if (call === undefined) return;
    this.#callOfAction.delete(actionId);
    this.#actionOfCall.delete(call);
  }

  /** From what the caller gave, since a call can fail before it is routed. */
  #hash({ options, executor, call }: Draft): string {
    const { capability, objective, idempotencyKey, runId, onBehalfOf } = options;
    const names = [executor, capability ?? objective, idempotencyKey, runId, onBehalfOf];
    return this.#digest(JSON.stringify(names) + canonicalJson([call.args, call.context, call.constraints]));
  }
}

function oldestKey(map: Map<string, unknown>): string {
  return map.keys().next().value ?? "";
}
