import { composeMessage } from "../messages/compose.ts";
import { slackPayload } from "../messages/slack-payload.ts";
import { postJson } from "./post-json.ts";
import { ANSWERED_ALREADY, type Sender } from "./sender.ts";

/** Slack's answers for a bad message, a revoked address and a missing channel. */
const LASTING = [400, 403, 404];
/** Such as `no_service` or `channel_is_archived`. */
const ERROR_CODE = /^[a-z]+(_[a-z]+){1,6}$/;

export const sendToSlack: Sender = async (platform, channel, delivery) => {
  const message = await composeMessage(platform, channel.projectId, delivery);
  if (!message) return ANSWERED_ALREADY;
  const { result, reply } = await postJson(platform, channel, JSON.stringify(slackPayload(message)));
  if (!reply || result.outcome === "delivered") return result;
  const code = reply.body.toString().trim();
  return {
    ...result,
    ...(LASTING.includes(reply.status) && { outcome: "refused" }),
    ...(ERROR_CODE.test(code) && { detail: `Slack answered ${reply.status} ${code}.` }),
  };
};
