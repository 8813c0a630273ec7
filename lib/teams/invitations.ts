import { z } from "zod";
import { operation, type UserScope } from "@/lib/access/scope.ts";
import { changeTeamAs, teamOperation, type MemberChange, type TeamChange } from "@/lib/access/team-change.ts";
import type { Invitation, Prisma } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { email, instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId, newSecret, sha256 } from "@/lib/platform/ids.ts";
import { consoleUrl } from "@/lib/platform/platform.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import {
  ids,
  namedGroups,
  namedProjects,
  projectColumns,
  projects,
  projectsOf,
  requireAll,
  requireRank,
  role,
} from "./grants.ts";
import { invitationMail, MAIL_OUTCOMES, tryToMail } from "./mails.ts";

export const inviteInput = z.strictObject({
  email,
  role,
  projects,
  groups: ids.default([]),
  expires_in_days: z.int().min(1).max(30).default(7),
});
type InviteInput = z.infer<typeof inviteInput>;

export const invitationSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role,
    projects,
    groups: ids,
    invited_by: z.string().describe("The inviter's email."),
    expires_at: instant,
    expired: z.boolean(),
  })
  .meta({ id: "Invitation" });
export type InvitationView = z.infer<typeof invitationSchema>;

export const issuedInvitationSchema = invitationSchema.extend({
  link: z
    .string()
    .nullable()
    .describe("Shown only this once. Null for a former member: only they may see it."),
  mail: z.enum(MAIL_OUTCOMES),
});
export type IssuedInvitation = z.infer<typeof issuedInvitationSchema>;

export const WITH_INVITER = { inviter: { select: { user: { select: { email: true } } } } } as const;

function viewOf(invitation: Invitation, inviterEmail: string): InvitationView {
  const { id, email, role, groupIds, expiresAt } = invitation;
  return {
    id,
    email,
    role,
    projects: projectsOf(invitation),
    groups: groupIds,
    invited_by: inviterEmail,
    expires_at: expiresAt.toISOString(),
    expired: expiresAt <= new Date(),
  };
}

export const listInvitations = operation(
  "people:manage",
  async ({ platform, organisationId }: UserScope, _input: object): Promise<Page<InvitationView>> => {
    const invitations = await platform.db.prisma.invitation.findMany({
      where: { organisationId },
      include: WITH_INVITER,
      orderBy: { createdAt: "desc" },
    });
    return wholePage(invitations.map((invitation) => viewOf(invitation, invitation.inviter.user.email)));
  },
);

export const invite = operation(
  "people:manage",
  async (scope: UserScope, input: InviteInput): Promise<IssuedInvitation> => {
    const token = newSecret();
    const { invitation, returning } = await changeTeamAs(scope, "people:manage", async (change) => {
      requireRank(change, input.role);
      const user = await change.tx.prisma.user.findUnique({
        where: { email: input.email },
        include: { membership: true },
      });
      if (user?.membership) refuse("already_member", `${input.email} is a member already.`);
      return { invitation: await replaceInvitation(change, input, sha256(token)), returning: user !== null };
    });
    const link = `${consoleUrl(scope.platform)}/join?token=${token}`;
    const mail = await tryToMail(scope.platform, invitationMail(invitation, link));
    // With a former member's link, an admin could remove anyone, invite them again and become them.
    return { ...invitation, link: returning ? null : link, mail };
  },
);

async function replaceInvitation(
  change: MemberChange,
  input: InviteInput,
  hash: string,
): Promise<InvitationView> {
  const { tx, organisationId, actor } = change;
  const { email, role } = input;
  const earlier = await tx.prisma.invitation.findFirst({ where: { organisationId, email } });
  if (earlier && earlier.expiresAt > new Date()) requireRank(change, earlier.role);
  await withdrawInvitations(change, { email }, "replaced");

  const projects = await namedProjects(change, input.projects);
  const groups = requireAll(input.groups, await namedGroups(change, input.groups), "groups");
  const invitation = await tx.prisma.invitation.create({
    data: {
      id: newId("inv"),
      organisationId,
      email,
      role,
      ...projectColumns(projects),
      groupIds: groups.map(({ id }) => id),
      hash,
      inviterId: actor.id,
      expiresAt: new Date(Date.now() + input.expires_in_days * DAY_MS),
    },
  });
  await change.record("invitation_created", { invitation_id: invitation.id, email, role, projects, groups });
  return viewOf(invitation, actor.name);
}

export const revokeInvitation = teamOperation(
  "people:manage",
  async (change, { invitation_id: id }: { invitation_id: string }): Promise<Record<string, never>> => {
    const { role } =
      (await change.tx.prisma.invitation.findFirst({
        where: { id, organisationId: change.organisationId },
      })) ?? refuse("not_found", "There is no such invitation. It may have been accepted or revoked.");
    requireRank(change, role);
    await withdrawInvitations(change, { id }, "revoked");
    return {};
  },
);

export async function withdrawInvitations(
  { tx: { prisma }, organisationId, record }: TeamChange,
  where: Prisma.InvitationWhereInput,
  reason: "revoked" | "replaced" | "inviter_demoted" | "inviter_removed",
): Promise<void> {
  for (const { id, email } of await prisma.invitation.findMany({ where: { ...where, organisationId } })) {
    await prisma.invitation.delete({ where: { id } });
    await record("invitation_revoked", { invitation_id: id, email, reason });
  }
}
