import { z } from "zod";
import type { Delivery, NotificationChannel } from "@/lib/db/generated/client.ts";
import { instant } from "@/lib/platform/fields.ts";
import {
  CHANNEL_KINDS,
  DELIVERY_STATUSES,
  TOPICS,
  type ChannelKind,
  type DeliveryStatus,
  type Topic,
} from "./topics.ts";

export const deliverySchema = z
  .object({
    id: z.string().describe("Also the `webhook-id`, which every attempt keeps."),
    channel_id: z.string(),
    type: z.enum(TOPICS),
    action_id: z.string().nullable(),
    recipient: z.string().nullable().describe("Whom an email is for."),
    size: z.int().describe("How many notifications were merged into it."),
    status: z.enum(DELIVERY_STATUSES),
    attempts: z.int(),
    response_status: z.int().nullable().describe("The HTTP or SMTP status of the last attempt."),
    detail: z.string().nullable().describe("Why the last attempt failed, or why it was skipped."),
    next_attempt_at: instant.nullable(),
    created_at: instant,
  })
  .meta({ id: "Delivery" });
export type DeliveryView = z.infer<typeof deliverySchema>;

export const channelSchema = z
  .object({
    id: z.string(),
    kind: z.enum(CHANNEL_KINDS),
    name: z.string(),
    enabled: z.boolean(),
    off_because: z.string().nullable().describe("Set when the console turned it off by itself."),
    events: z.array(z.string()),
    all_actions: z.boolean(),
    created_at: instant,
  })
  .meta({ id: "Channel" });
export type ChannelView = z.infer<typeof channelSchema>;

export const channelWithSecretSchema = channelSchema.extend({
  signing_secret: z.string().optional().describe("A webhook's. Shown only this once."),
});
export type ChannelWithSecret = z.infer<typeof channelWithSecretSchema>;

export function channelView(channel: NotificationChannel): ChannelView {
  return {
    id: channel.id,
    kind: channel.kind as ChannelKind,
    name: channel.name,
    enabled: channel.enabled,
    off_because: channel.offBecause,
    events: channel.events,
    all_actions: channel.allActions,
    created_at: channel.createdAt.toISOString(),
  };
}

export function deliveryView(delivery: Delivery): DeliveryView {
  return {
    id: delivery.id,
    channel_id: delivery.channelId,
    type: delivery.topic as Topic,
    action_id: delivery.actionId,
    recipient: delivery.recipient,
    size: delivery.size,
    status: delivery.status as DeliveryStatus,
    attempts: delivery.attempts,
    response_status: delivery.responseStatus,
    detail: delivery.detail,
    next_attempt_at: (delivery.status === "waiting" && delivery.dueAt?.toISOString()) || null,
    created_at: delivery.createdAt.toISOString(),
  };
}
