import type { Queryable } from "@/lib/db/database.ts";
import type { Prisma } from "@/lib/db/generated/client.ts";
import type { Reviewer } from "@/sdk/src/core/action/standing.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { can, rolesWith } from "./permissions.ts";

const REACHING_ALL: Prisma.MembershipWhereInput[] = [
  { allProjects: true },
  { role: { in: [...rolesWith("projects:reach_all")] } },
];

/** The memberships that reach a project. */
export function reaching(projectId: string): Prisma.MembershipWhereInput {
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
  const staffed = new Set(members.flatMap(({ groups }) => groups.map(({ group }) => group.nameKey)));
  const hasGroup = (group: string): boolean => staffed.has(nameKey(group));
  const people = members.map(({ role, user, groups }) => ({
    id: user.id,
    name: user.email,
    speaksFor: (wanted: string): boolean =>
      hasGroup(wanted)
        ? groups.some(({ group }) => group.nameKey === nameKey(wanted))
        : can(role, "reviews:decide_for_missing_group"),
  }));
  return { people, groups: [...staffed], hasGroup };
}
