import { z } from "zod";
import { operation, personOf, type UserScope } from "@/lib/access/scope.ts";
import { teamOperation, type MemberChange } from "@/lib/access/team-change.ts";
import type { Prisma } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { displayName, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { ids, requireAll, requireRank, type Named } from "./grants.ts";

const groupName = displayName
  .refine((name) => nameKey(name) !== "", "must have a letter or a digit")
  .describe("What Pawprints call it. Letter case and separators don't count.");

export const groupSchema = z
  .object({ id: z.string(), name: z.string(), members: ids })
  .meta({ id: "ReviewerGroup" });
export type GroupView = z.infer<typeof groupSchema>;

export const createGroupInput = z.strictObject({ name: groupName, members: ids.default([]) });
/** Additions and removals rather than a whole list, so that two admins don't undo each other. */
export const changeGroupInput = z.strictObject({
  name: groupName.optional(),
  add: ids.default([]),
  remove: ids.default([]),
});

const include = { members: true } as const;

function viewOf({
  id,
  name,
  members,
}: Prisma.ReviewerGroupGetPayload<{ include: typeof include }>): GroupView {
  return { id, name, members: members.map(({ userId }) => userId) };
}

export const listGroups = operation(
  "people:manage",
  async ({ platform, organisationId }: UserScope, _input: object): Promise<Page<GroupView>> => {
    const groups = await platform.db.prisma.reviewerGroup.findMany({
      where: { organisationId },
      include,
      orderBy: { nameKey: "asc" },
    });
    return wholePage(groups.map(viewOf));
  },
);

export const createGroup = teamOperation(
  "people:manage",
  async (change, { name, members }: z.infer<typeof createGroupInput>): Promise<GroupView> => {
    const id = newId("grp");
    await change.tx.prisma.reviewerGroup.create({
      data: { id, organisationId: change.organisationId, ...(await freeName(change, id, name)) },
    });
    await change.record("group_created", { group_id: id, name });
    await changeMembers(change, { id, name, members: [] }, members, []);
    return findGroup(change, id);
  },
);

export const changeGroup = teamOperation(
  "people:manage",
  async (change, input: z.infer<typeof changeGroupInput> & { group_id: string }): Promise<GroupView> => {
    const group = await findGroup(change, input.group_id);
    const { group_id: id, name = group.name } = input;
    if (name !== group.name) {
      await change.tx.prisma.reviewerGroup.update({ where: { id }, data: await freeName(change, id, name) });
      await change.record("group_renamed", { group_id: id, name, was: group.name });
    }
    await changeMembers(change, { ...group, name }, input.add, input.remove);
    return findGroup(change, id);
  },
);

export const deleteGroup = teamOperation(
  "people:manage",
  async (change, { group_id }: { group_id: string }): Promise<Record<string, never>> => {
    const { name } = await findGroup(change, group_id);
    await change.tx.prisma.reviewerGroup.delete({ where: { id: group_id } });
    await change.record("group_deleted", { group_id, name });
    return {};
  },
);

async function findGroup({ tx, organisationId }: MemberChange, id: string): Promise<GroupView> {
  const group = await tx.prisma.reviewerGroup.findFirst({ where: { id, organisationId }, include });
  return group ? viewOf(group) : refuse("not_found", "There is no such group. It may have been deleted.");
}

async function freeName(
  { tx, organisationId }: MemberChange,
  id: string,
  name: string,
): Promise<{ name: string; nameKey: string }> {
  const key = nameKey(name);
  const other = await tx.prisma.reviewerGroup.findFirst({
    where: { organisationId, nameKey: key, id: { not: id } },
  });
  if (other)
    refuse("group_exists", `A group named "${other.name}" exists. Letter case and separators don't count.`);
  return { name, nameKey: key };
}

async function changeMembers(
  change: MemberChange,
  group: GroupView,
  add: string[],
  remove: string[],
): Promise<void> {
  const both = add.find((id) => remove.includes(id));
  if (both) refuse("invalid_request", `${both} is in both add and remove.`);
  const added = await managedPeople(
    change,
    add.filter((id) => !group.members.includes(id)),
  );
  const removed = await managedPeople(
    change,
    remove.filter((id) => group.members.includes(id)),
  );
  if (added.length + removed.length === 0) return;
  const { groupMember } = change.tx.prisma;
  await groupMember.createMany({ data: added.map(({ id }) => ({ groupId: group.id, userId: id })) });
  await groupMember.deleteMany({ where: { groupId: group.id, userId: { in: remove } } });
  await change.record("group_members_changed", { group_id: group.id, name: group.name, added, removed });
}

async function managedPeople(change: MemberChange, userIds: string[]): Promise<Named[]> {
  const members = await change.tx.prisma.membership.findMany({
    where: { organisationId: change.organisationId, userId: { in: userIds } },
    include: { user: true },
  });
  for (const { role } of members) requireRank(change, role);
  return requireAll(userIds, members.map(personOf), "members");
}
