import { MAX_PART_BYTES } from "../../core/protocol/limits.ts";
import { messageOf } from "../../core/refusal.ts";
import { Endpoint } from "../endpoint.ts";
import { readAnswer } from "./answer.ts";
import type { LocalReviewer } from "./reviewer.ts";

export interface WebhookReviewOptions {
  /** Takes each request as a JSON POST, and replies once it has the answer. */
  url: string | URL;
  /** Sent as a bearer token. */
  token?: string;
  /** How long it has to reply. Defaults to 300,000 (five minutes). */
  timeoutMs?: number;
}

export function webhookReviewer({ url, token, timeoutMs = 300_000 }: WebhookReviewOptions): LocalReviewer {
  const endpoint = new Endpoint({ url, token, timeoutMs, maxResponseBytes: MAX_PART_BYTES });
  const subject = `the webhook at ${endpoint.origin}`;
  return {
    async review(request, { signal }) {
      const { ok, status, body } = await endpoint.post(request, signal).catch((error: unknown) => {
        throw new Error(`${subject} gave no whole reply (${messageOf(error)}).`);
      });
      if (!ok) throw new Error(`${subject} answered ${status}.`);
      return readAnswer(body, request);
    },
  };
}
