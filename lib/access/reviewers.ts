import type { Queryable } from "@/lib/db/database.ts";
import type { Prisma } from "@/lib/db/generated/client.ts";
import type { Action, Person } from "@/sdk/src/core/action/action.ts";
import { isRequester, type Reviewer } from "@/sdk/src/core/action/standing.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { can, rolesWith, type Role } from "./permissions.ts";

const REACHING_ALL: Prisma.MembershipWhereInput[] = [
  { allProjects: true },
  { role: { in: [...rolesWith("projects:reach_all")] } },
];

/** The memberships that reach a project. */
function reaching(projectId: string): Prisma.MembershipWhereInput {
  return {
    organisation: { projects: { some: { id: projectId } } },
    OR: [...REACHING_ALL, { projects: { some: { projectId } } }],
  };
}

/** The same rule from the other side: the projects that a person reaches. */
export function reachedBy(userId: string): Prisma.ProjectWhereInput {
  return {
    OR: [
      { organisation: { memberships: { some: { userId, OR: REACHING_ALL } } } },
      { members: { some: { userId } } },
    ],
  };
}

export interface ProjectReviewers {
  /** Everyone who may decide in the project. A reviewer's `name` is their email. */
  people: Reviewer[];
  /** The groups that any of them is in, as name keys. */
  groups: string[];
  /** Whether any of them is in this group. If none is, its requests go to the admins. */
  hasGroup(group: string): boolean;
  /** The same for one request, where a group that holds only the person who asked is as good as empty. */
  forRequest(action: Action): ProjectReviewers;
}

export async function reviewersOf({ prisma }: Queryable, projectId: string): Promise<ProjectReviewers> {
  const members = await prisma.membership.findMany({
    where: { ...reaching(projectId), role: { in: [...rolesWith("reviews:decide")] } },
    select: {
      role: true,
      user: { select: { id: true, email: true } },
      groups: { select: { group: { select: { nameKey: true } } } },
    },
  });
  return standingOf(
    members.map(({ role, user, groups }) => ({
      id: user.id,
      name: user.email,
      role,
      groups: groups.map(({ group }) => group.nameKey),
    })),
  );
}

interface Member extends Person {
  role: Role;
  groups: string[];
}

function standingOf(members: Member[], counted: Member[] = members): ProjectReviewers {
  const staffed = new Set(counted.flatMap(({ groups }) => groups));
  const hasGroup = (group: string): boolean => staffed.has(nameKey(group));
  return {
    people: members.map(({ id, name, role, groups }) => ({
      id,
      name,
      speaksFor: (group) =>
        hasGroup(group) ? groups.includes(nameKey(group)) : can(role, "reviews:decide_for_missing_group"),
    })),
    groups: [...staffed],
    hasGroup,
    forRequest: ({ record }) =>
      standingOf(
        members,
        members.filter((member) => !isRequester(record, member)),
      ),
  };
}

/** A person may have been removed because their account was taken over, so their part of a quorum lapses. */
export function withStandingApprovals(action: Action, { people }: ProjectReviewers): Action {
  const approvals = action.record.approvals?.filter(({ by }) => people.some(({ id }) => id === by.id));
  return action.status === "pending" ? { ...action, record: { ...action.record, approvals } } : action;
}
