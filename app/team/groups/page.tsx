import type { ReactNode } from "react";
import { renderPage } from "@/app/_server/render-page.tsx";
import { Groups } from "@/components/team/groups.tsx";
import { TeamPage } from "@/components/team/team-page.tsx";
import { listGroups } from "@/lib/teams/groups.ts";
import { listPeople } from "@/lib/teams/people.ts";

export const metadata = { title: "Groups" };

export default function GroupsPage(): Promise<ReactNode> {
  return renderPage("/team/groups", async (scope) => (
    <TeamPage tab="Groups">
      <Groups groups={(await listGroups(scope, {})).items} people={(await listPeople(scope, {})).items} />
    </TeamPage>
  ));
}
