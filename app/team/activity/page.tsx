import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { parameters, renderPage, type SearchParams } from "@/app/_server/render-page.tsx";
import { Activity } from "@/components/team/activity.tsx";
import { TeamPage } from "@/components/team/team-page.tsx";
import { isSearchProblem } from "@/lib/search/search.ts";
import { activityQuery, listActivity } from "@/lib/teams/activity.ts";

export const metadata = { title: "Activity" };

export default async function ActivityPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { q, tz, cursor } = await parameters(searchParams, "q", "tz", "cursor");
  const query = activityQuery.safeParse({ q, tz, cursor, limit: 50 }).data ?? notFound();
  return renderPage("/team/activity", async (scope) => {
    const found = await listActivity(scope, query).catch((thrown: unknown) => {
      if (isSearchProblem(thrown)) return { items: [], next_cursor: null, problem: thrown.message };
      throw thrown;
    });
    return (
      <TeamPage tab="Activity">
        <Activity {...found} q={query.q} cursor={query.cursor} />
      </TeamPage>
    );
  });
}
