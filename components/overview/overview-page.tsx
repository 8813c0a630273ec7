"use client";
import { Bot, CalendarRange, ChartColumn } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { get } from "@/components/data/api.ts";
import { overviewPath, projectApi, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { pause } from "@/components/live/pause.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { FirstSteps } from "@/components/onboarding/first-steps.tsx";
import { ownZone } from "@/components/search/address.ts";
import { Button } from "@/components/ui/button.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";
import { Menu, MenuCheck } from "@/components/ui/menu.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { Page } from "@/components/ui/page.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Overview } from "@/lib/overview/overview.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { DecisionPanel, FailuresPanel, LimitsPanel, OutcomesPanel, RulesPanel } from "./panels.tsx";

/** A busy project changes all the time, and the charts needn't. */
const SPACING_MS = 3_000;
const USUAL_RANGE = "7d";
const RANGES = new Map([
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["90d", "Last 90 days"],
  ["365d", "Last year"],
]);

/** The answer for `path`, or the one before it until that has come. */
function useOverview(
  projectId: string,
  path: string,
): { overview?: Overview; error?: string; isStale: boolean } {
  const [read, setRead] = useState<{ path: string; overview?: Overview; error?: string }>();
  const reread = useEffectEvent(
    useReloading(projectId, async (signal) => {
      for (let isWhole = false; !isWhole && !signal.aborted; await pause(SPACING_MS)) {
        // Only the browser knows its time zone, so the server's page comes without the figures.
        const overview = await get<Overview>(
          `${path}&${new URLSearchParams({ tz: ownZone() })}`,
          signal,
        ).catch((thrown: unknown) => {
          if (!signal.aborted) setRead({ path, error: messageOf(thrown) });
          throw thrown;
        });
        setRead({ path, overview });
        isWhole = overview.indexed === undefined;
      }
    }),
  );
  const isStale = read?.path !== path;
  const isOutdated = read !== undefined && isStale;
  useEffect(() => {
    if (isOutdated) reread();
  }, [isOutdated, path]);
  return { ...read, isStale };
}

export function OverviewPage(): ReactNode {
  const { project } = useWorkspace();
  const address = useSearchParams();
  const [range, agent] = [address.get("range") || USUAL_RANGE, address.get("agent") || undefined];
  const { overview, error, isStale } = useOverview(
    project.id,
    withQuery(projectApi(project.id, "overview"), { range, agent, partial: "true" }),
  );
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
      {overview?.agents.length === 0 && overview.indexed === undefined ? (
        <EmptyState icon={ChartColumn} title="Nothing to chart yet" actions={<FirstSteps />}>
          Once an agent asks for actions, this page shows how they ended, what keeps reviewers busy, and which
          limits are filling up.
        </EmptyState>
      ) : (
        <div
          aria-busy={isStale}
          className="mx-auto grid w-full max-w-6xl grid-cols-1 gap-4 p-4 *:first:col-span-full md:px-8 md:py-7 lg:grid-cols-2"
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
