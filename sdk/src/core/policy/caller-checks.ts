import type { Call } from "../call.ts";
import type { Json } from "../json.ts";
import { didYouMean } from "../pawprint/suggest.ts";
import { describeValue, Unevaluable, type Expression } from "./cel/expression.ts";
import { CONSTRAINT_KINDS, expectedOf, kindOf, thresholdField } from "./constraints.ts";
import { isAmount } from "./decimal.ts";
import type { Effect } from "./decision.ts";
import { Findings } from "./findings.ts";
import { valueAt } from "./paths.ts";
import { placeholderReason } from "./placeholders.ts";
import { isNearly } from "./resemblance.ts";
import type { Scope } from "./scope.ts";

/** What the caller's constraints need to know about the capability. */
export interface Subject {
  /** One for each Pawprint that gives it a cost. */
  costs: Expression<"amount">[];
  isRefund: boolean;
  agentRefunds: boolean;
}

type Verdict = [effect: Effect, code: string, message: string];

const MIN_CONFIDENCE = 0.7;

/** Checks what the caller attached to the call: its constraints, its confidence and any placeholders. */
export function judgeCaller(call: Call, scope: Scope, subject: Subject, findings: Findings): void {
  for (const name in call.constraints) {
    const verdict = judgeConstraint(name, call.constraints[name], scope, subject, findings);
    if (!verdict) continue;
    const [effect, code, message] = verdict;
    findings.add({ code, effect, message, key: `${code}:${name}`, entry: `constraints.${name}` });
  }
  const { confidence, placeholders } = call;
  if (placeholders?.length) findings.add(placeholderReason(placeholders));
  if (
    confidence !== undefined &&
    !(isAmount(confidence) && confidence >= MIN_CONFIDENCE && confidence <= 1)
  ) {
    const message = `The caller's confidence is not between ${MIN_CONFIDENCE} and 1.`;
    findings.add({ code: "low_confidence", effect: "require_approval", message, key: "low_confidence" });
  }
}

function judgeConstraint(
  name: string,
  value: Json | undefined,
  scope: Scope,
  subject: Subject,
  findings: Findings,
): Verdict | undefined {
  if (value === undefined) return undefined;
  const kind = kindOf(name);
  if (!kind) {
    const known = [...Object.keys(CONSTRAINT_KINDS), name.replace(/_[a-z]+$/, "_above")];
    const meant = known.find((each) => kindOf(each) && isNearly(name, each));
    if (!meant) return notEnforced(name, "Pawly doesn't know it", "Enforce it in the skill.", findings);
    // A typo must not let through a call that the right spelling would have stopped.
    if (judgeConstraint(meant, value, scope, subject, new Findings()))
      return unchecked(name, `Pawly doesn't know it, and it may be meant as ${meant}`);
    return notEnforced(name, "Pawly doesn't know it", didYouMean(meant), findings);
  }
  const expected = expectedOf(kind, value);
  if (expected) {
    const message = `The constraint ${name} must be ${expected}, but it is ${describeValue(value)}.`;
    return ["deny", "invalid_constraint", message];
  }

  switch (kind) {
    case "cost":
      if (subject.costs.length > 0) return judgeCost(name, Number(value), subject.costs, scope);
      return notEnforced(
        name,
        `${scope.capability} has no cost`,
        "Give it a cost in the Pawprint.",
        findings,
      );
    case "refund":
      if (subject.isRefund) return judgeRefund(name, Number(value), scope);
      if (subject.agentRefunds) return undefined;
      return notEnforced(
        name,
        'no capability has "refund" in its name',
        "Use a limit or a condition.",
        findings,
      );
    case "threshold":
      return judgeThreshold(name, Number(value), scope);
    case "calls":
      return value === 0 ? ["deny", "constraint_exceeded", `${name} is 0, so no skill may run.`] : undefined;
    case "approval":
      return value ? ["require_approval", "approval_required", "The caller asked for approval."] : undefined;
    case "simulate":
      return value ? ["allow", "simulate_requested", "The caller asked for a simulation."] : undefined;
    case "timeout":
      return undefined;
  }
}

function notEnforced(name: string, why: string, action: string, findings: Findings): undefined {
  const message = `The constraint ${name} was not enforced: ${why}.`;
  findings.alert({ level: "warning", code: "constraint_not_enforced", message, action });
}

function unchecked(name: string, why: string, effect: Effect = "require_approval"): Verdict {
  return [effect, "constraint_unevaluable", `The constraint ${name} could not be checked: ${why}.`];
}

function judgeCost(name: string, max: number, costs: Subject["costs"], scope: Scope): Verdict | undefined {
  const results = costs.map((cost) => cost(scope));
  const over = results.find((cost) => typeof cost === "number" && cost > max);
  if (over !== undefined) return ["deny", "constraint_exceeded", `It costs ${over}, and ${name} is ${max}.`];
  const unknown = results.find((cost) => cost instanceof Unevaluable);
  return unknown && unchecked(name, unknown.why);
}

function judgeRefund(name: string, max: number, { args, context }: Scope): Verdict | undefined {
  const amount = args.amount ?? context.amount ?? undefined;
  if (amount === undefined) return unchecked(name, "args.amount and context.amount are missing");
  const field = amount === args.amount ? "args.amount" : "context.amount";
  if (!isAmount(amount)) return unchecked(name, `${field} is ${describeValue(amount)}`, "deny");
  return amount > max
    ? ["deny", "constraint_exceeded", `${field} is over ${name}, which is ${max}.`]
    : undefined;
}

function judgeThreshold(name: string, threshold: number, scope: Scope): Verdict | undefined {
  const field = thresholdField(name);
  const values = [scope.args, scope.context, scope.facts]
    .map((part) => valueAt(part, [field]))
    .filter((value) => value !== undefined);
  if (values.some((value) => typeof value === "number" && value > threshold)) {
    return [
      "require_approval",
      "approval_required",
      `The caller asked for approval of ${field} above ${threshold}.`,
    ];
  }
  if (values.length > 0 && values.every(Number.isFinite)) return undefined;
  return unchecked(name, `${field} is ${describeValue(values.find((value) => !Number.isFinite(value)))}`);
}
