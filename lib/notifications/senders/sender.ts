import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Leased } from "../outbox/lease.ts";

export interface Result {
  /** `refused` won't succeed later either, and `gone` asks for the channel to be turned off. */
  outcome: "delivered" | "skipped" | "try_again" | "refused" | "gone";
  responseStatus?: number;
  /** For the log, so it holds nothing of an address or a secret. */
  detail?: string;
  retryAfter?: string;
}

export type Sender = (platform: Platform, channel: NotificationChannel, delivery: Leased) => Promise<Result>;

export function skipped(detail: string): Result {
  return { outcome: "skipped", detail };
}

export const ANSWERED_ALREADY = skipped("Nothing in it needed a person any more.");
