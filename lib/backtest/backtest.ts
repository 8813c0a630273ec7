import { z } from "zod";
import { operation, type Operation, type ProjectScope } from "@/lib/access/scope.ts";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { readSource } from "@/lib/pawprints/read-source.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { alikeFor } from "./alike.ts";
import { Comparison } from "./comparison.ts";
import { openHistory, resultOf, retold, walk, type History, type Progressing } from "./history.ts";
import { Judge, type Pawprints } from "./judge.ts";
import { objectionTo, pastCallOf } from "./past-call.ts";
import { Replay } from "./replay.ts";
import type { Report } from "./report.ts";

export const draftInput = z.object({ source: z.string().describe("The draft, as YAML or JSON.") });
type DraftInput = z.infer<typeof draftInput> & { agent: string };

/** A draft, and what it is tried against. */
export interface Trial {
  history: History;
  inForce: Pawprints;
  draft: Pawprint;
}

export type StreamEvent<Result> = { progress: number } | { result: Result };

async function openTrial(
  scope: ProjectScope,
  { agent, source }: DraftInput,
  signal?: AbortSignal,
): Promise<Trial> {
  const draft = readSource(source, agent);
  const history = await openHistory({ platform: scope.platform, projectId: scope.project.id, agent, signal });
  const view = await getPawprint(scope, { agent });
  const [file, published] = [view.file, view.published].map((text) =>
    text ? readSource(text.source, agent) : undefined,
  );
  return { history, inForce: { file, published }, draft };
}

/** Replays the history once under `baseline` and each of the others, and reports how each differs from it. */
export async function* compare(
  { history, inForce }: Trial,
  baseline: Pawprints,
  others: Pawprints[],
  isLeftOut?: (action: Action) => boolean,
): Progressing<Report[]> {
  const replayOf = (pawprints: Pawprints): Replay => new Replay(new Judge(pawprints, inForce));
  const first = (baseline.file ?? baseline.published) && replayOf(baseline);
  const rest = others.map((pawprints) => ({
    replay: replayOf(pawprints),
    comparison: new Comparison(),
    isAlike: alikeFor(baseline, pawprints),
  }));
  yield* walk(history, (action) => {
    const past = isLeftOut?.(action) ? undefined : pastCallOf(action);
    if (!past) return rest.forEach(({ comparison }) => comparison.skip());
    const before = first?.play(past);
    for (const { replay, comparison, isAlike } of rest) {
      // A call that was objected to may be listed, with the lines of its own Pawprint.
      const isSettled = isAlike(past.sight.call.capability) && !objectionTo(action);
      comparison.add(past, before, isSettled ? before : replay.play(past));
    }
  });
  return rest.map(({ comparison }) => comparison.report());
}

type TrialOperation<Output> = Operation<ProjectScope, DraftInput, Output>;

/** Long work on a draft as two operations: one that answers at the end, and one that tells of its progress. */
export function trialOperations<Result>(
  work: (trial: Trial) => Progressing<Result>,
): [TrialOperation<Result>, TrialOperation<AsyncIterable<StreamEvent<Result>>>] {
  async function* checked(scope: ProjectScope, trial: Trial): Progressing<Result> {
    const result = yield* work(trial);
    await scope.recheck();
    return result;
  }
  const told = <Output>(
    tell: (work: Progressing<Result>) => Output | Promise<Output>,
  ): TrialOperation<Output> =>
    operation("pawprints:read", async (scope: ProjectScope, input: DraftInput, signal) =>
      tell(checked(scope, await openTrial(scope, input, signal))),
    );
  return [told(resultOf), told(asEvents)];
}

async function* asEvents<Result>(work: Progressing<Result>): AsyncIterable<StreamEvent<Result>> {
  const result = yield* retold(work, (progress) => ({ progress }));
  yield { result };
}

export const [backtest, streamBacktest] = trialOperations(async function* (trial): Progressing<Report> {
  const { inForce, draft } = trial;
  const [report] = yield* compare(trial, inForce, [{ file: inForce.file, published: draft }]);
  return report as Report;
});
