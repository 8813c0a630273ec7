import type { Trial } from "@/lib/backtest/backtest.ts";
import { walk, type Progressing } from "@/lib/backtest/history.ts";
import { objectionTo, pastCallOf, wasApprovedUnchanged } from "@/lib/backtest/past-call.ts";
import { classify } from "@/sdk/src/core/classify/classify.ts";
import type { Reason } from "@/sdk/src/core/policy/decision.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { Policy } from "@/sdk/src/core/policy/policy.ts";
import { sampleOf, type Sample } from "./sample.ts";

/** The approvals of one capability that the draft would ask for again, for the same reasons. */
export interface Evidence {
  capability: string;
  reasons: Reason[];
  approvals: Sample[];
  /** Every rejected or edited call of the capability, whatever it was asked about for. */
  objections: Sample[];
}

// A suggestion is found in the newest reviews, and then checked against all of them.
const MOST_SAMPLES = 2_000;
const MOST_GROUPS = 200;

/** An entry or the default. A quorum, a handoff, a limit or a suspicion was meant to be looked at every time. */
function isRoutine({ code, approvals = 1 }: Reason): boolean {
  return (code === "boundary_ask_first" || code === "capability_mismatch") && approvals === 1;
}

function keep(samples: Sample[] | undefined, sample: Sample): void {
  if (samples && samples.push(sample) > MOST_SAMPLES) samples.shift();
}

export async function* gatherEvidence({ history, draft }: Trial): Progressing<Evidence[]> {
  const policy = new Policy({ published: draft });
  const groups = new Map<string, Omit<Evidence, "objections">>();
  const objections = new Map<string, Sample[]>();

  yield* walk(history, (action) => {
    const isObjection = objectionTo(action) !== undefined;
    const past = isObjection || wasApprovedUnchanged(action) ? pastCallOf(action) : undefined;
    if (!past) return;
    const { call, isBlind } = past.sight;
    const name = nameKey(call.capability);
    if (isObjection) {
      if (!objections.has(name)) objections.set(name, []);
      return keep(objections.get(name), sampleOf(past));
    }
    // That a thousand commands or paths were harmless says nothing of the next one.
    const { commands, paths } = classify({ tool: call.capability, args: call.args });
    if (isBlind || commands.length + paths.length > 0) return;
    const { decision, reasons: all } = policy.decide(call, past.askedAt);
    const reasons = all.filter(({ effect }) => effect === decision);
    if (decision !== "require_approval" || !reasons.every(isRoutine)) return;
    const key = JSON.stringify([name, reasons.map(({ key }) => key)]);
    if (!groups.has(key) && groups.size < MOST_GROUPS)
      groups.set(key, { capability: call.capability, reasons, approvals: [] });
    keep(groups.get(key)?.approvals, sampleOf(past));
  });
  return [...groups.values()].map((group) => ({
    ...group,
    objections: objections.get(nameKey(group.capability)) ?? [],
  }));
}
