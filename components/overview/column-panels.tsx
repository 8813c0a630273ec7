import type { ReactNode } from "react";
import { figure, lengthOf } from "@/components/ui/quantities.ts";
import type { Figure } from "@/lib/overview/charts.ts";
import type { Overview } from "@/lib/overview/overview.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { Columns } from "./columns.tsx";
import { fillOf, Fills, OUTCOME_LOOKS, Swatch } from "./fills.tsx";
import { Panel } from "./panel.tsx";
import { SearchLink } from "./search-link.tsx";

const HOUR_MS = DAY_MS / 24;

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
