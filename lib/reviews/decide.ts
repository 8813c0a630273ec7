import { z } from "zod";
import { reviewersOf, withStandingApprovals, type ProjectReviewers } from "@/lib/access/reviewers.ts";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { commit } from "@/lib/actions/commit.ts";
import type { Batch } from "@/lib/actions/draft.ts";
import { checkGrant, grantInput, makeGrant } from "@/lib/grants/make-grant.ts";
import { problemSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { fields, id, note } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { shownVersions, type ShownVersions } from "@/lib/receipts/sightings.ts";
import { checkHostedEdit } from "@/lib/skills/hosted/check-edit.ts";
import { ACTION_STATUSES, editedCall, type Action } from "@/sdk/src/core/action/action.ts";
import { requireCurrent } from "@/sdk/src/core/action/clock.ts";
import { judgeEdit, requireReviewable, review } from "@/sdk/src/core/action/review.ts";
import { newlyAnswerableBy } from "@/sdk/src/core/action/standing.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { reviewOf } from "./queue.ts";

const verdict = { decision: z.enum(["approve", "reject"]), note: note.nullish() };
const seen = {
  revision: z.int().min(1).default(1).describe("The revision of the arguments that was seen."),
  version: z
    .int()
    .min(1)
    .optional()
    .describe("The version that was seen, which also pins the reasons and facts."),
};

// Strict, because a mistyped `args` or `revision` would otherwise approve something that wasn't meant.
export const decisionInput = z.strictObject({
  ...verdict,
  ...seen,
  args: fields("args").optional().describe("The top-level arguments to replace."),
  grant: grantInput.optional().describe("With an approval: also allow the like, within these bounds."),
});
type Decision = z.infer<typeof decisionInput> & { action_id: string };

export const bulkInput = z.strictObject({
  ...verdict,
  items: z
    .array(z.strictObject({ action_id: id, ...seen }))
    .min(1)
    .max(500),
});

export const bulkSchema = z.object({
  items: z.array(
    z.object({
      action_id: z.string(),
      status: z.enum(ACTION_STATUSES).optional(),
      error: problemSchema.optional(),
    }),
  ),
});
export type BulkResult = z.infer<typeof bulkSchema>;

export const decide = operation(
  "reviews:decide",
  async (scope: ProjectScope, input: Decision): Promise<Receipt> => {
    const decider = await deciderOf(scope, [input]);
    if (input.args) await checkHostedEdit(scope, input.action_id, input.args);
    return reviewOf(scope, await commitDecision(scope, decider, input));
  },
);

/** Only the named requests, each as it was seen. One that can't be decided doesn't stop the others. */
export const decideMany = operation(
  "reviews:decide",
  async (scope: ProjectScope, { items, ...shared }: z.infer<typeof bulkInput>): Promise<BulkResult> => {
    const decider = await deciderOf(scope, items);
    const decideOne = (item: (typeof items)[number]): Promise<BulkResult["items"][number]> =>
      commitDecision(scope, decider, { ...shared, ...item }).then(
        ({ status }) => ({ action_id: item.action_id, status }),
        (error: unknown) =>
          isRefusal(error)
            ? { action_id: item.action_id, error: error.problem }
            : Promise.reject(error as Error),
      );
    return { items: await Promise.all(items.map(decideOne)) };
  },
);

/** Who is deciding, among whom, and what they were shown. */
interface Decider {
  userId: string;
  reviewers: ProjectReviewers;
  shown: ShownVersions;
}

async function deciderOf(scope: ProjectScope, items: Parameters<typeof shownVersions>[1]): Promise<Decider> {
  const reviewers = await reviewersOf(scope.platform.db, scope.project.id);
  return { userId: scope.user.id, reviewers, shown: await shownVersions(scope, items) };
}

function commitDecision(
  { platform, project }: ProjectScope,
  decider: Decider,
  decision: Decision,
): Promise<Action> {
  return commit(platform, project.id, {
    needs: { ids: [decision.action_id] },
    urgent: true,
    run: (batch) => apply(batch, decider, decision),
  });
}

async function apply(
  { book, rulesFor }: Batch,
  { userId, reviewers, shown }: Decider,
  { action_id, grant, ...input }: Decision,
): Promise<Action> {
  const stored = requireCurrent(book, action_id);
  // An approval's event carries the approvals, so those that lapsed leave the record with it.
  const action = input.decision === "approve" ? withStandingApprovals(stored, reviewers) : stored;
  const reviewer = reviewers.forRequest(action).people.find(({ id }) => id === userId);
  if (!reviewer) refuse("forbidden", "You are no longer a reviewer in this project.");
  // Its revision didn't change, so nothing else would tell a repeat of the first approval from a second one.
  const sentBack =
    action.returned !== undefined && action.returned === action.asked && input.decision === "approve";
  const version = input.version ?? (sentBack ? (shown.get(action_id) ?? 0) : undefined);
  const verdict = { ...input, version, note: input.note?.trim() };
  const working = requireReviewable(action, verdict);
  const bench = {
    book,
    agent: action.agent,
    rules: await rulesFor(action.agent, action.record.policy?.file),
  };
  if (!grant) return review(bench, action, reviewer, verdict);

  if (verdict.decision !== "approve") refuse("grant_refused", "A grant goes with an approval.");
  newlyAnswerableBy(action, reviewer);
  const edit = judgeEdit(bench, action, working, verdict.args);
  checkGrant(
    editedCall({ ...working, ...edit }),
    (edit ?? action.record).decision,
    reviewer,
    grant,
    book.now,
  );
  return makeGrant(bench, review(bench, action, reviewer, verdict), reviewer, grant);
}
