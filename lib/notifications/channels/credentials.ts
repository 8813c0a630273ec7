import { randomBytes } from "node:crypto";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { objectionToUrl } from "@/lib/outbound/guard.ts";
import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { seal, unseal } from "@/lib/platform/sealing.ts";

const SECRET_BYTES = 32;

const urlPlace = (channelId: string): string => `${channelId} url`;
const secretPlace = (channelId: string): string => `${channelId} signing secret`;

/** An address is a credential: whoever has a Slack one can post with it. */
export function sealUrl(platform: Platform, channelId: string, url: string): string {
  const objection = objectionToUrl(platform.config.allowedHosts, url);
  return objection ? refuse("address_refused", objection) : seal(platform, urlPlace(channelId), url);
}

export function urlOf(platform: Platform, { id, sealedUrl }: NotificationChannel): string | undefined {
  return unseal(platform, urlPlace(id), sealedUrl ?? "");
}

export function newSigningSecret(platform: Platform, channelId: string): { secret: string; sealed: string } {
  const secret = `whsec_${randomBytes(SECRET_BYTES).toString("base64")}`;
  return { secret, sealed: seal(platform, secretPlace(channelId), secret) };
}

/** The current one, and the one before it until their overlap ends. */
export function signingSecretsOf(platform: Platform, channel: NotificationChannel): string[] {
  const overlaps = (channel.oldSecretEndsAt?.getTime() ?? 0) > Date.now();
  return [channel.sealedSecret, overlaps ? channel.sealedOldSecret : null].flatMap(
    (sealed) => unseal(platform, secretPlace(channel.id), sealed ?? "") ?? [],
  );
}
