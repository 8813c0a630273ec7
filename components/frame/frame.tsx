"use client";
import { useRouter } from "next/navigation";
import { useEffect, useState, useTransition, type ReactNode } from "react";
import { AccountMenu } from "@/components/account/account-menu.tsx";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi } from "@/components/data/paths.ts";
import { PROJECT_COOKIE, remember, type Theme } from "@/components/data/preferences.ts";
import { ConnectionBanner } from "@/components/live/connection-banner.tsx";
import { useReloading } from "@/components/live/use-reloading.ts";
import { PauseBanner } from "@/components/pauses/pause-banner.tsx";
import { ProjectSwitcher } from "@/components/projects/project-switcher.tsx";
import { useAccessWatch } from "@/components/team/use-access-watch.ts";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import type { ProjectView } from "@/lib/projects/projects.ts";
import type { QueueSummary } from "@/lib/reviews/queue-summary.ts";
import { useArrivalNotices } from "./arrival-notices.ts";
import { Navigation } from "./navigation.tsx";
import { useCountInTitle } from "./use-count-in-title.ts";
import { WorkspaceContext, type Workspace } from "./workspace.ts";

interface FrameProps extends Pick<Workspace, "project" | "role"> {
  start: Packed<QueueSummary>;
  projects: ProjectView[];
  email: string;
  theme: Theme;
  children: ReactNode;
}

/** A sidebar beside the page. On a phone, the sidebar's parts become two rows above it. */
export function Frame({ project, role, projects, email, theme, children, start }: FrameProps): ReactNode {
  const [summary, setSummary] = useState(() => unpack(start));
  const rereadSummary = useReloading(
    project.id,
    async (signal) => setSummary(await get<QueueSummary>(projectApi(project.id, "queue"), signal)),
    // The tab's title and its notifications matter most while it is in the background.
    { evenUnseen: true },
  );
  useCountInTitle(summary.total);
  useArrivalNotices(project, summary.mine);
  useEffect(() => remember(PROJECT_COOKIE, project.id), [project.id]);
  useAccessWatch(project.id, role);
  const router = useRouter();
  const [isGoing, startGoing] = useTransition();
  const goTo: Workspace["goTo"] = (path, how) =>
    startGoing(() => (how?.replace ? router.replace(path, { scroll: false }) : router.push(path)));

  return (
    <WorkspaceContext value={{ project, role, summary, rereadSummary, goTo }}>
      {isGoing && <ProgressBar />}
      <div className="flex h-dvh flex-col md:flex-row">
        <header className="grid shrink-0 grid-cols-[minmax(0,1fr)_auto] gap-1 p-2 md:w-56 md:grid-cols-1 md:grid-rows-[auto_1fr_auto] md:gap-3">
          <a href="#main" className="card fixed -top-20 z-50 px-3 py-2 focus:top-2">
            Skip to the page
          </a>
          <ProjectSwitcher projects={projects} />
          <Navigation />
          <AccountMenu email={email} theme={theme} />
        </header>
        <main
          id="main"
          className="flex min-h-0 min-w-0 flex-1 flex-col border-t bg-surface md:border-t-0 md:border-l"
        >
          <ConnectionBanner />
          <PauseBanner />
          {children}
        </main>
      </div>
    </WorkspaceContext>
  );
}
