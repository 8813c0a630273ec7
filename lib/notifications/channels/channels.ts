import type { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { NotificationChannel } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange, type Change } from "@/lib/ledger/record-change.ts";
import { canSendMail } from "@/lib/mail/send-mail.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { forgetDeliveries } from "../outbox/prune.ts";
import { PEOPLE_EVENTS } from "../topics.ts";
import { channelView, type ChannelView, type ChannelWithSecret } from "../views.ts";
import { newSigningSecret, sealUrl } from "./credentials.ts";
import { provideEmailChannels } from "./email-channel.ts";
import { findChannel } from "./find-channel.ts";
import type { changeChannelInput, createChannelInput, rotateSecretInput } from "./inputs.ts";
import { turnOff, turnOn } from "./switch.ts";

/** Each reads the ledger for itself. */
const MOST_CHANNELS = 20;

interface Named {
  channel_id: string;
}

export const listChannels = operation(
  "notifications:manage",
  async (
    { platform, project }: ProjectScope,
    _input: object,
  ): Promise<Page<ChannelView> & { mail_set_up: boolean }> => {
    await provideEmailChannels(platform);
    const channels = await platform.db.prisma.notificationChannel.findMany({
      where: { projectId: project.id },
      orderBy: [{ kind: "asc" }, { createdAt: "asc" }],
    });
    return { ...wholePage(channels.map(channelView)), mail_set_up: canSendMail(platform) };
  },
);

export const createChannel = operation(
  "notifications:manage",
  (scope: ProjectScope, input: z.infer<typeof createChannelInput>): Promise<ChannelWithSecret> =>
    changeUnderLock(scope.platform, scope.project.id, [topics.channels], async (tx, { size: position }) => {
      const projectId = scope.project.id;
      const where = { projectId, kind: { not: "email" } };
      if ((await tx.prisma.notificationChannel.count({ where })) >= MOST_CHANNELS) {
        refuse(
          "too_many_channels",
          `A project can have ${MOST_CHANNELS} Slack and webhook channels. Delete one first.`,
        );
      }
      const id = newId("chn");
      const { kind, name } = input;
      const signing = kind === "webhook" ? newSigningSecret(scope.platform, id) : undefined;
      const { events, all_actions } =
        kind === "webhook" ? input : { events: [...PEOPLE_EVENTS], all_actions: false };
      const sealed = { sealedUrl: sealUrl(scope.platform, id, input.url), sealedSecret: signing?.sealed };
      const channel = await tx.prisma.notificationChannel.create({
        data: {
          id,
          projectId,
          kind,
          name,
          enabled: true,
          events,
          allActions: all_actions,
          position,
          ...sealed,
        },
      });
      await record(tx, scope, "channel_created", channel, { kind, events, all_actions });
      return { ...channelView(channel), signing_secret: signing?.secret };
    }),
);

export const changeChannel = operation(
  "notifications:manage",
  (scope: ProjectScope, { channel_id: id, url, ...changes }: z.infer<typeof changeChannelInput> & Named) =>
    withChannel(scope, id, async (tx, channel) => {
      const { name, enabled = channel.enabled, events, all_actions: allActions } = changes;
      if (events || allActions !== undefined) requireWebhook(channel, "a choice of events");
      if (url !== undefined && channel.kind === "email") {
        refuse("wrong_channel_kind", "Email has no address of its own: it goes to whoever can answer.");
      }
      const sealedUrl = url === undefined ? undefined : sealUrl(scope.platform, id, url);
      if (enabled !== channel.enabled) await (enabled ? turnOn : turnOff)(tx, channel);
      const changed = await tx.prisma.notificationChannel.update({
        where: { id },
        data: { name, events, allActions, sealedUrl },
      });
      const data = { ...changes, ...(sealedUrl && { url_replaced: true }) };
      if (Object.keys(data).length > 0) await record(tx, scope, "channel_changed", changed, data);
      return channelView(changed);
    }),
);

export const rotateSigningSecret = operation(
  "notifications:manage",
  (scope: ProjectScope, { channel_id: id, overlap_seconds }: z.infer<typeof rotateSecretInput> & Named) =>
    withChannel(scope, id, async (tx, channel): Promise<ChannelWithSecret> => {
      requireWebhook(channel, "a signing secret");
      const { secret, sealed } = newSigningSecret(scope.platform, id);
      const oldSecretEndsAt = new Date(Date.now() + overlap_seconds * 1000);
      await tx.prisma.notificationChannel.update({
        where: { id },
        data: { sealedSecret: sealed, sealedOldSecret: channel.sealedSecret, oldSecretEndsAt },
      });
      await record(tx, scope, "channel_secret_rotated", channel, {
        old_secret_ends_at: oldSecretEndsAt.toISOString(),
      });
      return { ...channelView(channel), signing_secret: secret };
    }),
);

export const deleteChannel = operation(
  "notifications:manage",
  (scope: ProjectScope, { channel_id: id }: Named) =>
    withChannel(scope, id, async (tx, channel) => {
      if (channel.kind === "email")
        refuse("wrong_channel_kind", "The email channel can't be deleted. Turn it off instead.");
      await tx.prisma.notificationChannel.delete({ where: { id } });
      await forgetDeliveries(tx, id);
      await record(tx, scope, "channel_deleted", channel);
      return channelView(channel);
    }),
);

function requireWebhook({ kind }: NotificationChannel, what: string): void {
  if (kind !== "webhook")
    refuse("wrong_channel_kind", `Only a webhook has ${what}, and this channel is ${kind}.`);
}

function record(
  tx: Queryable,
  scope: ProjectScope,
  type: Change["type"],
  { id, name }: NotificationChannel,
  more: JsonObject = {},
): Promise<void> {
  return recordChange(tx, scope.project.id, {
    type,
    actor: personOf(scope),
    data: { channel_id: id, name, ...more },
  });
}

function withChannel<Result>(
  { platform, project }: ProjectScope,
  id: string,
  change: (tx: Queryable, channel: NotificationChannel) => Promise<Result>,
): Promise<Result> {
  return changeUnderLock(platform, project.id, [topics.channels], async (tx) =>
    change(tx, await findChannel(tx, project.id, id)),
  );
}
