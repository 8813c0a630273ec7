"use client";
import { Bot, CalendarRange, ChartColumn } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { overviewPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Loading } from "@/components/ui/loading.tsx";
import { Menu, MenuCheck } from "@/components/ui/menu.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { Page } from "@/components/ui/page.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { DecisionPanel, OutcomesPanel } from "./column-panels.tsx";
import { FailuresPanel, LimitsPanel, RulesPanel } from "./ranking-panels.tsx";
import { useOverview } from "./use-overview.ts";

const USUAL_RANGE = "7d";
const RANGES = new Map([
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["90d", "Last 90 days"],
  ["365d", "Last year"],
]);

export function OverviewPage(): ReactNode {
  const { project } = useWorkspace();
  const address = useSearchParams();
  const [range, agent] = [address.get("range") || USUAL_RANGE, address.get("agent") || undefined];
  const { overview, error, isStale } = useOverview(project.id, { range, agent });
  const show = (change: { range?: string; agent?: string }): void =>
    history.pushState(null, "", overviewPath(project.id, { range, agent, ...change }));

  const filters = (
    <>
      <Menu
        align="end"
        trigger={
          <Button icon={<Bot className="max-sm:hidden" />}>
            <span className="max-w-20 truncate sm:max-w-48">
              <VisibleText text={agent ?? "All agents"} />
            </span>
          </Button>
        }
      >
        {[undefined, ...(overview?.agents ?? [])].map((name) => (
          <MenuCheck key={name ?? ""} checked={name === agent} onSelect={() => show({ agent: name })}>
            <span className="truncate">
              <VisibleText text={name ?? "All agents"} />
            </span>
          </MenuCheck>
        ))}
      </Menu>
      <Menu
        align="end"
        trigger={
          <Button icon={<CalendarRange className="max-sm:hidden" />}>
            <span className="max-w-28 truncate">{RANGES.get(range) ?? `Last ${range}`}</span>
          </Button>
        }
      >
        {[...RANGES].map(([value, label]) => (
          <MenuCheck key={value} checked={value === range} onSelect={() => show({ range: value })}>
            {label}
          </MenuCheck>
        ))}
      </Menu>
    </>
  );
  return (
    <Page title="Overview" actions={filters}>
      {isStale && <ProgressBar />}
      {!overview && !error ? (
        <Loading>Counting the actions</Loading>
      ) : overview?.agents.length === 0 && overview.indexed === undefined ? (
        <EmptyState icon={ChartColumn} title="Nothing to chart yet" actions={<FirstSteps />}>
          Once an agent asks for actions, this page shows how they ended, what keeps reviewers busy, and which
          limits are filling up.
        </EmptyState>
      ) : (
        <div
          aria-busy={isStale}
          className="mx-auto grid w-full max-w-6xl grid-cols-1 gap-4 p-4 *:first:col-span-full aria-busy:opacity-60 md:px-8 md:py-7 lg:grid-cols-2"
        >
          <ErrorNotice message={error} />
          {overview && (
            <>
              <div className="space-y-4">
                {overview.indexed !== undefined && (
                  <Notice tone="warn" role="status">
                    The figures are catching up with the ledger, and are {Math.floor(overview.indexed * 100)}%
                    done.
                  </Notice>
                )}
                <OutcomesPanel actions={overview.actions} />
              </div>
              <DecisionPanel waits={overview.time_to_decision} />
              <RulesPanel rules={overview.review_rules} />
              <LimitsPanel limits={overview.limits} />
              <FailuresPanel failures={overview.failing_skills} />
            </>
          )}
        </div>
      )}
    </Page>
  );
}
