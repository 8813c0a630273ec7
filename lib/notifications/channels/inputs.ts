import { z } from "zod";
import { displayName, overlapSeconds } from "@/lib/platform/fields.ts";
import { ACTION_EVENTS, WEBHOOK_EVENTS } from "../topics.ts";

const url = z.string().trim().max(2_000).describe("Stored encrypted, and never shown again.");
const events = z
  .array(z.enum(WEBHOOK_EVENTS))
  .min(1, "must name at least one event")
  .max(WEBHOOK_EVENTS.length);
const allActions = z.boolean().describe("Whether `action.finished` also covers calls that no person saw.");

// Strict, because a mistyped field would otherwise leave a channel silently doing something else.
export const createChannelInput = z.discriminatedUnion(
  "kind",
  [
    z.strictObject({ kind: z.literal("slack"), name: displayName, url }),
    z.strictObject({
      kind: z.literal("webhook"),
      name: displayName,
      url,
      events: events.default([...ACTION_EVENTS]),
      all_actions: allActions.default(false),
    }),
  ],
  "must be slack or webhook (a project has its email channel wherever mail is set up)",
);

export const changeChannelInput = z
  .strictObject({ name: displayName, enabled: z.boolean(), url, events, all_actions: allActions })
  .partial();

export const rotateSecretInput = z.strictObject({
  overlap_seconds: overlapSeconds.describe("How long the old secret signs too."),
});
