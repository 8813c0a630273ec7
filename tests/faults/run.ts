import { onTestFinished } from "vitest";
import { linesAt } from "../support/ledger.ts";
import { keepCalling } from "./callers.ts";
import { chance } from "./chance.ts";
import { gotNoDecision, newEvidence, type Evidence } from "./evidence.ts";
import { faultsFor } from "./faults.ts";
import { historiesOf, unfinished } from "./histories.ts";
import { keepReviewing } from "./reviewers.ts";
import { setStage, type Stage, type Staging } from "./stage.ts";
import { until } from "./until.ts";

const CALLERS = 32;
/** Long enough for a machine that is very busy. */
const RECOVERY_MS = 120_000;

export interface Plan extends Staging {
  seed: number;
  actions: number;
  /** Unless given, one of each kind. */
  faults?: number;
  /** After this long, it stops where it is. */
  minutes?: number;
  onFault?(line: string): void;
}

/** Keeps agents and reviewers at work through the plan's faults, and gives the checker what it needs. */
export async function faultRun(plan: Plan) {
  const { seed } = plan;
  const evidence = newEvidence();
  const stage = await setStage(plan, evidence);
  const { project, agents } = stage;
  const [calling, reviewing] = [new AbortController(), new AbortController()];
  onTestFinished(() => [calling, reviewing].forEach((each) => each.abort()));
  const callers = Array.from({ length: CALLERS }, () => keepCalling(seed, agents, evidence, calling.signal));
  const reviewers = stage.reviewers.map((reviewer) =>
    keepReviewing(seed, stage, reviewer, evidence, reviewing.signal),
  );

  const checkpoint = await strike(plan, stage, evidence);
  calling.abort();
  await Promise.all(callers);
  let ledger: string[] = [];
  const atRest = async () => {
    const spools = await Promise.all(agents.map((agent) => agent.order({ flush: true })));
    ledger = await linesAt(project, "/ledger/export");
    return spools.every(({ flushed }) => flushed) && unfinished(historiesOf(ledger)).length === 0;
  };
  // A new process takes over whatever the killed ones left, and what a worker had put off.
  await agents[0].restart();
  await until(atRest, RECOVERY_MS, 250);
  reviewing.abort();
  await Promise.all(reviewers);
  await atRest();
  return { ...evidence, ledger, checkpoint };
}
export type Run = Awaited<ReturnType<typeof faultRun>>;

/** Spreads the faults over the actions. Resolves to a checkpoint that was signed before the first. */
async function strike(
  { seed, actions, faults, minutes = Infinity, onFault }: Plan,
  stage: Stage,
  evidence: Evidence,
) {
  const { project, consoles } = stage;
  const kinds = faultsFor(stage);
  const count = faults ?? kinds.length;
  const end = Date.now() + minutes * 60_000;
  const decided = new Set<string | undefined>();
  let read = 0;
  const progress = () => {
    for (const told of evidence.told.slice(read)) if (!gotNoDecision(told)) decided.add(told.actionId);
    read = evidence.told.length;
    return decided.size;
  };
  const governedRuns = (from: number) =>
    evidence.effects.slice(from).filter(({ capability }) => capability !== "lookup_order").length;
  const isHealthy = ({ url }) =>
    fetch(`${url}/healthz`, { signal: AbortSignal.timeout(1_000) }).then(
      ({ ok }) => ok,
      () => false,
    );
  /** Every console answers, governed calls run again, and the run has come as far as `goal`. */
  const carriesOn = async (goal: number) => {
    for (const each of consoles) if (!(await until(() => isHealthy(each), RECOVERY_MS, 50))) return false;
    do {
      const from = evidence.effects.length;
      if (!(await until(() => governedRuns(from) >= 5, RECOVERY_MS))) return false;
    } while (progress() < goal && Date.now() < end);
    return true;
  };

  let checkpoint: string | undefined;
  for (let done = 0; done <= count; done++) {
    if (!(await carriesOn((actions * (done + 1)) / (count + 1)))) {
      const logs = consoles.map(({ output }) => output().slice(-3_000)).join("\n");
      evidence.breakdowns.push(`Work did not go on after: ${evidence.faults.at(-1)?.name}.\n${logs}`);
      break;
    }
    checkpoint ??= (await project.api.ok("GET", `${project.path}/ledger/checkpoint`)).checkpoint;
    if (done === count || Date.now() >= end) break;
    const round = chance(seed, "round", Math.floor(done / kinds.length)).shuffled(kinds);
    const [name, fault] = round[done % kinds.length];
    evidence.faults.push({ name, hit: await fault(stage, chance(seed, "fault", done)) });
    onFault?.(`${done + 1} of ${count}, after ${progress()} actions: ${name}`);
  }
  return checkpoint!;
}
