import { awaitsClaim, editedCall, type ActionRequest } from "../action/action.ts";
import type { Rules } from "../action/rules.ts";
import { PAUSED } from "../action/start.ts";
import type { ActionView } from "../action/view.ts";
import type { Call } from "../call.ts";
import type { Lease } from "../protocol/commands.ts";
import { MAX_NOTE_LENGTH } from "../protocol/limits.ts";
import { isRefusal, Refusal, type Problem } from "../refusal.ts";
import { heldEnding, recordedEnding, refusedEnding } from "./ending.ts";
import { fetchFacts } from "./facts.ts";
import { maskCall, maskProblem } from "./masking.ts";
import { findMismatch } from "./mismatch.ts";
import type { Originals } from "./originals.ts";
import { resultOf, type ActionResult, type Alerts, type Ending } from "./result.ts";
import { runSkill, type SkillReport } from "./run-skill.ts";
import { UNREACHABLE, type GateServices, type Ruling, type Skill } from "./services.ts";
import { pause } from "./timing.ts";
import { deedOf, withdraw, type Witness } from "./witness.ts";
import type { Attended } from "./work.ts";

const RECLAIM_PAUSE_MS = 100;
const LONGEST_RECLAIM_PAUSE_MS = 1_000;
/** An action that a pause holds can expire or be cancelled meanwhile. */
const LOOK_AGAIN_MS = 10_000;
const ABORTED: Problem = { code: "aborted", message: "The caller gave this call up before it started." };

/** One caller's hold on a call, from the authority's first answer on. */
export interface Traveller {
  /** Masked. */
  request: ActionRequest;
  /** The call with its secrets, if this process has them. */
  original: Call | undefined;
  known: readonly string[];
  rules: Rules;
  skill: Skill | undefined;
  waitMs: number | undefined;
  signal?: AbortSignal;
  /** Set under `work()`, which stands in for a caller that has gone. */
  worker?: boolean;
  witness?: Witness;
}

export function newLease({ authority, randomId }: GateServices): Lease {
  return { token: randomId(), lease_ms: authority.leaseMs };
}

export function missingSkill(capability: string): Problem {
  return { code: "skill_not_registered", message: `No skill is registered here for ${capability}.` };
}

/** Takes one caller from the authority's first answer to a result: review, claim, run, record. */
export class Passage {
  readonly #services: GateServices;
  readonly #originals: Originals;
  readonly #traveller: Traveller;
  readonly #began = Date.now();
  readonly #alerts: Alerts = { skills: [], policy: [], audit: [] };
  #action: ActionView | undefined;
  #settled = false;
  #reclaims = 0;

  constructor(services: GateServices, originals: Originals, traveller: Traveller) {
    this.#services = services;
    this.#originals = originals;
    this.#traveller = traveller;
  }

