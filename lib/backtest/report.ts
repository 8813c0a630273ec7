import { z } from "zod";
import { effect } from "@/lib/ledger/schemas.ts";
import { instant } from "@/lib/platform/fields.ts";
import { ACTION_STATUSES } from "@/sdk/src/core/action/action.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";
import { OBJECTIONS } from "./past-call.ts";

const beforeAndAfter = z.object({ before: z.number(), after: z.number() });

const callSchema = z
  .object({
    action_id: z.string(),
    created_at: instant,
    capability: z.string(),
    args: z.string().describe("The start of the recorded arguments, as text."),
    status: z.enum(ACTION_STATUSES).describe("What really became of it."),
    objection: z.enum(OBJECTIONS).optional(),
    note: z.string().optional().describe("The reviewer's."),
    before: effect,
    after: effect,
    reasons: z
      .array(
        z.object({
          message: z.string(),
          origin: z.enum(PAWPRINT_ORIGINS).optional(),
          line: z.int().optional(),
        }),
      )
      .describe("What decides it under the draft, whose origin is `published`."),
  })
  .meta({ id: "BacktestCall" });

const pileSchema = z.object({
  count: z.int(),
  approved: z.int().describe("How many of them people approved unchanged."),
  objected: z.int().describe("How many of them a reviewer rejected or edited."),
  calls: z.array(callSchema).describe("The newest 50."),
});

export const reportSchema = z
  .object({
    evaluated: z.int().describe("The actions that the draft could be tried on."),
    changed: z.int().describe("Those of them that it decides otherwise than today's Pawprints do."),
    overruled: pileSchema.describe(
      "Calls that a reviewer rejected or edited, and that would run unreviewed.",
    ),
    changes: z
      .array(pileSchema.extend({ before: effect, after: effect }))
      .describe("By direction, the loosest first."),
    decisions: z.record(effect, beforeAndAfter),
    reviews: beforeAndAfter,
    reviews_per_day: beforeAndAfter,
    days: z.number().describe("From the first evaluated action to the last, and at least 1."),
    held_by_file: z
      .int()
      .describe("Calls for which the draft is looser to no effect, since the agent's file is stricter."),
    objected_held_by_file: z
      .int()
      .describe(
        "Calls that a reviewer rejected or edited, and that only the agent's file keeps from running.",
      ),
    unjudged: z
      .object({
        count: z.int(),
        masked: z.int(),
        withheld: z.int(),
        erased: z.int(),
        objected: z.int().describe("How many of them a reviewer rejected or edited."),
      })
      .describe(
        "Actions whose decision depends on a value that their record lacks. They are not in `evaluated`.",
      ),
    skipped: z.int().describe("Actions that never came before a Pawprint, as during a pause."),
  })
  .meta({ id: "Backtest" });

export type Report = z.infer<typeof reportSchema>;
export type ReportedCall = z.infer<typeof callSchema>;
