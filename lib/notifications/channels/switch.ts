import type { Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";

const THE_CONSOLE = { id: "pawly", name: "Pawly" };
const GONE = "Its receiver answered 410 Gone.";

/** It starts at the present: what happened while it was off is not sent. */
export async function turnOn(tx: Queryable, { id, projectId }: NotificationChannel): Promise<void> {
  const { size: position } = await lockLedger(tx, projectId);
  await tx.prisma.notificationChannel.update({
    where: { id },
    data: { enabled: true, offBecause: null, position },
  });
}

export async function turnOff(
  { prisma }: Queryable,
  { id }: NotificationChannel,
  offBecause?: string,
): Promise<void> {
  await prisma.notificationChannel.update({ where: { id }, data: { enabled: false, offBecause } });
  await prisma.delivery.updateMany({
    where: { channelId: id, dueAt: { not: null } },
    data: { status: "skipped", dueAt: null, detail: "The channel was turned off." },
  });
}

/** For a reason that its page then shows. */
export async function turnOffBecause(
  tx: Queryable,
  actor: Person,
  channel: NotificationChannel,
  because: string,
): Promise<void> {
  const data = { channel_id: channel.id, name: channel.name, enabled: false, because };
  await recordChange(tx, channel.projectId, { type: "channel_changed", actor, data });
  await turnOff(tx, channel, because);
}

/** A 410 asks for no more, under Standard Webhooks and from Slack alike. */
export function turnOffAsGone(
  { db }: Platform,
  { id, projectId, sealedUrl }: NotificationChannel,
): Promise<void> {
  return db.transaction(async (tx) => {
    await lockLedger(tx, projectId);
    // An address that has been replaced meanwhile doesn't speak for the channel.
    const channel = await tx.prisma.notificationChannel.findFirst({
      where: { id, sealedUrl, enabled: true },
    });
    if (channel) await turnOffBecause(tx, THE_CONSOLE, channel, GONE);
  });
}
