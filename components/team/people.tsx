import { TimerOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { Item, ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { RevokeDialog } from "@/components/ui/revoke-dialog.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can, canManage, type Role } from "@/lib/access/permissions.ts";
import type { Named } from "@/lib/teams/grants.ts";
import type { InvitationView } from "@/lib/teams/invitations.ts";
import type { MemberView } from "@/lib/teams/people.ts";
import { KeysAtStake } from "./keys-at-stake.tsx";
import { EditMember, Invite } from "./people-dialogs.tsx";
import { ROLE_WORDS } from "./roles.ts";

interface Names {
  projects: Named[];
  groups: Named[];
}

interface PeopleProps extends Names {
  me: { id: string; role: Role };
  members: MemberView[];
  invitations: InvitationView[];
}

export function People({ me, members, invitations, ...names }: PeopleProps): ReactNode {
  const owners = members.filter(({ role }) => role === "owner").length;
  return (
    <>
      <Section title="Members" hint="They can sign in to this console." actions={<Invite {...names} />}>
        <ItemList>
          {members.map((member) => (
            <Item
              key={member.id}
              title={
                <>
                  {member.email}
                  {member.id === me.id && <Badge tone="accent">You</Badge>}
                  {member.uses_sso && <Badge>Single sign-on</Badge>}
                </>
              }
              actions={
                canManage(me.role, member.role) &&
                (member.role !== "owner" || owners > 1) && (
                  <>
                    <EditMember member={member} projects={names.projects} />
                    <RevokeDialog
                      verb="Remove"
                      noun="member"
                      path={`/v1/people/${member.id}`}
                      warning={
                        <KeysAtStake keys={member.keys} projects={names.projects}>
                          These keys, which they issued, will be revoked.
                        </KeysAtStake>
                      }
                    >
                      {member.email} will be signed out at once, and lose their user tokens and the
                      invitations that they made. Channels whose address they chose are turned off. Receipts
                      go on naming them.
                    </RevokeDialog>
                  </>
                )
              }
            >
              <AccessFacts holder={member} {...names} />
            </Item>
          ))}
        </ItemList>
      </Section>
      {invitations.length > 0 && (
        <Section title="Invitations" hint="For a new link, invite the same email again.">
          <ItemList>
            {invitations.map((invitation) => (
              <InvitationItem key={invitation.id} invitation={invitation} ownRole={me.role} {...names} />
            ))}
          </ItemList>
        </Section>
      )}
    </>
  );
}

function InvitationItem({
  invitation,
  ownRole,
  ...names
}: Names & { invitation: InvitationView; ownRole: Role }): ReactNode {
  const { id, email, role, expired, expires_at, invited_by } = invitation;
  return (
    <Item
      title={
        <>
          {email}
          {expired && <Badge icon={TimerOff}>Expired</Badge>}
        </>
      }
      actions={
        canManage(ownRole, role) && (
          <RevokeDialog noun="invitation" path={`/v1/invitations/${id}`}>
            {email} will no longer be able to join.
          </RevokeDialog>
        )
      }
    >
      <AccessFacts holder={invitation} {...names} />
      <span className="w-full">
        Invited by {invited_by}. {expired ? "Expired" : "Expires"} <Time at={expires_at} />.
      </span>
    </Item>
  );
}

function namesOf(ids: string[], all: Named[]): string {
  return all.flatMap(({ id, name }) => (ids.includes(id) ? name : [])).join(", ");
}

function AccessFacts({ holder, ...names }: Names & { holder: MemberView | InvitationView }): ReactNode {
  const { role, projects } = holder;
  const groups = namesOf(holder.groups, names.groups);
  const reach =
    projects === "all" || can(role, "projects:reach_all")
      ? "All projects"
      : namesOf(projects, names.projects) || "No projects";
  return (
    <>
      <span className="text-ink">{ROLE_WORDS[role].name}</span>
      <VisibleText text={reach} />
      {groups && <VisibleText text={`Groups: ${groups}`} />}
    </>
  );
}
