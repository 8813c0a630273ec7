import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { counted } from "@/components/ui/counted.ts";
import { figure, lengthOf, percentage } from "@/components/ui/quantities.ts";
import type { Overview } from "@/lib/overview/overview.ts";
import { Ranking } from "./ranking.tsx";

const NEAR_THE_CAP = 0.8;

export function RulesPanel({ rules }: { rules: Overview["review_rules"] }): ReactNode {
  const ranks = rules.items.map(({ rule, count, q }) => ({
    q,
    name: rule,
    figure: figure(count),
    share: count / rules.count,
    colour: "bg-solid",
  }));
  return (
    <Ranking
      title="Rules that cause most reviews"
      hint="A request can meet several."
      total={{ ...rules, noun: "review" }}
      nothing={rules.count === 0 && "Nothing went to review in this time."}
      ranks={ranks}
    />
  );
}

export function LimitsPanel({ limits }: Pick<Overview, "limits">): ReactNode {
  const ranks = limits.map(({ agent, label, per, used, max, window_ms, q }) => {
    const [isFull, isNear] = [used >= max, used >= max * NEAR_THE_CAP];
    return {
      q,
      name: per?.length === 0 ? label : `${label} for ${per?.join(", ") ?? "a masked value"}`,
      detail: window_ms === undefined ? agent : `${agent}, in ${lengthOf(window_ms)}`,
      figure: (
        <>
          {isNear && (
            <Badge tone={isFull ? "bad" : "warn"}>{used > max ? "Over" : isFull ? "Full" : "Near"}</Badge>
          )}{" "}
          {figure(used)} of {figure(max)}
        </>
      ),
      share: used / max,
      colour: isFull ? "bg-bad" : isNear ? "bg-warn" : "bg-solid",
    };
  });
  return (
    <Ranking
      title="Limits near their cap"
      hint="The fullest now, whatever the range."
      nothing={
        limits.length === 0 && "Nothing counts towards a limit now. A Pawprint's limits cap calls or amounts."
      }
      ranks={ranks}
    />
  );
}

export function FailuresPanel({ failures }: { failures: Overview["failing_skills"] }): ReactNode {
  const ranks = failures.items.map(({ capability, count, runs, q }) => ({
    q,
    name: capability,
    detail: `${percentage(count / runs)} of ${counted(runs, "run")}`,
    figure: figure(count),
    share: count / failures.count,
    colour: "bg-bad",
  }));
  return (
    <Ranking
      title="Failing skills"
      total={{ ...failures, noun: "failure" }}
      nothing={failures.count === 0 && "No skill failed in this time."}
      ranks={ranks}
    />
  );
}
