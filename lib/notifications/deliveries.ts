import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Delivery, NotificationChannel } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { cutPage, id, pageQuery, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import { findChannel } from "./channels/find-channel.ts";
import { attempt } from "./outbox/attempt.ts";
import { leaseOne } from "./outbox/lease.ts";
import { DELIVERY_STATUSES } from "./topics.ts";
import { deliveryView, type DeliveryView } from "./views.ts";

export const deliveriesQuery = pageQuery.extend({
  channel_id: id.optional(),
  status: z.enum(DELIVERY_STATUSES).optional(),
});

/** Newest first. */
export const listDeliveries = operation(
  "notifications:manage",
  async (
    { platform, project }: ProjectScope,
    { channel_id, status, cursor, limit }: z.infer<typeof deliveriesQuery>,
  ): Promise<Page<DeliveryView>> => {
    const number = cursor === undefined ? undefined : { lt: BigInt(cursor) };
    const found = await platform.db.prisma.delivery.findMany({
      where: { projectId: project.id, channelId: channel_id, status, number },
      orderBy: { number: "desc" },
      take: limit + 1,
    });
    const page = cutPage(found, limit, ({ number }) => number);
    return { ...page, items: page.items.map(deliveryView) };
  },
);

/** It is tried once, even on a channel that is off. A test email goes only to whoever asks for it. */
export const sendTest = operation(
  "notifications:manage",
  async (scope: ProjectScope, { channel_id }: { channel_id: string }) => {
    const { db } = scope.platform;
    const projectId = scope.project.id;
    const channel = await findChannel(db, projectId, channel_id);
    const recipient = channel.kind === "email" ? scope.user.email : null;
    // With no due time, nothing else will take it.
    const delivery = await db.prisma.delivery.create({
      data: {
        id: newId("msg"),
        projectId,
        channelId: channel_id,
        topic: "test",
        recipient,
        status: "waiting",
      },
    });
    return sendNow(scope, channel, delivery);
  },
);

/** Under the same id, whatever became of it before. */
export const retryDelivery = operation(
  "notifications:manage",
  async (scope: ProjectScope, { delivery_id }: { delivery_id: string }) => {
    const { db } = scope.platform;
    const delivery =
      (await db.prisma.delivery.findFirst({ where: { id: delivery_id, projectId: scope.project.id } })) ??
      refuse("not_found", "This project has no such delivery.");
    return sendNow(scope, await findChannel(db, scope.project.id, delivery.channelId), delivery);
  },
);

async function sendNow(
  { platform }: ProjectScope,
  channel: NotificationChannel,
  { id }: Delivery,
): Promise<DeliveryView> {
  const leased =
    (await leaseOne(platform.db, id)) ?? refuse("delivery_under_way", "It is being sent right now.");
  await attempt(platform, channel, leased);
  const ended = await platform.db.prisma.delivery.findUnique({ where: { id } });
  return ended ? deliveryView(ended) : refuse("not_found", "The channel was deleted meanwhile.");
}
