import {
  fenceAround,
  fieldsOf,
  quantity,
  rangeClause,
  share,
  shareClause,
  valuesClause,
  type Clause,
} from "./clauses.ts";
import { ENOUGH, isEnough } from "./enough.ts";
import type { Evidence } from "./evidence.ts";
import type { Sample } from "./sample.ts";

/** A value may have escaped objections by luck, but not with better odds than these. */
const CHANCE = 0.01;
/** How much more a less simple rule must cover. */
const WORTH_IT = 1.2;

export interface Rule {
  clauses: Clause[];
  covered: Sample[];
}

/** Some of the approvals, and how to say which. */
interface Selection {
  pool: Sample[];
  clause?: (pool: Sample[]) => Clause | undefined;
}

function mayPass(clauses: Clause[]): (sample: Sample) => boolean {
  return (sample) => clauses.every((clause) => clause.holds(sample) !== false);
}

/** The simplest rule that covers about the most approvals, and no objection. */
export async function findRule(evidence: Evidence, pause: () => Promise<void>): Promise<Rule | undefined> {
  if (evidence.obstacle || !isEnough(evidence.approvals)) return undefined;
  let best: Rule | undefined;
  for (const { pool, clause } of selections(evidence)) {
    await pause();
    if (pool.length <= (best?.covered.length ?? 0) * WORTH_IT || !isEnough(pool)) continue;
    const own = clause?.(pool);
    if (clause && !own) continue;
    const fence = fenceAround(own ? pool.filter((sample) => own.holds(sample)) : pool);
    if (!fence) continue;
    const clauses = own ? [own, ...fence] : fence;
    if (evidence.objections.some(mayPass(clauses))) continue;
    const covered = evidence.approvals.filter((sample) => clauses.every((each) => each.holds(sample)));
    if (isEnough(covered) && covered.length > (best?.covered.length ?? 0) * WORTH_IT)
      best = { clauses, covered };
  }
  return best;
}

/** Why `findRule` found none. */
export function whyNoRule({ approvals, objections, erased, obstacle }: Evidence): string {
  if (obstacle) return obstacle;
  if (!isEnough(approvals)) {
    const since = erased > 0 ? " since a rejected call that was erased" : "";
    return `${approvals.length} approved unchanged${since}. A rule takes ${ENOUGH}.`;
  }
  const fence = fenceAround(approvals);
  if (!fence) return "It has amounts in lists or as text, which a simple rule can't bound.";
  const alike = objections.filter(mayPass(fence)).length;
  if (alike > 0) {
    return `Reviewers rejected or edited ${alike} like the ${approvals.length} that they approved, and no simple rule sets enough of those apart.`;
  }
  const covered = approvals.filter((sample) => fence.every((each) => each.holds(sample))).length;
  return `Only ${covered} of the ${approvals.length} approved calls are alike. A rule takes ${ENOUGH}.`;
}

/** The whole capability, then thresholds, values, and comparisons with a fact. */
function* selections({ approvals, objections: all }: Evidence): Generator<Selection> {
  yield { pool: approvals };
  const objections = all.filter(mayPass(fenceAround(approvals) ?? []));
  if (objections.length === 0) return;
  const belowObjections = (measure: (sample: Sample) => number | undefined): Sample[] => {
    const least = Math.min(...objections.map((sample) => measure(sample) ?? Infinity));
    return approvals.filter((sample) => (measure(sample) ?? Infinity) < least);
  };

  const { numeric, other } = fieldsOf(approvals);
  const amounts = numeric.filter((field) => field.startsWith("args."));
  const facts = numeric.filter((field) => !amounts.includes(field));
  // An argument's range is a part of every fence.
  for (const field of amounts) yield { pool: belowObjections((sample) => quantity(sample, field)) };
  for (const field of facts) {
    yield {
      pool: belowObjections((sample) => quantity(sample, field)),
      clause: (pool) => rangeClause(pool, field),
    };
  }
  for (const field of other) {
    const objected = new Set(objections.map(({ fields }) => fields.get(field)));
    const pool = approvals.filter(({ fields }) => !objected.has(fields.get(field)));
    const rateElsewhere = objections.length / (objections.length + approvals.length - pool.length);
    if (valuesClause(pool, field) && (1 - rateElsewhere) ** pool.length < CHANCE) yield { pool };
  }
  for (const part of amounts) {
    for (const whole of facts) {
      yield {
        pool: belowObjections((sample) => share(sample, part, whole)),
        clause: (pool) => shareClause(pool, part, whole),
      };
    }
  }
}
