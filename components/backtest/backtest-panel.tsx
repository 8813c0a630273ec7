import { ArrowRight, History, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { LANES } from "@/components/pawprints/panels/lanes.ts";
import { Badge } from "@/components/ui/badge.tsx";
import { counted } from "@/components/ui/counted.ts";
import { Notice } from "@/components/ui/notice.tsx";
import type { Report } from "@/lib/backtest/report.ts";
import type { Effect } from "@/sdk/src/core/policy/decision.ts";
import { CallGroup } from "./call-group.tsx";
import { TrialStatus } from "./trial-status.tsx";
import { useTrial, type DraftProps } from "./use-trial.ts";

const LANE_OF = { allow: LANES.auto, require_approval: LANES.ask_first, deny: LANES.never };
const GAP_WORDS = { masked: "masked", withheld: "not recorded", erased: "erased" };

/** What the draft would have done with the agent's recorded actions. */
export function BacktestPanel(draft: DraftProps): ReactNode {
  const trial = useTrial<Report>("backtest", draft);
  return (
    <section aria-label="Backtest" className="space-y-3">
      {trial.result ? (
        <Findings report={trial.result} />
      ) : (
        <TrialStatus trial={trial} doing="Replaying recorded actions" />
      )}
    </section>
  );
}

function Findings({ report }: { report: Report }): ReactNode {
  const { evaluated, changed, overruled, changes, reviews_per_day, days, held_by_file, unjudged } = report;
  if (evaluated + unjudged.count === 0) {
    return (
      <Notice icon={History}>
        There is nothing to backtest yet. Once this agent has acted, its calls are replayed under your draft.
      </Notice>
    );
  }
  return (
    <>
      {overruled.count > 0 && (
        <CallGroup group={overruled} open>
          <span role="alert" className="flex gap-2 font-medium text-bad">
            <TriangleAlert className="mt-0.5" />
            {counted(overruled.count, "call")} that a reviewer rejected or edited would run unreviewed
          </span>
        </CallGroup>
      )}
      <dl className="card grid grid-cols-2 divide-x *:px-3 *:py-2.5">
        <Figure
          name="Decisions that change"
          detail={`of ${counted(evaluated, "action")} in ${counted(Math.round(days), "day")}`}
        >
          {changed.toLocaleString("en")}
        </Figure>
        <Figure name="Reviews a day" detail="today, and with this draft">
          {rate(reviews_per_day.before)} <To /> {rate(reviews_per_day.after)}
        </Figure>
      </dl>
      {changes.map((change) => (
        <CallGroup key={change.before + change.after} group={change}>
          <EffectBadge effect={change.before} /> <To /> <EffectBadge effect={change.after} />
          <span className="ml-auto tabular-nums">{counted(change.count, "call")}</span>
        </CallGroup>
      ))}
      {held_by_file > 0 && (
        <Notice tone="warn">
          The draft is looser for {counted(held_by_file, "call")} to no effect, because the agent&apos;s own
          file is stricter.
        </Notice>
      )}
      {report.objected_held_by_file > 0 && (
        <Notice tone="bad">
          Only the agent&apos;s file stops {counted(report.objected_held_by_file, "call")} that a reviewer
          rejected or edited. The draft alone would not.
        </Notice>
      )}
      {unjudged.count > 0 && <Unjudged unjudged={unjudged} />}
    </>
  );
}

function Figure({
  name,
  detail,
  children,
}: {
  name: string;
  detail: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <dt className="text-muted">{name}</dt>
      <dd className="flex flex-wrap items-center gap-x-1.5 text-xl font-semibold tabular-nums">{children}</dd>
      <dd className="text-xs text-muted">{detail}</dd>
    </div>
  );
}

function To(): ReactNode {
  return (
    <>
      <ArrowRight className="text-muted" />
      <span className="sr-only">to</span>
    </>
  );
}

function EffectBadge({ effect }: { effect: Effect }): ReactNode {
  const { label, tone, icon } = LANE_OF[effect];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

function Unjudged({ unjudged }: Pick<Report, "unjudged">): ReactNode {
  const causes = Object.entries(GAP_WORDS).flatMap(([gap, words]) => {
    const count = unjudged[gap as keyof typeof GAP_WORDS];
    return count > 0 ? `${words} (${count.toLocaleString("en")})` : [];
  });
  return (
    <Notice tone={unjudged.objected > 0 ? "warn" : "neutral"}>
      {counted(unjudged.count, "call")} can&apos;t be judged, because the decision turns on a value that was{" "}
      {causes.join(" or ")}.
      {unjudged.objected > 0 &&
        ` A reviewer rejected or edited ${unjudged.objected.toLocaleString("en")} of them.`}
    </Notice>
  );
}

function rate(perDay: number): string {
  return perDay.toLocaleString("en", { maximumFractionDigits: perDay < 1 ? 2 : perDay < 100 ? 1 : 0 });
}
