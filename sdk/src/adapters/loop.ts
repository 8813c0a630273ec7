import { refusedEnding } from "../core/gate/ending.ts";
import { missingSkill } from "../core/gate/passage.ts";
import { resultOf, type ActionResult } from "../core/gate/result.ts";
import type { Skill } from "../core/gate/services.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { SkillService } from "../runtime/skills/skill-service.ts";
import type { Skills } from "../runtime/skills/skill.ts";
import { withResult } from "./notice.ts";
import { passToolCall, type ToolCallOptions } from "./tool-call.ts";

/** What a loop's model chose to do. */
export interface LoopAction {
  name: string;
  args?: object;
  /** The model's id for the call. With a `runId`, a replay under the same id doesn't run again. */
  id?: string;
  signal?: AbortSignal;
}

export interface Observation extends ActionResult {
  /** The outcome as text for the model's next step. */
  observation: string;
}

export type Act = (action: LoopAction, options?: ToolCallOptions) => Promise<Observation>;

/** The "act" step of a loop of your own that plans, acts and observes. A tool's error is an observation too. */
export function guardLoop(pawly: Pawly, tools: Skills | SkillService, defaults: ToolCallOptions = {}): Act {
  const skills = tools instanceof SkillService ? tools : SkillService.local(tools);
  return async ({ name, args = {}, id, signal }, options) => {
    const skill: Skill | undefined = await skills.find(name);
    if (!skill) {
      const problem = missingSkill(name);
      return { ...resultOf(refusedEnding(problem), {}), observation: problem.message };
    }
    const { status, result, error, actionId, actionReceipt, notice } = await passToolCall(
      pawly,
      {
        // The tool that runs is judged, however the model spelt its name.
        name: skill.name ?? name,
        args,
        callId: id,
        signal,
        checkInput: skill.checkInput,
        run: (approved, run, context) => skill.run(approved, context, run),
      },
      { facts: skill.facts, undo: skill.undo, ...defaults, ...options },
    );
    const observation = withResult(notice, result);
    return { status, result, error, actionId, actionReceipt, observation };
  };
}
