import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { parameter, renderPage, type SearchParams } from "@/app/_server/render-page.tsx";
import { Activity } from "@/components/team/activity.tsx";
import { TeamPage } from "@/components/team/team-page.tsx";
import { activityQuery, listActivity } from "@/lib/teams/activity.ts";

export const metadata = { title: "Activity" };

export default async function ActivityPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const query =
    activityQuery.safeParse({ cursor: await parameter(searchParams, "cursor"), limit: 50 }).data ??
    notFound();
  return renderPage("/team/activity", async (scope) => (
    <TeamPage tab="Activity">
      <Activity {...await listActivity(scope, query)} />
    </TeamPage>
  ));
}
