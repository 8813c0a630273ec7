import type { Outcome } from "../action/action.ts";
import type { Rules } from "../action/rules.ts";
import type { Alert, Call } from "../call.ts";
import { timeoutMsOf } from "../policy/constraints.ts";
import { MAX_NOTE_LENGTH } from "../protocol/limits.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { messageOf } from "../refusal.ts";
import { boundedRecord } from "../shield/bounded.ts";
import { OUTPUT_MASKED } from "./masking.ts";
import { OutcomeUnknown } from "./outcome-unknown.ts";
import type { Ending } from "./result.ts";
import type { Skill, SkillRun } from "./services.ts";
import { TIMED_OUT, within } from "./timing.ts";

/** How long an aborted skill has to stop before its outcome counts as unknown. */
const GRACE_MS = 500;

export interface SkillJob {
  actionId: string;
  skill: Skill;
  /** With its secrets and its edits. */
  call: Call;
  /** Whether the goal picked the capability, in which case the skill gets it as `args.objective`. */
  routed: boolean;
  known: readonly string[];
  rules: Rules;
}

export interface SkillReport {
  /** For the record. */
  outcome: Outcome;
  /** For the caller. */
  ending: Ending;
  alert?: Alert;
  /** Unmasked, for the skill's own `undo`. */
  returned?: unknown;
  /** The real report of a skill that outlived its time limit. */
  late?: Promise<SkillReport>;
}

class Run implements SkillRun {
  readonly actionId: string;
  readonly objective: string | undefined;
  readonly confidence: number | undefined;
  #controller: AbortController | undefined;

  constructor({ actionId, call }: SkillJob) {
    this.actionId = actionId;
    this.objective = call.objective;
    this.confidence = call.confidence;
  }

  // Made on demand: a controller costs more than most skills' whole decision.
  get controller(): AbortController {
    return (this.#controller ??= new AbortController());
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }
}

export async function runSkill(job: SkillJob): Promise<SkillReport> {
  const run = new Run(job);
  const running = invoke(job, run);
  const timeoutMs = timeoutMsOf(job.call.constraints);
  if (timeoutMs === undefined) return running;

  const inTime = await within(timeoutMs, running);
  if (inTime !== TIMED_OUT) return inTime;
  run.controller.abort(new DOMException(`The time limit of ${timeoutMs} ms passed.`, "TimeoutError"));
  const stopped = await within(GRACE_MS, running);
  if (stopped !== TIMED_OUT) return stopped;
  const error = {
    code: "in_doubt",
    message: `The skill did not stop at its time limit of ${timeoutMs} ms, so its outcome is unknown.`,
  };
  return { outcome: { status: "in_doubt", error }, ending: { status: "in_doubt", error }, late: running };
}

async function invoke(job: SkillJob, run: SkillRun): Promise<SkillReport> {
  const { skill, call } = job;
  const started = performance.now();
  const elapsed = (): number => Math.round((performance.now() - started) * 100) / 100;
  let result: unknown;
  try {
    // The skill gets copies, so that changing them can't change the record.
    const args = snapshot(call.args, "args");
    if (job.routed && !Object.hasOwn(args, "objective")) args.objective = call.objective ?? "";
    result = await skill.run(args, snapshot(call.context, "context"), run);
  } catch (thrown) {
    return unfinished(
      job,
      thrown instanceof OutcomeUnknown ? "in_doubt" : "failed",
      messageOf(thrown),
      elapsed(),
    );
  }
  const report = completed(job, result, elapsed());
  report.returned = result;
  return report;
}

type Masking = Pick<SkillJob, "call" | "rules" | "known">;

export function unfinished(
  { call, rules, known }: Masking,
  status: "failed" | "in_doubt",
  cause: string,
  duration_ms?: number,
): SkillReport {
  const message = rules.shield.maskText(cause, known).slice(0, MAX_NOTE_LENGTH);
  const code = status === "failed" ? "skill_failed" : status;
  const recorded = { code, message: rules.protect(call.capability, message) };
  return { outcome: { status, error: recorded, duration_ms }, ending: { status, error: { code, message } } };
}

export function completed(
  { call, rules, known }: Masking,
  result: unknown,
  duration_ms?: number,
): SkillReport {
  const record = boundedRecord(result, rules.shield, known);
  const outcome: Outcome = {
    status: "completed",
    result: result === undefined ? undefined : rules.protect(call.capability, record.value),
    partial: record.exact || result === undefined ? undefined : true,
    duration_ms,
  };
  const output = rules.shield.maskOutput(result);
  if (!output.found) return { outcome, ending: { status: "completed", result } };

  const handling = rules.policy.handling(call.capability).secretInOutput;
  if (handling === "mask")
    return { outcome, ending: { status: "completed", result: output.value }, alert: { ...OUTPUT_MASKED } };
  const forReview = handling === "withhold_for_review";
  return {
    outcome: { ...outcome, result: forReview ? outcome.result : undefined, withheld: true },
    ending: { status: "completed" },
    alert: {
      level: "warning",
      code: "output_withheld",
      message: "The skill ran, but its result holds a secret and is withheld.",
      action: forReview ? "A person can read the masked result in the action's record." : undefined,
    },
  };
}
