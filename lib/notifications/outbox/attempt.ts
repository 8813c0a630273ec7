import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { turnOffAsGone } from "../channels/switch.ts";
import { sendEmail } from "../senders/email.ts";
import type { Result, Sender } from "../senders/sender.ts";
import { sendToSlack } from "../senders/slack.ts";
import { sendWebhook } from "../senders/webhook.ts";
import type { ChannelKind } from "../topics.ts";
import { waitAfter } from "./backoff.ts";
import { endLease, type Ending, type Leased } from "./lease.ts";

const SENDERS: Record<ChannelKind, Sender> = { email: sendEmail, slack: sendToSlack, webhook: sendWebhook };

/** Sends a leased delivery once, and records what came of it. */
export async function attempt(
  platform: Platform,
  channel: NotificationChannel,
  delivery: Leased,
): Promise<void> {
  const result = await SENDERS[channel.kind as ChannelKind](platform, channel, delivery).catch(
    (error: unknown): Result => {
      logFault(`Sending ${delivery.id} failed`, error);
      return { outcome: "try_again", detail: "A fault in the console. Its log has the cause." };
    },
  );
  await endLease(platform.db, delivery, endingOf(channel, delivery, result));
  if (result.outcome === "gone") await turnOffAsGone(platform, channel);
}

function endingOf({ enabled }: NotificationChannel, { topic, attempts }: Leased, result: Result): Ending {
  const { outcome, retryAfter, ...report } = result;
  if (outcome === "delivered" || outcome === "skipped") return { status: outcome, ...report };
  const retries = outcome === "try_again" && enabled && topic !== "test";
  const retryInSeconds = retries ? waitAfter(attempts, retryAfter) : undefined;
  return { status: retryInSeconds === undefined ? "failed" : "waiting", retryInSeconds, ...report };
}
