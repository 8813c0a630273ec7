import { z } from "zod";
import {
  answerSchema,
  approvalSchema,
  candidateSchema,
  decisionSchema,
  escalationSchema,
  grantTermsSchema,
  outcomeSchema,
  personSchema,
  placeholderSchema,
  secretSchema,
  undoSchema,
  versionsSchema,
} from "@/lib/ledger/schemas.ts";
import { instant, shownFields } from "@/lib/platform/fields.ts";
import {
  ACTION_STATUSES,
  editedCall,
  EVENT_SOURCES,
  EXECUTORS,
  revisionOf,
  type Action,
  type WorkingCopy,
} from "@/sdk/src/core/action/action.ts";
import type { Alert } from "@/sdk/src/core/call.ts";
import { envelopeOf } from "@/sdk/src/core/policy/constraints.ts";

export const receiptSchema = z
  .object({
    action_id: z.string(),
    status: z.enum(ACTION_STATUSES),
    version: z.int().describe("How many events it has."),
    revision: z.int().describe("1 until a reviewer edits the arguments."),
    source: z
      .enum(EVENT_SOURCES)
      .describe("`agent` when it was decided in the agent's process and only reported."),
    agent: z.string(),
    capability: z.string().describe("Empty when no capability fitted the goal."),
    executor: z.enum(EXECUTORS),
    title: z.string().optional(),
    link: z.string().optional(),
    objective: z.string().optional(),
    run_id: z.string().optional(),
    on_behalf_of: z.string().optional(),
    args: shownFields.describe("With any edits in place."),
    original_args: shownFields.optional().describe("As the agent asked, if a reviewer edited them."),
    context: shownFields,
    constraints: shownFields,
    facts: shownFields.optional(),
    secrets: z.array(secretSchema).describe("Where a secret was masked."),
    placeholders: z
      .array(placeholderSchema)
      .describe("The placeholders that the agent itself sent, as text. They hide nothing."),
    candidates: z.array(candidateSchema).optional(),
    execution_envelope: z.unknown(),
    decision: decisionSchema,
    policy: versionsSchema.optional(),
    approvals: z.array(approvalSchema),
    answer: answerSchema.optional(),
    expires_at: instant.optional(),
    escalations: z.array(escalationSchema).optional(),
    grant: grantTermsSchema.optional().describe("The standing grant that stood in for a review."),
    grant_made: grantTermsSchema.optional().describe("The standing grant that was made from it."),
    outcome: outcomeSchema.optional(),
    late_outcome: outcomeSchema.optional(),
    undo: undoSchema.optional().describe("Set once its session has rolled it back."),
    alerts: z.array(
      z.object({ level: z.enum(["info", "warning", "error"]), code: z.string(), message: z.string() }),
    ),
    erased: z
      .object({ at: instant, reason: z.enum(["request", "retention"]), by: personSchema.optional() })
      .optional()
      .describe("Set once its content is gone. Its status, agent, capability and times remain."),
    created_at: instant,
    updated_at: instant,
  })
  .meta({ id: "Receipt" });
export type Receipt = z.infer<typeof receiptSchema>;

/** From the record, unless the working copy is given: that is for those who decide. */
export function receiptOf(action: Action, working?: WorkingCopy): Receipt {
  const { record } = action;
  const { request } = record;
  const recorded = { ...request.call, facts: record.facts ?? request.call.facts };
  const shown = working ?? { call: recorded, edits: record.edits, headline: record.headline };
  const call = editedCall(shown);
  return {
    action_id: action.id,
    status: action.status,
    version: action.version,
    revision: revisionOf(action),
    source: action.source,
    agent: action.agent,
    capability: call.capability,
    executor: request.executor,
    title: shown.headline?.title,
    // An agent can report any text as a link.
    link: shown.headline?.link?.match(/^https?:\/\/.*/is)?.[0],
    objective: call.objective,
    run_id: request.run_id,
    on_behalf_of: request.on_behalf_of,
    args: call.args,
    original_args: shown.edits && shown.call.args,
    context: call.context,
    constraints: call.constraints,
    facts: call.facts,
    secrets: call.secrets ?? [],
    placeholders: shown.call.placeholders ?? [],
    candidates: request.candidates,
    execution_envelope: envelopeOf(call),
    decision: record.decision,
    policy: record.policy,
    approvals: record.approvals ?? [],
    answer: record.answer,
    expires_at: record.expires_at,
    escalations: record.escalations,
    grant: record.grant,
    grant_made: record.grant_made,
    outcome: record.outcome,
    late_outcome: record.late_outcome,
    undo: record.undo,
    alerts: [
      ...(record.decision.alerts ?? []),
      ...contradiction(action),
      ...staleFacts(action),
      ...rollback(action),
    ],
    erased: action.erased,
    created_at: action.created_at,
    updated_at: action.updated_at,
  };
}

function staleFacts({ status, working }: Action): Alert[] {
  if (status !== "pending" || !working?.stale_facts) return [];
  const message =
    "The facts, and any of them in the title, were fetched before the edit. " +
    "If they differ for the edited call, it comes back for review.";
  return [{ level: "warning", code: "facts_stale", message }];
}

function rollback({ record: { undo } }: Action): Alert[] {
  if (!undo) return [];
  const message = "The agent was paused at the time.";
  const paused: Alert[] = undo.during_pause ? [{ level: "warning", code: "undo_during_pause", message }] : [];
  return [undoAlert(undo), ...paused];
}

function undoAlert(undo: NonNullable<Action["record"]["undo"]>): Alert {
  if (undo.status === "completed")
    return { level: "info", code: "undone", message: "Undone: its session rolled back after this ran." };
  if (undo.status === "started") {
    const message = "Its session began to undo this, and has not said how that ended.";
    return { level: "warning", code: "undo_started", message };
  }
  const message = `Its session rolled back, but undoing this failed: ${undo.error?.message ?? "no reason was given."}`;
  return { level: "error", code: "undo_failed", message };
}

function contradiction({ status, record }: Action): Alert[] {
  const late = record.late_outcome?.status;
  if (late === undefined || late === status) return [];
  const message = `A person settled this as ${status}, but the agent later reported that it ${late}.`;
  return [{ level: "error", code: "settlement_contradicted", message }];
}
