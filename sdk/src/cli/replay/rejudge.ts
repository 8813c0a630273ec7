import type { JsonObject } from "../../core/json.ts";
import type { Pawprint } from "../../core/pawprint/pawprint.ts";
import type { Effect } from "../../core/policy/decision.ts";
import { Policy } from "../../core/policy/policy.ts";
import { isSummary } from "../../core/shield/summary.ts";
import { Tallies } from "../../runtime/local/tallies.ts";
import type { CallLog, LoggedCall } from "./logged-calls.ts";
import { isMasked } from "./masked.ts";

export interface Change {
  line: number;
  action_id?: string;
  capability: string;
  args: JsonObject;
  was: Effect;
  now: Effect;
  reasons: string[];
  /** The new decision was made on masked values, so the real ones might have given another. */
  masked?: true;
}

/** Decides each logged call again, at its own time. Limits fill as they would have under this Pawprint. */
export function* rejudge(log: CallLog, pawprint: Pawprint): Generator<Change | "same" | "not_compared"> {
  const policy = new Policy({ file: pawprint });
  const tallies = new Tallies();
  const inReview = new WeakSet<LoggedCall>();
  const charge = ({ call, at }: LoggedCall, args: JsonObject): void => {
    for (const { bucket, amount } of policy.charges({ ...call, args }, at))
      tallies.add(bucket, { at, amount });
  };

  for (const step of log.steps()) {
    // What did complete is taken as what a reviewer would have approved.
    if (step.kind === "completed" && inReview.has(step.logged)) charge(step.logged, step.args);
    if (step.kind !== "asked") continue;
    const { id, call, at, decision: was } = step.logged;
    if (!was || isSummary(call.args)) {
      yield "not_compared";
      continue;
    }
    const { decision: now, reasons } = policy.decide(call, at, (bucket, windowMs) =>
      tallies.used(bucket, windowMs, at),
    );
    if (now === "allow") charge(step.logged, call.args);
    if (now === "require_approval") inReview.add(step.logged);
    yield now === was
      ? "same"
      : {
          line: step.line,
          action_id: id,
          capability: call.capability,
          args: call.args,
          was,
          now,
          reasons: reasons.filter(({ effect }) => effect === now).map(({ message }) => message),
          masked: isMasked(call.args) || undefined,
        };
  }
}
