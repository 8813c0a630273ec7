"use client";
import { useEffect, useState, type ReactNode } from "react";
import { AccountMenu } from "@/components/account/account-menu.tsx";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { PROJECT_COOKIE, remember, type Theme } from "@/components/data/preferences.ts";
import { ConnectionBanner } from "@/components/live/connection-banner.tsx";
import { useReloading } from "@/components/live/use-reloading.ts";
import { ProjectSwitcher } from "@/components/projects/project-switcher.tsx";
import { useAccessWatch } from "@/components/team/use-access-watch.ts";
import type { Page } from "@/lib/platform/fields.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";
import { attentionOf, IN_DOUBT_QUERY } from "./attention.ts";
import { Navigation } from "./navigation.tsx";
import { WorkspaceContext, type Workspace } from "./workspace.ts";

interface FrameProps extends Workspace {
  projects: ProjectView[];
  email: string;
  theme: Theme;
  children: ReactNode;
}

/** A sidebar beside the page. On a phone, the sidebar's parts become two rows above it. */
export function Frame({
  project,
  role,
  projects,
  email,
  theme,
  children,
  ...initial
}: FrameProps): ReactNode {
  const [attention, setAttention] = useState(initial.attention);
  useReloading(project.id, async (signal) => {
    const { q, limit } = IN_DOUBT_QUERY;
    const [queue, inDoubt] = await Promise.all([
      get<{ total: number }>(withQuery(projectApi(project.id, "reviews"), { limit: "1" }), signal),
      get<Page<unknown>>(withQuery(projectApi(project.id, "receipts"), { q, limit: `${limit}` }), signal),
    ]);
    setAttention(attentionOf(queue, inDoubt));
  });
  useEffect(() => remember(PROJECT_COOKIE, project.id), [project.id]);
  useAccessWatch(project.id, role);

  return (
    <WorkspaceContext value={{ project, role, attention }}>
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
          {children}
        </main>
      </div>
    </WorkspaceContext>
  );
}
