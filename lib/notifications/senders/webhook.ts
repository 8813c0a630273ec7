import { Webhook } from "standardwebhooks";
import { signingSecretsOf } from "../channels/credentials.ts";
import { webhookPayload } from "../messages/webhook-payload.ts";
import { postJson, unreadable } from "./post-json.ts";
import { skipped, type Sender } from "./sender.ts";

export const sendWebhook: Sender = async (platform, channel, delivery) => {
  const payload = await webhookPayload(platform, channel.projectId, delivery);
  if (!payload) return skipped("Its action has been erased.");
  const secrets = signingSecretsOf(platform, channel);
  if (secrets.length === 0) return unreadable("signing secret", "Rotate it, and enter the address again.");

  const body = JSON.stringify(payload);
  const now = new Date();
  const { result } = await postJson(platform, channel, body, {
    "webhook-id": delivery.id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": secrets.map((secret) => new Webhook(secret).sign(delivery.id, now, body)).join(" "),
  });
  return result;
};
