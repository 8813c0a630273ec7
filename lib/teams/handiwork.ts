// A key, or a channel to an address of their own, would be a way into a project for someone who has lost it.
import { can } from "@/lib/access/permissions.ts";
import { reachedBy } from "@/lib/access/reviewers.ts";
import type { TeamChange } from "@/lib/access/team-change.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { ProjectKey } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { endKey } from "@/lib/keys/end-key.ts";
import { readChanges } from "@/lib/ledger/read-changes.ts";
import { turnOffBecause } from "@/lib/notifications/channels/switch.ts";

const CHOOSER_LEFT = "Whoever chose its address may no longer manage this project's channels.";

/** The keys that still work, each with the id of the person who was shown it. */
export async function liveKeys(db: Queryable): Promise<(ProjectKey & { issuerId?: string })[]> {
  const created = await readChanges(db, ["key_created"]);
  const issuers = new Map(created.map(({ actor, data }) => [data.key_id, actor.id]));
  const keys = await db.prisma.projectKey.findMany({
    where: { revokedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { createdAt: "asc" },
  });
  return keys.map((key) => ({ ...key, issuerId: issuers.get(key.id) }));
}

async function channelsAddressedBy(db: Queryable, userId: string): Promise<string[]> {
  const choosers = new Map<string, string>();
  for (const { type, actor, data } of await readChanges(db, ["channel_created", "channel_changed"]))
    if (type === "channel_created" || data.url_replaced) choosers.set(data.channel_id as string, actor.id);
  return [...choosers].flatMap(([id, chooser]) => (chooser === userId ? id : []));
}

/** Ends the keys and channels that this person made, and could not make as they now are. */
export async function endHandiwork({ tx, actor, wake }: TeamChange, userId: string): Promise<void> {
  const { role = "viewer" } = (await tx.prisma.membership.findUnique({ where: { userId } })) ?? {};
  const reached = (await tx.prisma.project.findMany({ where: reachedBy(userId) })).map(({ id }) => id);

  for (const key of await liveKeys(tx)) {
    if (key.issuerId !== userId || (can(role, "keys:manage") && reached.includes(key.projectId))) continue;
    await endKey(tx, actor, key);
    wake(topics.keys);
  }

  const channels = await tx.prisma.notificationChannel.findMany({
    where: {
      id: { in: await channelsAddressedBy(tx, userId) },
      projectId: { notIn: can(role, "notifications:manage") ? reached : [] },
      enabled: true,
    },
  });
  for (const channel of channels) await turnOffBecause(tx, actor, channel, CHOOSER_LEFT);
}
