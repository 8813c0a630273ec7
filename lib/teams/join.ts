import { z } from "zod";
import { hashPassword, newPassword } from "@/lib/access/passwords.ts";
import { publicOperation } from "@/lib/access/scope.ts";
import { changeTeam, type TeamChange } from "@/lib/access/team-change.ts";
import { issueOwnToken } from "@/lib/access/user-tokens.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { Prisma } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { newId, sha256 } from "@/lib/platform/ids.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import { namedGroups, namedProjects, projectsOf, role } from "./grants.ts";
import { WITH_INVITER } from "./invitations.ts";

export const tokenInput = z.object({ token: z.string().max(1_000).describe("From the link's `?token=`.") });
export const linkInput = tokenInput.extend({ password: newPassword });
export const joinInput = linkInput.extend({
  issue_user_token: z.boolean().default(false).describe("For a script, which can't sign in."),
});

export const offerSchema = z.object({ email: z.string(), role, invited_by: z.string() });
export type Offer = z.infer<typeof offerSchema>;
export const joinedSchema = z.object({ email: z.string(), user_token: z.string().optional() });

export type OpenInvitation = Prisma.InvitationGetPayload<{ include: typeof WITH_INVITER }>;

export function findOpenInvitation(
  { prisma }: Queryable,
  where: Prisma.InvitationWhereInput,
): Promise<OpenInvitation | null> {
  return prisma.invitation.findFirst({
    where: { ...where, expiresAt: { gt: new Date() } },
    include: WITH_INVITER,
  });
}

async function invitationOfToken(db: Queryable, token: string): Promise<OpenInvitation> {
  return (
    (await findOpenInvitation(db, { hash: sha256(token) })) ??
    refuse(
      "link_not_valid",
      "This invitation was used or revoked, or has expired. Ask an admin for a new one.",
    )
  );
}

/** A former member gets their old id back. */
export async function personWithEmail({ prisma }: Queryable, email: string): Promise<Person> {
  const user = await prisma.user.findUnique({ where: { email } });
  return { id: user?.id ?? newId("usr"), name: email };
}

/** Makes the change's actor a member, and uses the invitation up. */
export async function join(
  change: TeamChange,
  invitation: OpenInvitation,
  via: "link" | "sso" | "reset",
): Promise<void> {
  const { tx, organisationId, actor } = change;
  const { id, email, role, allProjects, projectIds } = invitation;
  const groups = await namedGroups(change, invitation.groupIds);
  await tx.prisma.invitation.delete({ where: { id } });
  await tx.prisma.user.upsert({ where: { id: actor.id }, create: { id: actor.id, email }, update: {} });
  await tx.prisma.membership.create({
    data: {
      userId: actor.id,
      organisationId,
      role,
      allProjects,
      projects: { create: projectIds.map((projectId) => ({ projectId })) },
      groups: { create: groups.map((group) => ({ groupId: group.id })) },
    },
  });
  const projects = await namedProjects(change, projectsOf(invitation));
  const invited_by = invitation.inviter.user.email;
  await change.record("member_joined", { invitation_id: id, invited_by, role, projects, groups, via });
}

/** Changes nothing, since mail scanners open links. */
export const previewInvitation = publicOperation(
  async ({ platform }, { token }: z.infer<typeof tokenInput>): Promise<Offer> => {
    const { email, role, inviter } = await invitationOfToken(platform.db, token);
    return { email, role, invited_by: inviter.user.email };
  },
);

export const acceptInvitation = publicOperation(
  async ({ platform }, input: z.infer<typeof joinInput>): Promise<z.infer<typeof joinedSchema>> => {
    const { organisationId, email } = await invitationOfToken(platform.db, input.token);
    const passwordHash = await hashPassword(input.password);
    const person = await personWithEmail(platform.db, email);
    return changeTeam(platform, organisationId, person, async (change) => {
      const { user } = change.tx.prisma;
      const invitation = await invitationOfToken(change.tx, input.token);
      // A former member's link went to their mailbox alone.
      const unproven = (await user.count({ where: { email } })) === 0;
      await join(change, invitation, "link");
      await user.update({
        where: { email },
        data: { passwordHash, unproven, credentialsChangedAt: new Date() },
      });
      const token = input.issue_user_token ? await issueOwnToken(change, "Invitation") : undefined;
      return { email, user_token: token?.user_token };
    });
  },
);
