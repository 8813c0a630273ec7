import type { EventType } from "@/sdk/src/core/action/event.ts";

export const CHANNEL_KINDS = ["email", "slack", "webhook"] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export const ACTION_EVENTS = [
  "review.requested",
  "review.escalated",
  "action.decided",
  "action.finished",
] as const;

/** A checkpoint is about no action, so a webhook gets them only if it asks. */
export const WEBHOOK_EVENTS = [...ACTION_EVENTS, "ledger.checkpoint"] as const;
export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

/** What email and Slack tell of: the moments at which an action comes to need a person. */
export const PEOPLE_EVENTS = ["review.requested", "review.escalated", "action.in_doubt"] as const;
export type PeopleEvent = (typeof PEOPLE_EVENTS)[number];

export const TOPICS = [...WEBHOOK_EVENTS, "action.in_doubt", "digest", "test"] as const;
export type Topic = (typeof TOPICS)[number];

/** The ledger's events that notify, under their public names. */
export const TOPIC_OF: Partial<Record<EventType, WebhookEvent | PeopleEvent>> = {
  review_requested: "review.requested",
  edited: "review.requested",
  escalated: "review.escalated",
  in_doubt: "action.in_doubt",
  approved: "action.decided",
  rejected: "action.decided",
  expired: "action.decided",
  cancelled: "action.decided",
  completed: "action.finished",
  failed: "action.finished",
  settled: "action.finished",
  released: "action.finished",
  blocked: "action.finished",
};

export const DELIVERY_STATUSES = ["waiting", "sending", "delivered", "failed", "skipped"] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];
