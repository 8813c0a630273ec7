import { STATUS_CODES } from "node:http";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { OutboundError, sendRequest, type OutboundReply } from "@/lib/outbound/send-request.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { urlOf } from "../channels/credentials.ts";
import type { Result } from "./sender.ts";

/** Well inside a lease. Standard Webhooks recommends 15 to 30 seconds. */
const TIMEOUT_MS = 20_000;
const MAX_REPLY_BYTES = 1_024;

export function unreadable(what: string, remedy: string): Result {
  return {
    outcome: "try_again",
    detail: `The ${what} can't be decrypted, since the console's secret changed. ${remedy}`,
  };
}

/** Posts to the channel's address. `reply` is there if one came. */
export async function postJson(
  platform: Platform,
  channel: NotificationChannel,
  body: string,
  headers: Record<string, string> = {},
): Promise<{ result: Result; reply?: OutboundReply }> {
  const url = urlOf(platform, channel);
  if (url === undefined) return { result: unreadable("address", "Enter it again.") };
  try {
    const reply = await sendRequest(platform, {
      url,
      method: "POST",
      headers: { "content-type": "application/json; charset=utf-8", ...headers },
      body,
      timeoutMs: TIMEOUT_MS,
      maxReplyBytes: MAX_REPLY_BYTES,
      signal: platform.stopping,
    });
    return { result: resultOf(reply), reply };
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    return { result: { outcome: "try_again", detail: error.message } };
  }
}

/** Nothing of the reply's own text is kept: error pages often quote the address. */
function resultOf({ status, headers }: OutboundReply): Result {
  if (status >= 200 && status < 300) return { outcome: "delivered", responseStatus: status };
  const answered = `The receiver answered ${status} ${STATUS_CODES[status] ?? "(not a known status)"}.`;
  return {
    outcome: status === 410 ? "gone" : "try_again",
    responseStatus: status,
    detail: status >= 300 && status < 400 ? `${answered} Redirects are not followed.` : answered,
    retryAfter: headers["retry-after"],
  };
}
