import type { ActionStatus, Outcome, Undo } from "../action/action.ts";
import { PAUSED } from "../action/start.ts";
import type { ActionView } from "../action/view.ts";
import { isRefusal, type Problem } from "../refusal.ts";
import type { GateRequest } from "./request.ts";
import type { ActionResult } from "./result.ts";
import { runSkill, type SkillJob, type SkillReport } from "./run-skill.ts";
import type { Authority, Skill } from "./services.ts";

/** A session, as the gate sees it. */
export interface Overseer {
  /** The request, with what the session adds to each of its calls. */
  adopt(request: GateRequest): GateRequest;
  track(enter: (witness: Witness) => Promise<ActionResult>): Promise<ActionResult>;
}

/** An action's status after an attempt to cancel it, or `held` if the attempt got no answer. */
export type Withdrawal = ActionStatus | "held";

/** Follows one call through the gate, for its session. */
export interface Witness {
  /** Why the call may no longer start. */
  obstacle(): Problem | undefined;
  /** It is in review, or held. */
  waits(action: Pick<ActionView, "id" | "capability">, withdraw: () => Promise<Withdrawal>): void;
  starts(actionId: string): void;
  /** Told again if a skill that was in doubt ends after all. */
  ran(deed: Deed): void;
}

/** A run of a skill by this very caller, never a copy of an earlier outcome. */
export interface Deed {
  actionId: string;
  capability: string;
  status: Outcome["status"];
  /** Runs the skill's `undo` and records it, sitting out a pause `until` then. Resolves to why it failed, if it did. */
  undo: ((until: number) => Promise<Problem | undefined>) | undefined;
}

interface Run {
  authority: Authority;
  /** As it was before the outcome. */
  action: ActionView;
  token: string;
  job: SkillJob;
  report: SkillReport;
  /** The recording of the outcome, which the undo's must follow. */
  told: Promise<unknown>;
}

export function deedOf(run: Run): Deed {
  const { action, job, report } = run;
  const { status } = report.outcome;
  const undo = status === "completed" && job.skill.undo ? (until: number) => runUndo(run, until) : undefined;
  return { actionId: action.id, capability: action.capability, status, undo };
}

const UNDO_PAUSED: Problem = {
  code: PAUSED.code,
  message: "The agent was paused, so its undo did not start.",
};

/** It asks no policy and needs no console: an outage must not leave the work half done. A person's pause may. */
async function runUndo(
  { authority, action, token, job, report, told }: Run,
  until: number,
): Promise<Problem | undefined> {
  const tell = (undo: Undo, eventsSince: number): Promise<unknown> =>
    authority.tell(
      { ...action, version: action.version + eventsSince },
      { op: "undo", action_id: action.id, token, undo },
    );
  const skill: Skill = {
    run: async (args, context) =>
      void (await job.skill.undo?.(args, context, { actionId: action.id, result: report.returned })),
  };
  await told;
  if (await staysPaused(authority, until)) {
    await tell({ status: "failed", error: UNDO_PAUSED }, 1);
    return UNDO_PAUSED;
  }
  await tell({ status: "started" }, 1);
  const { outcome, ending } = await runSkill({ ...job, skill, call: { ...job.call, constraints: {} } });
  await tell({ status: outcome.error ? "failed" : "completed", error: outcome.error }, 2);
  return ending.error;
}

async function staysPaused(authority: Authority, until: number): Promise<boolean> {
  try {
    await authority.rules();
  } catch (error) {
    // The last known state stands.
    if (!isRefusal(error)) throw error;
  }
  while (authority.isPaused() && Date.now() < until && (await authority.awaitResumption(until)));
  return authority.isPaused();
}

/** Cancels an action at once or, in an outage, as soon as the console is back. */
export async function withdraw(authority: Authority, action: ActionView): Promise<Withdrawal> {
  const cancel = { op: "cancel", action_id: action.id } as const;
  const ruling = await authority.ask({ ...cancel, note: "Its session was rolled back." });
  if (ruling.action) return ruling.action.status;
  // With no note, which the console could not mask without the Pawprint: late words travel without it.
  await authority.tell(action, cancel);
  return "held";
}
