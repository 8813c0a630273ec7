// What a receipt's page tells beyond the receipt's own fields.
import { z } from "zod";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { runKey } from "@/lib/actions/review-row.ts";
import { personSchema } from "@/lib/ledger/schemas.ts";
import { rulesThatDecided } from "@/lib/pawprints/rules.ts";
import { sourceLines } from "@/lib/pawprints/source-lines.ts";
import { instant } from "@/lib/platform/fields.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent, EventType } from "@/sdk/src/core/action/event.ts";
import { canonicalJson, type Json } from "@/sdk/src/core/json.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";
import { actionPage, SEQ } from "./action-page.ts";
import { briefOf } from "./brief.ts";
import { receiptOf, receiptSchema } from "./receipt.ts";
import { reviewTime } from "./review-time.ts";

const LINES_AROUND = 2;
const RUN_EACH_WAY = 10;

const json = z.unknown() as z.ZodType<Json>;

export const storySchema = z.object({
  excerpts: z
    .array(
      z.object({
        origin: z.enum(PAWPRINT_ORIGINS),
        line: z.int(),
        lines: z.array(z.object({ line: z.int(), text: z.string() })),
      }),
    )
    .describe("Each line of the Pawprint behind a reason, with its neighbours."),
  answers: z
    .array(
      z.object({
        decision: z.enum(["approve", "reject"]),
        by: personSchema.optional(),
        at: instant,
        revision: z.int(),
        note: z.string().optional(),
      }),
    )
    .describe("Every approval and rejection, those of earlier revisions too."),
  edits: z.array(
    z.object({
      revision: z.int().describe("The one that it made."),
      by: personSchema.optional(),
      at: instant,
      changes: z.array(z.object({ field: z.string(), from: json.optional(), to: json })),
    }),
  ),
  timings: z.object({
    to_decision_ms: z
      .number()
      .optional()
      .describe("From the first request for review to the answer that stands."),
    waiting_ms: z.number().optional().describe("From its approval until it started."),
    running_ms: z.number().optional(),
  }),
  run: z
    .object({ items: z.array(receiptSchema), more: z.boolean() })
    .optional()
    .describe(`The agent's actions in the same run, oldest first: this one and ${RUN_EACH_WAY} each way.`),
});
export type Story = z.infer<typeof storySchema>;

export async function storyOf(scope: ProjectScope, action: Action, events: ActionEvent[]): Promise<Story> {
  return {
    excerpts: await excerptsOf(scope, action),
    ...reviewOf(action, events),
    timings: timingsOf(action, events),
    run: await runOf(scope, action),
  };
}

async function excerptsOf({ platform, project }: ProjectScope, action: Action): Promise<Story["excerpts"]> {
  const rules = await rulesThatDecided(platform, project.id, action);
  return action.record.decision.reasons.flatMap(({ origin, line }) =>
    rules && origin && line ? { origin, line, lines: sourceLines(rules, origin, line, LINES_AROUND) } : [],
  );
}

function reviewOf({ record }: Action, events: ActionEvent[]): Pick<Story, "answers" | "edits"> {
  const review: Pick<Story, "answers" | "edits"> = { answers: [], edits: [] };
  const args = new Map(Object.entries(record.request.call.args));
  let revision = 1;
  for (const { type, actor: by, at, data } of events) {
    revision = data.revision ?? revision;
    if (type === "approved" || type === "approval_added" || type === "rejected") {
      const decision = type === "rejected" ? "reject" : "approve";
      review.answers.push({ decision, by, at, revision, note: data.answer?.note });
    }
    if (!data.edits) continue;
    // An event holds all the edits so far.
    const changes = Object.entries(data.edits)
      .map(([field, to]) => ({ field, from: args.get(field), to }))
      .filter(({ from, to }) => from === undefined || canonicalJson(from) !== canonicalJson(to));
    for (const { field, to } of changes) args.set(field, to);
    review.edits.push({ revision, by, at, changes });
  }
  return review;
}

function timingsOf({ record }: Action, events: ActionEvent[]): Story["timings"] {
  const ofType =
    (...types: EventType[]) =>
    ({ type }: ActionEvent): boolean =>
      types.includes(type);
  const between = (from?: ActionEvent, to?: ActionEvent): number | undefined =>
    from && to && to.version > from.version
      ? Math.max(0, Date.parse(to.at) - Date.parse(from.at))
      : undefined;
  return {
    to_decision_ms: reviewTime(events),
    waiting_ms: between(events.findLast(ofType("approved")), events.findLast(ofType("started", "released"))),
    running_ms: record.outcome?.duration_ms ?? record.late_outcome?.duration_ms,
  };
}

async function runOf({ platform, project }: ProjectScope, action: Action): Promise<Story["run"]> {
  const run = runKey(action, project.id);
  if (run === undefined) return undefined;
  const side = async (comparison: string, order: "ASC" | "DESC"): Promise<NonNullable<Story["run"]>> => {
    const { items, next_cursor } = await actionPage(platform.db, {
      from: `actions a WHERE a.run = $3 AND a.seq ${comparison} ${SEQ}`,
      parameters: [project.id, action.id, run],
      sortedBy: ["a.seq"],
      order,
      limit: RUN_EACH_WAY,
    });
    return { items: items.map((each) => briefOf(receiptOf(each))), more: next_cursor !== null };
  };
  const [before, after] = await Promise.all([side("<", "DESC"), side(">", "ASC")]);
  return {
    items: [...before.items.toReversed(), briefOf(receiptOf(action)), ...after.items],
    more: before.more || after.more,
  };
}
