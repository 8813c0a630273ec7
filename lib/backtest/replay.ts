import { recordedCall } from "@/lib/actions/recorded-call.ts";
import { isSimulation } from "@/sdk/src/core/policy/constraints.ts";
import { Agenda } from "./agenda.ts";
import type { Judge, Verdict } from "./judge.ts";
import { claimedAt, recordedVerdict, wentToReview, type PastCall } from "./past-call.ts";
import { sightOf, type Sight } from "./sight.ts";
import { Tally } from "./tally.ts";

/** An import that goes back further than this is another log, with limits of its own. */
const ANOTHER_LOG_MS = 60 * 60_000;

/** The past as it would have gone under one judge. Calls must come in the ledger's order. */
export class Replay {
  readonly #judge: Judge;
  readonly #own: Timeline;
  /** Imports tell of another time than the actions around them in the ledger. */
  #imported: Timeline;

  constructor(judge: Judge) {
    this.#judge = judge;
    this.#own = new Timeline(judge);
    this.#imported = new Timeline(judge);
  }

  /** Undefined if the decision depends on what the record lacks. */
  play(past: PastCall): Verdict | undefined {
    if (past.action.source !== "import") return this.#own.play(past);
    if (past.askedAt < this.#imported.now - ANOTHER_LOG_MS) this.#imported = new Timeline(this.#judge);
    return this.#imported.play(past);
  }
}

class Timeline {
  readonly #judge: Judge;
  readonly #tally = new Tally();
  readonly #agenda = new Agenda();
  /** An agent's clock may be wrong, and must not carry this one into the future. */
  readonly #end = Date.now() + ANOTHER_LOG_MS;

  constructor(judge: Judge) {
    this.#judge = judge;
  }

  get now(): number {
    return this.#tally.now;
  }

  play(past: PastCall): Verdict | undefined {
    const { action, sight, askedAt } = past;
    if (askedAt < this.#end) {
      this.#agenda.runUntil(askedAt);
      this.#moveTo(askedAt);
    }
    const verdict = this.#judge.decide(action, sight, askedAt, this.#tally.used);
    if (this.#judge.hasLimits) this.#carryOut(past, verdict ?? recordedVerdict(action));
    return verdict;
  }

  /** A review that took place goes as it went, and one that didn't is taken as approved at once. */
  #carryOut(past: PastCall, { decision }: Verdict): void {
    const { action, sight, askedAt } = past;
    if (decision === "deny" || isSimulation(action.record.request.call.constraints)) return;
    if (decision === "allow" || !wentToReview(action)) return this.#start(past, sight);
    const at = claimedAt(action);
    if (at === undefined) return;
    const claimed = sightOf(action, recordedCall(action));
    this.#agenda.add(at, () => {
      this.#moveTo(at);
      const verdict = this.#judge.decide(action, claimed, askedAt, this.#tally.used);
      if (verdict?.decision !== "deny") this.#start(past, claimed);
    });
  }

  #start({ action, askedAt }: PastCall, sight: Sight): void {
    const { now } = this;
    for (const charge of this.#judge.charges(sight, askedAt)) {
      this.#tally.charge(charge);
      if (action.status !== "failed" || charge.count_failed) continue;
      const ranFor = Date.parse(action.updated_at) - (claimedAt(action) ?? askedAt);
      this.#agenda.add(now + ranFor, () => this.#tally.refund(charge, now));
    }
  }

  #moveTo(time: number): void {
    this.#tally.now = Math.max(this.now, time);
  }
}
