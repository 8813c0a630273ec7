import type { ActionResult } from "../../core/gate/result.ts";
import type { Decision } from "../../core/policy/decision.ts";
import type { AchieveOptions, DecideOptions, PawlyOptions } from "../pawly.ts";
import { DecisionEngine, type ChoiceResult, type RunActionsOptions } from "./decision-engine.ts";
import { pawlyOf, withoutServices, withPawly, type Agent } from "./with-pawly.ts";

export interface RunOptions {
  /** The goal, in words. */
  task: string;
  /** The capability. */
  action: string;
  confidence?: number;
  /** The call's context. */
  metadata?: object;
  args?: object;
}

/** Picks the capability that fits one goal, and runs it if the policy allows. */
export function achieve(
  agent: Agent | undefined,
  options: AchieveOptions & PawlyOptions,
): Promise<ActionResult> {
  return withPawly(agent, options, (pawly) => pawly.achieve(withoutServices(options)));
}

/** What the Pawprint says of one call. Nothing is run or recorded. */
export function decide(agent: Agent, options: DecideOptions): Decision {
  return pawlyOf(agent, {}).decide(options);
}

/** Judges and records a task and its action without running it: an allowed one ends as `simulated`. */
export function run(agent: Agent, options: RunOptions & PawlyOptions): Promise<ActionResult> {
  const { task: objective, action: capability, confidence, metadata: context, args } = options;
  const call = { objective, capability, confidence, context, args, constraints: { simulate: true } };
  return withPawly(agent, options, (pawly) => pawly.execute(call));
}

/** Runs at most one of several actions. See `DecisionEngine.runActions`. */
export function runActions(agent: Agent, options: RunActionsOptions & PawlyOptions): Promise<ChoiceResult> {
  return withPawly(agent, options, (pawly) => new DecisionEngine(pawly).runActions(withoutServices(options)));
}
