import { z } from "zod";
import { replaceCredentials } from "@/lib/access/credentials.ts";
import { canManage, ROLES, type Role } from "@/lib/access/permissions.ts";
import { operation, type UserScope } from "@/lib/access/scope.ts";
import { teamOperation, type MemberChange } from "@/lib/access/team-change.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { Prisma } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { revokeGrantsOf } from "@/lib/grants/revoke.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { wholePage, type Page } from "@/lib/platform/fields.ts";
import {
  ids,
  namedProjects,
  projectColumns,
  projects,
  projectsOf,
  requireRank,
  role,
  type Named,
  type Projects,
} from "./grants.ts";
import { endHandiwork, liveKeys } from "./handiwork.ts";
import { withdrawInvitations } from "./invitations.ts";

export const memberSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role,
    projects,
    groups: ids,
    uses_sso: z.boolean(),
    keys: z
      .array(z.object({ id: z.string(), name: z.string(), project_id: z.string() }))
      .describe("The working project keys that they issued. These end with their right to issue them."),
  })
  .meta({ id: "Member" });
export type MemberView = z.infer<typeof memberSchema>;

export const changeMemberInput = z.strictObject({ role: role.optional(), projects: projects.optional() });

async function readMembers(db: Queryable, where: Prisma.MembershipWhereInput): Promise<MemberView[]> {
  const keys = await liveKeys(db);
  const members = await db.prisma.membership.findMany({
    where,
    include: { user: { select: { email: true, identities: true } }, projects: true, groups: true },
    orderBy: { user: { email: "asc" } },
  });
  return members.map(({ userId, user, role, allProjects, projects, groups }) => ({
    id: userId,
    email: user.email,
    role,
    projects: projectsOf({ allProjects, projectIds: projects.map(({ projectId }) => projectId).sort() }),
    groups: groups.map(({ groupId }) => groupId),
    uses_sso: user.identities.length > 0,
    keys: keys
      .filter(({ issuerId }) => issuerId === userId)
      .map(({ id, name, projectId }) => ({ id, name, project_id: projectId })),
  }));
}

export const listPeople = operation(
  "people:manage",
  async ({ platform, organisationId }: UserScope, _input: object): Promise<Page<MemberView>> =>
    wholePage(await readMembers(platform.db, { organisationId })),
);

/** Nobody can raise themselves: an admin can't change an admin, and an owner has nowhere to rise. */
export const changeMember = teamOperation(
  "people:manage",
  async (change, input: z.infer<typeof changeMemberInput> & { user_id: string }): Promise<MemberView> => {
    const member = await managedMember(change, input.user_id);
    if (input.role) await setRole(change, member, input.role);
    if (input.projects) await setProjects(change, member, input.projects);
    await endHandiwork(change, member.id);
    return managedMember(change, member.id);
  },
);

export const removeMember = teamOperation(
  "people:manage",
  async (change, { user_id: userId }: { user_id: string }): Promise<Record<string, never>> => {
    const { prisma } = change.tx;
    const member = await managedMember(change, userId);
    await keepAnOwner(change, member);
    await change.record("member_removed", { person: named(member), role: member.role });
    await withdrawInvitations(change, { inviterId: userId }, "inviter_removed");
    await revokeGrantsOf(change.tx, change.actor, userId);
    await prisma.membership.delete({ where: { userId } });
    await prisma.ssoIdentity.deleteMany({ where: { userId } });
    await replaceCredentials(change, userId, null);
    await endHandiwork(change, userId);
    return {};
  },
);

function named({ id, email }: MemberView): Named {
  return { id, name: email };
}

async function managedMember(change: MemberChange, userId: string): Promise<MemberView> {
  const [member] = await readMembers(change.tx, { userId, organisationId: change.organisationId });
  if (!member) refuse("not_found", "There is no such member. They may have been removed.");
  requireRank(change, member.role);
  return member;
}

async function keepAnOwner({ tx, organisationId }: MemberChange, leaving: MemberView): Promise<void> {
  const where = { organisationId, role: "owner", userId: { not: leaving.id } } as const;
  if (leaving.role === "owner" && (await tx.prisma.membership.count({ where })) === 0) {
    refuse("last_owner", `${leaving.email} is the last owner. Make someone else an owner first.`);
  }
}

async function setRole(change: MemberChange, member: MemberView, role: Role): Promise<void> {
  if (role === member.role) return;
  requireRank(change, role);
  await keepAnOwner(change, member);
  await change.tx.prisma.membership.update({ where: { userId: member.id }, data: { role } });
  await change.record("member_role_changed", { person: named(member), role, was: member.role });
  const beyondThem = ROLES.filter((other) => !canManage(role, other));
  await withdrawInvitations(change, { inviterId: member.id, role: { in: beyondThem } }, "inviter_demoted");
  change.wake(topics.access(member.id));
}

async function setProjects(change: MemberChange, member: MemberView, wanted: Projects): Promise<void> {
  const given = await namedProjects(change, wanted);
  const { allProjects, projectIds } = projectColumns(given);
  const projects = projectsOf({ allProjects, projectIds: projectIds.sort() });
  if (JSON.stringify(projects) === JSON.stringify(member.projects)) return;
  await change.tx.prisma.membership.update({
    where: { userId: member.id },
    data: {
      allProjects,
      projects: { deleteMany: {}, create: projectIds.map((projectId) => ({ projectId })) },
    },
  });
  const was = await namedProjects(change, member.projects);
  await change.record("member_projects_changed", { person: named(member), projects: given, was });
  change.wake(topics.access(member.id));
}
