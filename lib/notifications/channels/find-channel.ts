import type { Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";

export async function findChannel(
  { prisma }: Queryable,
  projectId: string,
  id: string,
): Promise<NotificationChannel> {
  const channel = await prisma.notificationChannel.findFirst({ where: { id, projectId } });
  return channel ?? refuse("not_found", "This project has no such channel.");
}
