import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import {
  changeChannel,
  createChannel,
  deleteChannel,
  listChannels,
  rotateSigningSecret,
} from "@/lib/notifications/channels/channels.ts";
import {
  changeChannelInput,
  createChannelInput,
  rotateSecretInput,
} from "@/lib/notifications/channels/inputs.ts";
import { deliveriesQuery, listDeliveries, retryDelivery, sendTest } from "@/lib/notifications/deliveries.ts";
import { channelSchema, channelWithSecretSchema, deliverySchema } from "@/lib/notifications/views.ts";
import { pageOf } from "@/lib/platform/fields.ts";

export const notificationEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/channels",
    summary: "List the project's notification channels.",
    response: pageOf(channelSchema).extend({ mail_set_up: z.boolean() }),
    run: listChannels,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/channels",
    summary: "Add a Slack or webhook channel. It gets what happens from now on.",
    input: createChannelInput,
    response: channelWithSecretSchema,
    errors: ["address_refused", "too_many_channels"],
    run: createChannel,
  }),
  endpoint({
    method: "PATCH",
    path: "/v1/projects/{project_id}/channels/{channel_id}",
    summary: "Change a channel, or turn it on or off.",
    input: changeChannelInput,
    response: channelSchema,
    errors: ["address_refused", "wrong_channel_kind"],
    run: changeChannel,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/channels/{channel_id}",
    summary: "Delete a channel and its deliveries.",
    response: channelSchema,
    errors: ["wrong_channel_kind"],
    run: deleteChannel,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/channels/{channel_id}/rotate",
    summary: "Replace a webhook's signing secret. The old one signs too until the overlap ends.",
    input: rotateSecretInput,
    response: channelWithSecretSchema,
    errors: ["wrong_channel_kind"],
    run: rotateSigningSecret,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/channels/{channel_id}/test",
    summary: "Send a test, and answer with what came of it.",
    response: deliverySchema,
    run: sendTest,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/deliveries",
    summary: "List the last two weeks' deliveries, newest first.",
    input: deliveriesQuery,
    response: pageOf(deliverySchema),
    run: listDeliveries,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/deliveries/{delivery_id}/retry",
    summary: "Send a delivery now, under the same id, and answer with what came of it.",
    response: deliverySchema,
    errors: ["delivery_under_way"],
    run: retryDelivery,
  }),
];
