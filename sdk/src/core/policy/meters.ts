import { DAY_MS } from "../pawprint/duration.ts";
import type { Budget, Limit, Skill } from "../pawprint/pawprint.ts";
import { EFFECTS } from "./boundaries.ts";
import { describeValue, Unevaluable, type Expression } from "./cel/expression.ts";
import { isAmount } from "./decimal.ts";
import type { Effect, PawprintOrigin } from "./decision.ts";
import { nameKey } from "./names.ts";
import { valueAt } from "./paths.ts";
import type { Coverage, Rulebook } from "./rulebook.ts";

/** A limit, a budget or a skill's daily cap: anything that adds up use across calls. */
export interface Meter {
  kind: "limit" | "budget" | "skill";
  /** Names the meter in every version of the Pawprint. */
  id: string;
  label: string;
  amount: Expression<"amount">;
  per: Expression<"key">[];
  /** A limit's `per` as written, which another version may write otherwise. */
  perText?: string;
  max: number;
  windowMs?: number;
  /** Left out when going over only warns. */
  effect?: Effect;
  countFailed: boolean;
  warnAtPercent?: number[];
  origin: PawprintOrigin;
  line: number;
}

export function metersOf(
  book: Rulebook,
  { declared, limits }: Pick<Coverage, "declared" | "limits">,
): Meter[] {
  const cost = declared?.cost && book.expression(declared.cost, "amount");
  return [
    ...limits.map((limit) => limitMeter(book, limit)),
    ...book.pawprint.budgets.map((budget) => budgetMeter(book, budget, cost)),
    ...skillMeters(book, book.pawprint.skill, ""),
    ...skillMeters(book, declared?.skill, nameKey(declared?.name ?? "")),
  ];
}

export function everyMeterOf(book: Rulebook): Meter[] {
  const { limits, capabilities } = book.pawprint;
  return [
    ...metersOf(book, { declared: undefined, limits }),
    ...capabilities.flatMap(({ name, skill }) => skillMeters(book, skill, nameKey(name))),
  ];
}

function oneCall(): number {
  return 1;
}

function limitMeter(book: Rulebook, limit: Limit): Meter {
  return {
    kind: "limit",
    id: nameKey(limit.name),
    label: `limit "${limit.name}"`,
    amount: limit.sum ? book.expression(limit.sum, "amount") : oneCall,
    per: limit.per.map((per) => book.expression(per, "key")),
    perText: limit.per.map(({ text }) => text.replace(/\s/g, "")).join(),
    max: limit.max,
    windowMs: limit.windowMs,
    effect: EFFECTS[limit.then],
    countFailed: limit.countFailed,
    origin: book.origin,
    line: limit.line,
  };
}

function budgetMeter(book: Rulebook, budget: Budget, cost: Expression<"amount"> | undefined): Meter {
  const id = nameKey(budget.name);
  const counts = budget.unit?.toLowerCase() === "count";
  return {
    kind: "budget",
    id,
    label: `budget "${budget.name}"`,
    amount: counts ? oneCall : reportedAmount(budget.name, id === "cost" ? cost : undefined),
    per: [],
    max: budget.amount,
    effect: budget.hard ? "deny" : undefined,
    countFailed: true,
    warnAtPercent: budget.warnAtPercent,
    origin: book.origin,
    line: budget.line,
  };
}

/** The largest amount that the call reports under `name`, so that the model's arguments can't lower it. */
function reportedAmount(name: string, declared: Expression<"amount"> | undefined): Expression<"amount"> {
  return (scope) => {
    let largest = declared?.(scope) ?? 0;
    if (largest instanceof Unevaluable) return largest;
    for (const part of ["args", "context", "facts"] as const) {
      const value = valueAt(scope[part], [name]) ?? 0;
      if (!isAmount(value)) return new Unevaluable(`${part}.${name} is ${describeValue(value)}`);
      largest = Math.max(largest, value);
    }
    return largest;
  };
}

function skillMeters(book: Rulebook, skill: Skill | undefined, id: string): Meter[] {
  if (skill?.maxCallsPerUserPerDay === undefined) return [];
  // Calls that name no user share one allowance.
  const user = 'has(context.user_id) && context.user_id != null ? context.user_id : "-"';
  return [
    {
      kind: "skill",
      id,
      label: "skill's daily limit for each user",
      amount: oneCall,
      per: [book.expression({ text: user, line: skill.line, column: skill.column }, "key")],
      max: skill.maxCallsPerUserPerDay,
      windowMs: DAY_MS,
      effect: "deny",
      countFailed: true,
      origin: book.origin,
      line: skill.line,
    },
  ];
}
