import type { Trial } from "@/lib/backtest/backtest.ts";
import { walk, type Progressing } from "@/lib/backtest/history.ts";
import { objectionTo, pastCallOf, wasApprovedUnchanged } from "@/lib/backtest/past-call.ts";
import type { Sight } from "@/lib/backtest/sight.ts";
import { classify } from "@/sdk/src/core/classify/classify.ts";
import type { Reason } from "@/sdk/src/core/policy/decision.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { Policy } from "@/sdk/src/core/policy/policy.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";
import { sampleOf, type Sample } from "./sample.ts";

/** The approvals of one capability that the draft would ask for again, for the same reasons. */
export interface Evidence {
  capability: string;
  reasons: Reason[];
  approvals: Sample[];
  /** Every rejected or edited call of the capability, whatever it was asked about for. */
  objections: Sample[];
  /** How many objections were erased. Nobody knows what they were about, so only later approvals count. */
  erased: number;
  /** Why no number of these approvals would do. */
  obstacle?: string;
}

// A suggestion is found in the newest reviews, and then checked against all of them.
const MOST_SAMPLES = 2_000;
const MOST_GROUPS = 200;

/** An entry or the default. A quorum, a handoff, a limit or a suspicion was meant to be looked at every time. */
function isRoutine({ code, approvals = 1 }: Reason): boolean {
  return (code === "boundary_ask_first" || code === "capability_mismatch") && approvals === 1;
}

function obstacleOf(book: Rulebook, { call, isBlind }: Sight, reasons: Reason[]): string | undefined {
  if (isBlind) return "Its arguments are not recorded.";
  if (!reasons.every(isRoutine)) return "It needs several people, or is reviewed for more than a boundary.";
  const { commands, paths } = classify({ tool: call.capability, args: call.args });
  if (commands.length + paths.length > 0 || book.declared(call.capability)?.expectsSecrets)
    return "It takes commands, paths or code, and harmless ones say nothing of the next.";
  return undefined;
}

function keep(samples: Sample[] | undefined, sample: Sample): void {
  if (samples && samples.push(sample) > MOST_SAMPLES) samples.shift();
}

export async function* gatherEvidence({ history, draft }: Trial): Progressing<Evidence[]> {
  const policy = new Policy({ published: draft });
  const book = new Rulebook(draft, "published");
  const groups = new Map<string, Omit<Evidence, "objections" | "erased">>();
  const objections = new Map<string, Sample[]>();
  const erased = new Map<string, number>();

  yield* walk(history, (action) => {
    const isObjection = objectionTo(action) !== undefined;
    const past = isObjection || wasApprovedUnchanged(action) ? pastCallOf(action) : undefined;
    if (!past) return;
    const { call } = past.sight;
    const name = nameKey(call.capability);
    if (isObjection && action.erased) {
      erased.set(name, (erased.get(name) ?? 0) + 1);
      for (const group of groups.values()) if (nameKey(group.capability) === name) group.approvals = [];
      return;
    }
    if (isObjection) {
      if (!objections.has(name)) objections.set(name, []);
      return keep(objections.get(name), sampleOf(past));
    }
    const { decision, reasons: all } = policy.decide(call, past.askedAt);
    if (decision !== "require_approval") return;
    const reasons = all.filter(({ effect }) => effect === decision);
    const obstacle = obstacleOf(book, past.sight, reasons);
    const key = JSON.stringify([name, obstacle ?? reasons.map(({ key }) => key)]);
    if (!groups.has(key) && groups.size < MOST_GROUPS)
      groups.set(key, { capability: call.capability, reasons, approvals: [], obstacle });
    keep(groups.get(key)?.approvals, sampleOf(past));
  });
  return [...groups.values()].map((group) => ({
    ...group,
    objections: objections.get(nameKey(group.capability)) ?? [],
    erased: erased.get(nameKey(group.capability)) ?? 0,
  }));
}
