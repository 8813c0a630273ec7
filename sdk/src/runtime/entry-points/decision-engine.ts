import { PAUSED } from "../../core/action/start.ts";
import type { CallOptions } from "../../core/gate/request.ts";
import type { ActionResult } from "../../core/gate/result.ts";
import { NO_ANSWER } from "../../core/gate/services.ts";
import type { ExecuteOptions, Pawly, PawlyOptions } from "../pawly.ts";
import { pawlyOf, type Agent } from "./with-pawly.ts";

const UNDECIDED = [...NO_ANSWER, PAUSED.code, "facts_unavailable"];

/** One thing that the agent could do, in either spelling. */
export type CandidateAction = { capability: string; args?: object } | { name: string; arguments?: object };

export interface RunActionsOptions extends Omit<CallOptions, "args"> {
  /** In order of preference. */
  actions: readonly CandidateAction[];
  /** Why the agent wants one of them. */
  objective?: string;
}

export interface ChoiceResult extends ActionResult {
  /** The index in `actions` of the one that this result is about. */
  selected: number;
}

/** Chooses among actions that the caller spells out. */
export class DecisionEngine {
  /** For `resume`, `cancel` and the rest. */
  readonly pawly: Pawly;

  constructor(agent: Agent, options: PawlyOptions = {}) {
    this.pawly = pawlyOf(agent, options);
  }

  /**
   * Runs at most one action: the first that is allowed, or else the first that needs review. If all are refused,
   * so is the call. Once one has started or gone to a reviewer, no other is tried.
   */
  async runActions({ actions, ...shared }: RunActionsOptions): Promise<ChoiceResult> {
    const calls = callsOf(actions, shared);
    const forReview: number[] = [];
    for (const [index, call] of calls.entries()) {
      const { status, error } = await this.#rehearse(call);
      // Where there is no decision, an earlier try may have opened a review, which only the real call finds.
      if (status === "needs_review" || UNDECIDED.includes(error?.code ?? "")) forReview.push(index);
      if (status !== "simulated") continue;
      const result = await this.#execute(calls, index);
      // A rehearsal needs no skill, so only now does it show that there is none.
      const isLast = index === calls.length - 1 && forReview.length === 0;
      if (isLast || result.status !== "blocked" || result.error?.code !== "skill_not_registered")
        return result;
    }
    let refused: ChoiceResult | undefined;
    for (const index of forReview) {
      const result = await this.#execute(calls, index);
      if (result.status !== "blocked" || !UNDECIDED.includes(result.error?.code ?? "")) return result;
      refused ??= result;
    }
    return refused ?? this.#execute(calls, 0);
  }

  close(): Promise<void> {
    return this.pawly.close();
  }

  /** Unlike `decide`, a simulation fetches the skill's facts, asks the console, and leaves a record. */
  #rehearse(call: ExecuteOptions): Promise<ActionResult> {
    const constraints = { ...call.constraints, simulate: true };
    return this.pawly.execute({ ...call, constraints, idempotencyKey: undefined });
  }

  async #execute(calls: readonly ExecuteOptions[], chosen: number): Promise<ChoiceResult> {
    const attempt = async (selected: number): Promise<ChoiceResult> => ({
      ...(await this.pawly.execute(calls[selected] as ExecuteOptions)),
      selected,
    });
    const conflicts = ({ error }: ActionResult): boolean => error?.code === "idempotency_conflict";
    const result = await attempt(chosen);
    if (!conflicts(result)) return result;
    // An earlier try chose otherwise. The key is taken, so the others can only join that action or be refused.
    for (const index of calls.keys()) {
      const joined = index === chosen ? result : await attempt(index);
      if (joined.actionReceipt.copy || joined.status !== "blocked") return joined;
    }
    return result;
  }
}

function callsOf(
  actions: readonly CandidateAction[],
  shared: Omit<RunActionsOptions, "actions">,
): ExecuteOptions[] {
  if (!Array.isArray(actions) || actions.length === 0)
    throw new TypeError("actions must list at least one action.");
  return actions.map(
    (action: Partial<Record<"capability" | "name" | "args" | "arguments", unknown>>, index) => {
      const capability = action?.capability ?? action?.name;
      if (typeof capability !== "string") throw new TypeError(`actions[${index}] has no capability.`);
      return { ...shared, capability, args: (action.args ?? action.arguments) as object | undefined };
    },
  );
}
