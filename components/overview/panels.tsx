import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { counted } from "@/components/ui/counted.ts";
import { Section } from "@/components/ui/page.tsx";
import { figure, lengthOf } from "@/components/ui/quantities.ts";
import type { Figure } from "@/lib/overview/charts.ts";
import type { Overview } from "@/lib/overview/overview.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { Columns } from "./columns.tsx";
import { fillOf, Fills, OUTCOME_LOOKS, Swatch } from "./fills.tsx";
import { Ranking } from "./ranking.tsx";
import { SearchLink } from "./search-link.tsx";

const HOUR_MS = DAY_MS / 24;
const NEAR_THE_CAP = 0.8;

interface PanelProps {
  title: string;
  hint?: string;
  total?: Figure & { noun: string };
  /** Shown instead, when there is nothing to chart. */
  nothing: string | false;
  children: ReactNode;
}

function Panel({ title, hint, total, nothing, children }: PanelProps): ReactNode {
  const link = total && !nothing && (
    <SearchLink q={total.q} className="link shrink-0 self-start">
      {counted(total.count, total.noun)}
    </SearchLink>
  );
  return (
    <div className="card p-4">
      <Section title={title} hint={!nothing && hint} actions={link}>
        {nothing ? <p className="py-8 text-center text-balance text-muted">{nothing}</p> : children}
      </Section>
    </div>
  );
}

export function OutcomesPanel({ actions }: Pick<Overview, "actions">): ReactNode {
  const shown = actions.outcomes.flatMap((total, place) =>
    total.count > 0 ? { ...total, place, ...OUTCOME_LOOKS[total.outcome], fill: fillOf(total.outcome) } : [],
  );
  const spans = actions.buckets.map(({ start, end }) => Date.parse(end) - Date.parse(start));
  const isDaily = Math.max(...spans) > DAY_MS * 0.9;
  const span = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const day = { month: "short", day: "numeric" } as const;
  const tick = new Intl.DateTimeFormat(
    undefined,
    isDaily ? day : Math.max(...spans) > 2 * HOUR_MS ? { ...day, hour: "numeric" } : { timeStyle: "short" },
  );
  const columns = actions.buckets.map(({ start, end, q, outcomes }) => ({
    tick: tick.format(new Date(start)),
    label: span.formatRange(new Date(start), new Date(end)),
    q,
    figures: shown.map(({ place }) => outcomes[place] as Figure),
  }));
  const title = "Actions by outcome";
  return (
    <Panel
      title={title}
      total={{ ...actions, noun: "action" }}
      nothing={actions.count === 0 && "No action in this time. Try a longer range, or all agents."}
    >
      <Fills />
      <ul className="-mx-2 grid grid-cols-2 sm:flex sm:flex-wrap sm:gap-x-4">
        {shown.map(({ q, label, fill, count }) => (
          <li key={label}>
            <SearchLink q={q} className="block rounded px-2 py-1 hover:bg-canvas">
              <span className="flex items-center gap-1.5 text-xs text-muted">
                <Swatch fill={fill} />
                {label}
              </span>{" "}
              <span className="text-lg font-semibold tabular-nums">{figure(count)}</span>
            </SearchLink>
          </li>
        ))}
      </ul>
      <Columns title={title} series={shown} columns={columns} />
    </Panel>
  );
}

function waitTick(from: number, to: number | undefined): string {
  const unit = (to ?? from) > HOUR_MS ? { ms: HOUR_MS, name: "h" } : { ms: 60_000, name: "m" };
  return `${from / unit.ms}${to === undefined ? `${unit.name}+` : `–${to / unit.ms}${unit.name}`}`;
}

export function DecisionPanel({ waits }: { waits: Overview["time_to_decision"] }): ReactNode {
  const columns = waits.buckets.map(({ from_ms, to_ms, count, q }) => ({
    tick: waitTick(from_ms, to_ms),
    label:
      to_ms === undefined
        ? `${lengthOf(from_ms)} or more`
        : `${from_ms > 0 ? `${lengthOf(from_ms)} to` : "Under"} ${lengthOf(to_ms)}`,
    q,
    figures: [{ count, q }],
  }));
  const median = waits.buckets.find(
    (_, at) => waits.buckets.slice(0, at + 1).reduce((sum, { count }) => sum + count, 0) >= waits.count / 2,
  );
  const title = "Time to decision";
  return (
    <Panel
      title={title}
      hint={
        median?.to_ms === undefined
          ? `Most waited ${columns.at(-1)?.label}.`
          : `At least half were answered within ${lengthOf(median.to_ms)}.`
      }
      total={{ ...waits, noun: "decision" }}
      nothing={waits.count === 0 && "No request of this time has been approved or rejected."}
    >
      <Columns
        title={title}
        series={[{ label: "Decisions", fill: "var(--color-solid)" }]}
        columns={columns}
      />
    </Panel>
  );
}

export function RulesPanel({ rules }: { rules: Overview["review_rules"] }): ReactNode {
  const ranks = rules.items.map(({ rule, count, q }) => ({
    q,
    name: rule,
    figure: figure(count),
    share: count / rules.count,
    colour: "bg-solid",
  }));
  return (
    <Panel
      title="Rules that cause most reviews"
      hint="A request can meet several."
      total={{ ...rules, noun: "review" }}
      nothing={rules.count === 0 && "Nothing went to review in this time."}
    >
      <Ranking ranks={ranks} />
    </Panel>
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
    <Panel
      title="Limits near their cap"
      hint="The fullest now, whatever the range."
      nothing={limits.length === 0 && "No limit is in use. A Pawprint's limits can cap calls or amounts."}
    >
      <Ranking ranks={ranks} />
    </Panel>
  );
}

export function FailuresPanel({ failures }: { failures: Overview["failing_skills"] }): ReactNode {
  const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
  const ranks = failures.items.map(({ capability, count, runs, q }) => ({
    q,
    name: capability,
    detail: `${percent.format(count / runs)} of ${counted(runs, "run")}`,
    figure: figure(count),
    share: count / failures.count,
    colour: "bg-bad",
  }));
  return (
    <Panel
      title="Failing skills"
      total={{ ...failures, noun: "failure" }}
      nothing={failures.count === 0 && "No skill failed in this time."}
    >
      <Ranking ranks={ranks} />
    </Panel>
  );
}
