import { shortened } from "@/lib/platform/shortened.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import type { Effect } from "@/sdk/src/core/policy/decision.ts";
import { STRICTNESS } from "@/sdk/src/core/policy/findings.ts";
import type { Verdict } from "./judge.ts";
import {
  needsPerson,
  objectionTo,
  recordedVerdict,
  wasApprovedUnchanged,
  type PastCall,
} from "./past-call.ts";
import type { Report, ReportedCall } from "./report.ts";

const CALLS_LISTED = 50;
const ARGS_SHOWN = 300;

type Judged = [action: Action, before: Effect, after: Verdict];

/** Counts calls, and keeps the last of them. */
class Pile {
  readonly #counts = { count: 0, approved: 0, objected: 0 };
  readonly #last: Judged[] = [];

  add(judged: Judged): void {
    this.#last[this.#counts.count++ % CALLS_LISTED] = judged;
    if (wasApprovedUnchanged(judged[0])) this.#counts.approved++;
    if (objectionTo(judged[0])) this.#counts.objected++;
  }

  report(): Report["overruled"] {
    const calls = this.#last
      .map(describe)
      .sort((a, b) => Date.parse(b.created_at) - Date.parse(a.created_at));
    return { ...this.#counts, calls };
  }
}

/** Sums up how two replays of one history differ. */
export class Comparison {
  readonly #overruled = new Pile();
  readonly #changes = new Map<string, { before: Effect; after: Effect; pile: Pile }>();
  readonly #decisions = {
    allow: { before: 0, after: 0 },
    require_approval: { before: 0, after: 0 },
    deny: { before: 0, after: 0 },
  };
  readonly #reviews = { before: 0, after: 0 };
  readonly #unjudged = { count: 0, masked: 0, withheld: 0, erased: 0, objected: 0 };
  #evaluated = 0;
  #skipped = 0;
  #heldByFile = 0;
  #objectedHeldByFile = 0;
  #first = Infinity;
  #last = -Infinity;

  skip(): void {
    this.#skipped++;
  }

  /** Where the first replay can't tell, what really happened stands in for it. */
  add({ action, sight, askedAt }: PastCall, replayed: Verdict | undefined, after: Verdict | undefined): void {
    if (!after) {
      this.#unjudged.count++;
      this.#unjudged[sight.hidden.length > 0 ? sight.gap : "masked"]++;
      if (objectionTo(action)) this.#unjudged.objected++;
      return;
    }
    const before = replayed ?? recordedVerdict(action);
    this.#evaluated++;
    this.#first = Math.min(this.#first, askedAt);
    this.#last = Math.max(this.#last, askedAt);
    this.#decisions[before.decision].before++;
    this.#decisions[after.decision].after++;
    if (needsPerson(action, before)) this.#reviews.before++;
    if (needsPerson(action, after)) this.#reviews.after++;
    if (strictnessWithoutFile(after) < Math.min(STRICTNESS[after.decision], strictnessWithoutFile(before)))
      this.#heldByFile++;
    if (
      after.decision !== "allow" &&
      strictnessWithoutFile(after) === STRICTNESS.allow &&
      objectionTo(action)
    )
      this.#objectedHeldByFile++;
    if (after.decision === "allow" && objectionTo(action))
      this.#overruled.add([action, before.decision, after]);
    if (after.decision !== before.decision)
      this.#pileFor(before.decision, after.decision).add([action, before.decision, after]);
  }

  report(): Report {
    const days = Math.max(1, (this.#last - this.#first) / DAY_MS);
    const changes = [...this.#changes.values()]
      .sort(
        (a, b) => STRICTNESS[a.after] - STRICTNESS[b.after] || STRICTNESS[b.before] - STRICTNESS[a.before],
      )
      .map(({ before, after, pile }) => ({ before, after, ...pile.report() }));
    const { before, after } = this.#reviews;
    return {
      evaluated: this.#evaluated,
      changed: changes.reduce((sum, { count }) => sum + count, 0),
      overruled: this.#overruled.report(),
      changes,
      decisions: this.#decisions,
      reviews: this.#reviews,
      reviews_per_day: { before: toHundredths(before / days), after: toHundredths(after / days) },
      days: toHundredths(days),
      held_by_file: this.#heldByFile,
      objected_held_by_file: this.#objectedHeldByFile,
      unjudged: this.#unjudged,
      skipped: this.#skipped,
    };
  }

  #pileFor(before: Effect, after: Effect): Pile {
    const change = this.#changes.get(before + after) ?? { before, after, pile: new Pile() };
    this.#changes.set(before + after, change);
    return change.pile;
  }
}

/** With nothing published, the file's word is all there is. */
function strictnessWithoutFile({ decision, reasons }: Verdict): number {
  if (decision === "allow" || !reasons.some(({ origin }) => origin === "published"))
    return STRICTNESS[decision];
  return STRICTNESS[reasons.find(({ origin }) => origin !== "file")?.effect ?? decision];
}

export function toHundredths(value: number): number {
  return Math.round(value * 100) / 100;
}

function describe([action, before, { decision, reasons }]: Judged): ReportedCall {
  const { request, answer } = action.record;
  const args = Object.entries(request.call.args)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(" · ");
  const deciding = reasons.filter(({ effect }) => effect === decision);
  // The file often says the same as the draft, and the draft's line is the one to go to.
  const distinct = new Map(deciding.map(({ message, origin, line }) => [message, { message, origin, line }]));
  const objection = objectionTo(action);
  return {
    action_id: action.id,
    created_at: action.created_at,
    capability: request.call.capability,
    args: shortened(args, ARGS_SHOWN),
    status: action.status,
    objection,
    note: objection && answer?.note,
    before,
    after: decision,
    reasons: [...distinct.values()],
  };
}
