import type { ReactNode } from "react";
import { renderPage } from "@/app/_server/render-page.tsx";
import { People } from "@/components/team/people.tsx";
import { TeamPage } from "@/components/team/team-page.tsx";
import { listProjects } from "@/lib/projects/projects.ts";
import { listGroups } from "@/lib/teams/groups.ts";
import { listInvitations } from "@/lib/teams/invitations.ts";
import { listPeople } from "@/lib/teams/people.ts";

export const metadata = { title: "People" };

export default function PeoplePage(): Promise<ReactNode> {
  return renderPage("/team", async (scope) => (
    <TeamPage tab="People">
      <People
        me={{ id: scope.user.id, role: scope.role }}
        members={(await listPeople(scope, {})).items}
        invitations={(await listInvitations(scope, {})).items}
        projects={(await listProjects(scope, {})).items}
        groups={(await listGroups(scope, {})).items}
      />
    </TeamPage>
  ));
}
