import { z } from "zod";
import { agentId, fields, id, instant } from "@/lib/platform/fields.ts";
import {
  ACTION_STATUSES,
  EVENT_SOURCES,
  EXECUTORS,
  type ActionRequest,
  type Outcome,
  type Undo,
} from "@/sdk/src/core/action/action.ts";
import { EVENT_TYPES, type ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { PAWPRINT_ORIGINS, type Decision } from "@/sdk/src/core/policy/decision.ts";
import { MAX_NAME_LENGTH, MAX_OBJECTIVE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { snapshot } from "@/sdk/src/core/protocol/snapshot.ts";

// The core's types as schemas: they check what agents send, and describe what the API answers.

/** Masking can make a text longer than the SDK's own limit for it. */
const MASKING_ROOM = 4;
const name = z.string().max(MAX_NAME_LENGTH * MASKING_ROOM);
export const effect = z.enum(["allow", "require_approval", "deny"]);

export const problemSchema = z.object({ code: name, message: z.string().max(MAX_OBJECTIVE_LENGTH) });
export const personSchema = z.object({ id: name, name }).meta({ id: "Person" });
export const answerSchema = z.object({ by: personSchema.optional(), note: z.string().optional() });
export const approvalSchema = z.object({ by: personSchema, revision: z.int(), covers: z.array(z.string()) });
export const candidateSchema = z.object({ capability: name, score: z.number() });
export const versionsSchema = z.object({ file: name.optional(), published: z.int().optional() });
export const escalationSchema = z.object({
  origin: z.enum(PAWPRINT_ORIGINS),
  to: z.string(),
  at: instant,
  done: z.boolean(),
});
export const grantTermsSchema = z.object({
  id: z.string(),
  by: personSchema,
  condition: z.string(),
  expires_at: instant,
  max_uses: z.int(),
});
export const secretSchema = z.object({
  path: z.array(z.union([z.string(), z.int()])),
  kind: z.string(),
  expected: z.boolean(),
});

export const placeholderSchema = secretSchema.pick({ path: true }).extend({ text: z.string() });

export const reasonSchema = z.object({
  code: z.string(),
  effect,
  message: z.string(),
  key: z.string(),
  origin: z.enum(PAWPRINT_ORIGINS).optional(),
  line: z.int().optional(),
  entry: z.string().optional(),
  approvals: z.int().optional(),
  reviewers: z.string().optional(),
});

export const decisionSchema: z.ZodType<Decision> = z
  .object({
    decision: effect,
    reasons: z.array(reasonSchema),
    reason_codes: z.array(z.string()),
    message: z.string(),
    risk_score: z.number(),
    expires_after_ms: z.number().optional(),
    alerts: z
      .array(
        problemSchema.extend({ level: z.enum(["info", "warning", "error"]), action: z.string().optional() }),
      )
      .optional(),
  })
  .meta({ id: "Decision" });

export const outcomeSchema: z.ZodType<Outcome> = z
  .object({
    status: z.enum(["completed", "failed", "in_doubt"]),
    result: z
      .unknown()
      .transform((result): Json => snapshot({ result }, "outcome").result ?? null)
      .optional(),
    partial: z.boolean().optional(),
    withheld: z.boolean().optional(),
    error: problemSchema.optional(),
    duration_ms: z.number().optional(),
  })
  .meta({ id: "Outcome" });

export const undoSchema: z.ZodType<Undo> = z
  .object({
    status: z.enum(["started", "completed", "failed"]),
    error: problemSchema.optional(),
    during_pause: z.boolean().optional(),
  })
  .meta({ id: "Undo" });

export const requestSchema: z.ZodType<ActionRequest> = z
  .object({
    executor: z.enum(EXECUTORS).default("skill"),
    run_id: name.optional(),
    on_behalf_of: name.optional(),
    candidates: z.array(candidateSchema).max(100).optional(),
    call: z.object({
      capability: name,
      objective: z
        .string()
        .max(MAX_OBJECTIVE_LENGTH * MASKING_ROOM)
        .optional(),
      args: fields("args").prefault({}),
      context: fields("context").prefault({}),
      constraints: fields("constraints").prefault({}),
      facts: fields("facts").optional(),
      confidence: z.number().min(0).max(1).optional(),
      secrets: z.array(secretSchema).optional(),
      placeholders: z.array(placeholderSchema).optional(),
    }),
  })
  .meta({ id: "ActionRequest" });

export const eventSchema: z.ZodType<ActionEvent> = z
  .object({
    action_id: id,
    version: z.int().min(1).max(1_000_000),
    type: z.enum(EVENT_TYPES),
    status: z.enum(ACTION_STATUSES),
    at: instant,
    source: z.enum(EVENT_SOURCES),
    agent: agentId,
    capability: name,
    actor: personSchema.optional(),
    data: z.object({
      request: requestSchema.optional(),
      decision: decisionSchema.optional(),
      policy: versionsSchema.optional(),
      headline: z.object({ title: z.string().optional(), link: z.string().optional() }).optional(),
      revision: z.int().optional(),
      edits: fields("edits").optional(),
      facts: fields("facts").optional(),
      approvals: z.array(approvalSchema).optional(),
      answer: answerSchema.optional(),
      expires_at: instant.optional(),
      escalations: z.array(escalationSchema).optional(),
      comment: z.string().optional(),
      grant: grantTermsSchema.optional(),
      grant_made: grantTermsSchema.optional(),
      charges: z
        .array(
          z.object({ bucket: z.string(), amount: z.number(), count_failed: z.boolean(), at: z.number() }),
        )
        .optional(),
      outcome: outcomeSchema.optional(),
      late_outcome: outcomeSchema.optional(),
      undo: undoSchema.optional(),
    }),
  })
  .meta({ id: "ActionEvent" });
