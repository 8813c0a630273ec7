import { z } from "zod";
import {
  answerSchema,
  decisionSchema,
  eventSchema,
  grantTermsSchema,
  outcomeSchema,
  problemSchema,
  requestSchema,
  undoSchema,
  versionsSchema,
} from "@/lib/ledger/schemas.ts";
import { agentId, fields, id, instant, note, pawprintFile, shownFields } from "@/lib/platform/fields.ts";
import { ACTION_STATUSES, EVENT_SOURCES } from "@/sdk/src/core/action/action.ts";
import type { ActionView } from "@/sdk/src/core/action/view.ts";
import type {
  BatchResponse,
  Command,
  WatchRequest,
  WatchResponse,
  WorkRequest,
  WorkResponse,
} from "@/sdk/src/core/protocol/commands.ts";
import * as limits from "@/sdk/src/core/protocol/limits.ts";

const token = z.string().regex(/^[\w-]{16,100}$/, "must be 16 to 100 random letters, digits, _ or -");
const lease = {
  token,
  lease_ms: z.int().min(limits.MIN_LEASE_MS).max(limits.MAX_LEASE_MS).default(limits.DEFAULT_LEASE_MS),
};

export const commandSchema: z.ZodType<Command> = z
  .discriminatedUnion("op", [
    z.object({
      op: z.literal("propose"),
      action_id: id,
      request: requestSchema,
      idempotency_key: z.string().min(1).max(limits.MAX_NAME_LENGTH).optional(),
      turn_id: z.string().min(1).max(limits.MAX_NAME_LENGTH).optional(),
      call_digest: z.string().max(limits.MAX_NAME_LENGTH).optional(),
      obstacle: problemSchema.optional(),
      no_review: z.boolean().optional(),
      wait_ms: z.number().min(0).optional(),
      ...lease,
    }),
    z.object({
      op: z.literal("claim"),
      action_id: id,
      revision: z.int().min(1),
      facts: fields("facts").optional(),
      worker: z.boolean().optional(),
      ...lease,
    }),
    z.object({ op: z.literal("renew"), action_id: id, token }),
    z.object({ op: z.literal("finish"), action_id: id, token, outcome: outcomeSchema }),
    z.object({
      op: z.literal("abandon"),
      action_id: id,
      token,
      because: problemSchema,
      keep_review: z.boolean().optional(),
    }),
    z.object({ op: z.literal("undo"), action_id: id, token, undo: undoSchema }),
    z.object({ op: z.literal("cancel"), action_id: id, note: note.optional() }),
    z.object({
      op: z.literal("hear"),
      action_id: id,
      status: z.enum(ACTION_STATUSES),
      by: z.enum(["caller", "worker", "busy_worker"]),
    }),
    z.object({
      op: z.literal("read"),
      action_id: id,
      wait_ms: z.number().min(0).optional(),
      final: z.boolean().optional(),
    }),
    z.object({ op: z.literal("report"), event: eventSchema }),
  ])
  .meta({ id: "Command" });

export const batchRequestSchema = z.object({
  agent: agentId,
  file: pawprintFile.optional(),
  policy_stamp: z.int().optional(),
  mask: z
    .object({ args: fields("args").optional(), context: fields("context").optional() })
    .optional()
    .describe("A call's unmasked values, so that its secrets are found in its outcome even after a restart."),
  // Checked one by one later, so that a bad command doesn't sink its batch.
  commands: z.array(z.unknown().meta({ $ref: "#/components/schemas/Command" })).max(limits.MAX_COMMANDS),
});

const viewSchema: z.ZodType<ActionView> = z
  .object({
    id: z.string(),
    source: z.enum(EVENT_SOURCES),
    capability: z.string(),
    status: z.enum(ACTION_STATUSES),
    version: z.int(),
    revision: z.int(),
    decision: decisionSchema,
    policy: versionsSchema.optional(),
    edits: shownFields.optional(),
    answer: answerSchema.optional(),
    expires_at: instant.optional(),
    outcome: outcomeSchema.optional(),
    undo: undoSchema.optional(),
    grant: grantTermsSchema.optional(),
    untold: z.boolean().optional(),
    request: requestSchema.optional(),
  })
  .meta({ id: "ActionView" });

const policySchema = z.object({
  stamp: z.int(),
  paused: z.boolean(),
  version: z.int(),
  source: z.string().optional(),
});

export const batchResponseSchema: z.ZodType<BatchResponse> = z.object({
  replies: z.array(
    z.object({
      action: viewSchema.optional(),
      granted: z.boolean().optional(),
      error: problemSchema.optional(),
    }),
  ),
  policy: policySchema.optional(),
  public_url: z.string().optional(),
});

const holdMs = z.int().min(0).max(limits.MAX_HOLD_MS).default(limits.MAX_HOLD_MS);

export const watchRequestSchema = z.object({
  agent: agentId,
  policy_stamp: z.int().optional(),
  actions: z
    .record(
      id,
      z
        .int()
        .min(0)
        .max(2 ** 31 - 1),
    )
    .refine(
      (actions) => Object.keys(actions).length <= limits.MAX_WATCHED_ACTIONS,
      `must name at most ${limits.MAX_WATCHED_ACTIONS} actions`,
    ),
  hold_ms: holdMs,
}) satisfies z.ZodType<WatchRequest>;

export const watchResponseSchema: z.ZodType<WatchResponse> = z.object({
  actions: z.array(viewSchema),
  policy: policySchema.optional(),
});

export const workRequestSchema = z.object({
  agent: agentId,
  skip: z.array(id).max(limits.MAX_WATCHED_ACTIONS).default([]),
  limit: z.int().min(1).max(limits.MAX_WORK).default(limits.MAX_WORK),
  hold_ms: holdMs,
}) satisfies z.ZodType<WorkRequest>;

export const workResponseSchema: z.ZodType<WorkResponse> = z.object({ actions: z.array(viewSchema) });
