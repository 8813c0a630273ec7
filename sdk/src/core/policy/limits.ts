import { formatDuration } from "../pawprint/duration.ts";
import { Unevaluable } from "./cel/expression.ts";
import { addDecimal, exceeds } from "./decimal.ts";
import type { Charge, Usage } from "./decision.ts";
import type { Findings } from "./findings.ts";
import type { Meter } from "./meters.ts";
import type { Scope } from "./scope.ts";

/**
 * Uses past their window are merged into slices of time, none longer than their age divided by this. A slice counts
 * as of its last use, so a window that is lengthened later never counts too little, and reaches back a 16th too far
 * at most.
 */
export const SLICES_PER_DOUBLING = 16;

function chargeOf(meter: Meter, scope: Scope): Charge | Unevaluable {
  const bucket: string[] = [meter.kind, meter.id];
  for (const per of meter.per) {
    const value = per(scope);
    if (value instanceof Unevaluable) return value;
    bucket.push(value);
  }
  const amount = meter.amount(scope);
  if (amount instanceof Unevaluable) return amount;
  return { bucket: JSON.stringify(bucket), amount, count_failed: meter.countFailed };
}

/** One charge for each bucket. Where two Pawprints share one, the larger amount keeps both of their caps. */
export function chargesOf(meters: readonly Meter[], scope: Scope): Charge[] {
  const charges: Charge[] = [];
  for (const meter of meters) {
    const charge = chargeOf(meter, scope);
    if (charge instanceof Unevaluable) continue;
    const shared = charges.find(({ bucket }) => bucket === charge.bucket);
    if (shared) {
      shared.amount = Math.max(shared.amount, charge.amount);
      shared.count_failed ||= charge.count_failed;
    } else charges.push(charge);
  }
  return charges.filter(({ amount }) => amount > 0);
}

/** How a limit stands for one call. */
export interface Gauge extends Pick<Meter, "perText"> {
  label: string;
  max: number;
  window_ms?: number;
  bucket: string;
  /** What the call would add. */
  amount: number;
}

export function gaugesOf(meters: readonly Meter[], scope: Scope): Gauge[] {
  return meters.flatMap((meter) => {
    const charge = chargeOf(meter, scope);
    if (charge instanceof Unevaluable) return [];
    return {
      label: meter.label,
      max: meter.max,
      window_ms: meter.windowMs,
      perText: meter.perText,
      bucket: charge.bucket,
      amount: charge.amount,
    };
  });
}

export function judgeMeter(meter: Meter, scope: Scope, usage: Usage | undefined, findings: Findings): void {
  const charge = chargeOf(meter, scope);
  if (charge instanceof Unevaluable) {
    const message = `The ${meter.label} could not be checked: ${charge.why}.`;
    return report(meter, "limit_unevaluable", `${meter.kind}:${meter.id}`, message, findings);
  }

  const used = usage ? usage(charge.bucket, meter.windowMs) : 0;
  if (!Number.isFinite(used)) throw new TypeError(`the use of the ${meter.label} is not a number`);
  const total = used + charge.amount;
  if (exceeds(total, meter.max)) {
    const window = meter.windowMs === undefined ? "" : ` in ${formatDuration(meter.windowMs)}`;
    const state = `${addDecimal(used, 0)} is used, and this call adds ${charge.amount}`;
    const message = `The ${meter.label} allows ${meter.max}${window}: ${state}.`;
    const code = meter.kind === "budget" ? "budget_exhausted" : "limit_exceeded";
    return report(meter, code, charge.bucket, message, findings);
  }

  const reached = meter.warnAtPercent?.filter((percent) => !exceeds((meter.max * percent) / 100, total));
  if (reached?.length) {
    const message = `The ${meter.label} has reached ${Math.max(...reached)}% of ${meter.max}.`;
    findings.alert({ level: "warning", code: "budget_warning", message });
  }
}

function report(meter: Meter, code: string, subject: string, message: string, findings: Findings): void {
  const { effect, origin, line, label } = meter;
  if (effect) findings.add({ code, effect, message, key: `${code}:${subject}`, origin, line, entry: label });
  else
    findings.alert({
      level: "warning",
      code,
      message,
      action: "Set enforcement: hard to refuse such calls.",
    });
}
