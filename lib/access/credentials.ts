import type { Queryable } from "@/lib/db/database.ts";
import type { Membership, Prisma, User } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import type { TeamChange } from "./team-change.ts";

export type Member = Membership & { user: User };

export function findMember({ prisma }: Queryable, user: Prisma.UserWhereInput): Promise<Member | null> {
  return prisma.membership.findFirst({ where: { user }, include: { user: true } });
}

/** Ends the old password, every session and user token, and the reset links made up to `changedAt`. */
export async function replaceCredentials(
  { tx: { prisma }, wake }: TeamChange,
  userId: string,
  passwordHash: string | null,
  changedAt = new Date(),
): Promise<void> {
  await prisma.session.deleteMany({ where: { userId } });
  await prisma.userToken.deleteMany({ where: { userId } });
  await prisma.user.update({
    where: { id: userId },
    data: { passwordHash, unproven: false, credentialsChangedAt: changedAt },
  });
  wake(topics.access(userId));
}