  /** What came of it, as a worker needs to know. */
  get verdict(): Attended["verdict"] {
    if (this.#settled) return "settled";
    return this.#action?.status === "approved" ? "held" : "passed";
  }

  async follow(ruling: Ruling, lease: Lease): Promise<ActionResult> {
    const first = ruling.action;
    this.#mindSecrets(first);
    if (first && awaitsClaim(first.status)) {
      this.#traveller.witness?.waits(first, () => {
        this.#originals.forget(first.id);
        return withdraw(this.#services.authority, first);
      });
    }
    const ending = await this.#reachEnding(ruling, lease).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      const { rules, known } = this.#traveller;
      return this.#stoppedBy(maskProblem(error.problem, rules.shield, known));
    });
    const action = this.#action;
    this.#mindSecrets(action);
    if (action?.untold && !this.#traveller.worker)
      await this.#services.authority.hear(action, action.status, "caller");
    if (action?.edits) {
      const message = `A reviewer changed ${Object.keys(action.edits).join(", ")}; see review.edits.`;
      this.#alerts.policy.push({ level: "info", code: "arguments_edited", message });
    }
    const { request, rules } = this.#traveller;
    const told = action?.edits ? { ...action, edits: rules.shield.mask(action.edits).value } : action;
    return resultOf(ending, { services: this.#services, request, action: told, alerts: this.#alerts });
  }

  /** Only an action that can no longer start is `blocked`. */
  #stoppedBy(problem: Problem): Ending {
    const action = this.#action;
    if (!action || action.status === "cancelled") return refusedEnding(problem);
    return awaitsClaim(action.status)
      ? heldEnding(problem, action.id)
      : recordedEnding(action, this.#services.authority);
  }

  #mindSecrets(action: ActionView | undefined): void {
    const { original, request } = this.#traveller;
    if (!action || !original || !request.call.secrets) return;
    if (awaitsClaim(action.status)) this.#originals.keep(action, original);
    else this.#originals.forget(action.id);
  }

  async #reachEnding(ruling: Ruling, lease: Lease): Promise<Ending> {
    const { authority } = this.#services;
    for (;;) {
      if (ruling.alerts) this.#alerts.audit.push(...ruling.alerts);
      const action = (this.#action = ruling.action ?? this.#action);
      if (!action || (ruling.error && !(await this.#waitOut(ruling.error, this.#waitsUntil(action))))) {
        return this.#stoppedBy(ruling.error ?? { code: "no_decision", message: "No decision could be had." });
      }
      if (ruling.granted) return this.#run(action, lease, ruling);
      const { signal } = this.#traveller;
      if (signal?.aborted)
        return action.status === "approved" ? this.#stoppedBy(ABORTED) : recordedEnding(action, authority);

      if (action.status === "approved" && action.source === this.#ownSource) {
        // A token that was given up must never be used again, so each attempt has its own.
        lease = newLease(this.#services);
        ruling = await this.#claim(action, lease);
        continue;
      }
      const until = this.#waitsUntil(action);
      const waits = (action.status === "pending" || action.status === "running") && Date.now() < until;
      const next = waits ? await authority.next(action, until, signal) : undefined;
      if (!next) return recordedEnding(action, authority);
      ruling = { action: next };
    }
  }

  /** A caller with time left sits out an outage or a pause. Resolves to whether to claim again. */
  async #waitOut({ code }: Problem, until: number): Promise<boolean> {
    if (this.#traveller.signal?.aborted) return false;
    if (Date.now() >= until || (code !== UNREACHABLE && code !== PAUSED.code)) return false;
    await pause(Math.min(RECLAIM_PAUSE_MS * ++this.#reclaims, LONGEST_RECLAIM_PAUSE_MS));
    return this.#services.authority.awaitResumption(
      code === UNREACHABLE ? 0 : Math.min(until, Date.now() + LOOK_AGAIN_MS),
    );
  }

  get #ownSource(): ActionView["source"] {
    return this.#services.authority.mode === "cloud" ? "console" : "agent";
  }

  #waitsUntil({ status }: ActionView): number {
    return (
      this.#began +
      (this.#traveller.waitMs ?? (status === "pending" ? this.#services.authority.reviewWaitMs : 0))
    );
  }

  /** The skill and the exact call to give it. */
  #job(action: ActionView): { skill: Skill; call: Call } {
    const { skill, original, request } = this.#traveller;
    if (!skill) {
      const { code, message } = missingSkill(request.call.capability);
      throw new Refusal(code, message);
    }
    if (!original) {
      throw new Refusal(
        "secret_unavailable",
        "This call holds a masked secret that this process doesn't have. Resume it in the process that " +
          "asked, or make the same call again.",
      );
    }
    return { skill, call: editedCall({ call: original, edits: action.edits }) };
  }

  /** In an outage, the claim itself is what fails. */
  async #rulesNow(): Promise<Rules> {
    try {
      return await this.#services.authority.rules();
    } catch (error) {
      if (isRefusal(error) && error.code === UNREACHABLE) return this.#traveller.rules;
      throw error;
    }
  }

  async #claim(action: ActionView, lease: Lease): Promise<Ruling> {
    const { skill, call } = this.#job(action);
    // A review can take a day, and the Pawprint may have changed what is secret meanwhile.
    const rules = (this.#traveller.rules = await this.#rulesNow());
    this.#traveller.known = maskCall(call, rules.shield).known;
    const mismatch = await findMismatch(call, this.#traveller.request.candidates !== undefined, skill, rules);
    if (mismatch) await this.#refuse(action, mismatch);
    const badEdit = action.edits && (await skill.checkEdit?.(call.args));
    if (badEdit) await this.#refuse(action, badEdit);
    const facts = await fetchFacts(skill, call);
    const known = (this.#traveller.known = maskCall({ ...call, facts }, rules.shield).known);
    return this.#services.authority.ask({
      op: "claim",
      action_id: action.id,
      revision: action.revision,
      facts: facts && rules.shield.mask(facts, known).value,
      worker: this.#traveller.worker,
      ...lease,
    });
  }

  /** Nothing could ever run an edit that doesn't fit, and the next identical call would join it, so it is withdrawn. */
  async #refuse(action: ActionView, problem: Problem): Promise<never> {
    if (action.edits) {
      const { rules, known } = this.#traveller;
      const note = maskProblem(problem, rules.shield, known).message.slice(0, MAX_NOTE_LENGTH);
      const ruling = await this.#services.authority.ask({ op: "cancel", action_id: action.id, note });
      this.#action = ruling.action ?? action;
      this.#settled = ruling.action?.status === "cancelled";
    }
    throw new Refusal(problem.code, problem.message);
  }

  /** A hook's skill only hands the call on, so there is no claim to hold and no outcome to record. */
  async #release(action: ActionView): Promise<Ending> {
    const { skill, call } = this.#job(action);
    await skill.run(call.args, call.context, { actionId: action.id, signal: new AbortController().signal });
    return { status: "completed" };
  }

  async #run(action: ActionView, lease: Lease, ruling: Ruling): Promise<Ending> {
    const { authority } = this.#services;
    const { request, rules, known, skill, signal, witness } = this.#traveller;
    const { id: action_id } = action;
    const { token } = lease;

    const tooLate = witness?.obstacle();
    const obstacle = skill
      ? (tooLate ??
        ruling.alerts?.find(({ level }) => level === "error") ??
        (signal?.aborted ? ABORTED : undefined))
      : missingSkill(action.capability);
    if (obstacle) {
      const because = { code: obstacle.code, message: obstacle.message };
      await authority.tell(action, { op: "abandon", action_id, token, because });
      // An approval is given back, and any other start ends the action.
      if (!action.expires_at) return refusedEnding(because);
      const withdrawn = tooLate && (await withdraw(authority, action));
      this.#action = { ...action, status: withdrawn && withdrawn !== "held" ? withdrawn : "approved" };
      return this.#stoppedBy(because);
    }

    this.#settled = true;
    witness?.starts(action_id);
    if (action.status === "released") return this.#release(action);
    const letGo = authority.hold(action, lease);
    const routed = request.candidates !== undefined;
    const given = this.#job(action);
    const job = { skill: given.skill, call: given.call, actionId: action_id, routed, known, rules };
    const report = await runSkill(job);
    const record = (report: SkillReport, seen: ActionView): ReturnType<typeof authority.tell> => {
      const told = authority.tell(seen, { op: "finish", action_id, token, outcome: report.outcome });
      witness?.ran(deedOf({ authority, action: seen, token, job, report, told }));
      return told;
    };
    this.#alerts.audit.push(...(await record(report, action)));
    letGo();
    void report.late?.then((late) => record(late, { ...action, version: action.version + 1 }));
    if (report.alert) this.#alerts.skills.push(report.alert);
    return report.ending;
  }
}
