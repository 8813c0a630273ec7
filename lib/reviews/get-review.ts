import { z } from "zod";
import { reviewersOf, withStandingApprovals, type ProjectReviewers } from "@/lib/access/reviewers.ts";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction, inTurnIfLarge } from "@/lib/actions/find-action.ts";
import { personSchema, problemSchema } from "@/lib/ledger/schemas.ts";
import { instant } from "@/lib/platform/fields.ts";
import { briefOf } from "@/lib/receipts/brief.ts";
import { timelineOf } from "@/lib/receipts/get-receipt.ts";
import { receiptSchema } from "@/lib/receipts/receipt.ts";
import { noteShown } from "@/lib/receipts/sightings.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { whyUngrantable } from "@/sdk/src/core/action/grant.ts";
import { approversOf, unanswered } from "@/sdk/src/core/action/judge.ts";
import { groupsFor, newlyAnswerableBy, type Reviewer } from "@/sdk/src/core/action/standing.ts";
import { attempt, isRefusal } from "@/sdk/src/core/refusal.ts";
import { actionsBefore, likeRequests, likeSchema } from "./history.ts";
import { policyContext, policyContextSchema } from "./policy-context.ts";
import { queueQuery, reviewOf } from "./queue.ts";

export const reviewDetailSchema = receiptSchema.extend({
  ...policyContextSchema.shape,
  needs: z
    .array(
      z.object({
        approvals: z.int().describe("How many more."),
        groups: z.array(z.string()).describe("Any one of them will do. Empty for any reviewer."),
        missing_groups: z
          .array(z.string())
          .describe("Those of them with no reviewer here, for which admins answer."),
      }),
    )
    .describe("The approvals that it still waits for."),
  cannot_approve: problemSchema.optional().describe("Why your approval would be refused."),
  cannot_grant: z.string().optional().describe("Why you can't make a grant from it."),
  comments: z.array(z.object({ by: personSchema, text: z.string(), at: instant })),
  before: z.array(receiptSchema).describe("What this agent did just before, newest first."),
  like: likeSchema,
});
export type ReviewDetail = z.infer<typeof reviewDetailSchema>;

export const reviewQuery = queueQuery.pick({ brief: true });
type ReviewQuery = z.infer<typeof reviewQuery> & { action_id: string };

/** In any status, so that a link to a request still says what became of it. */
export const getReview = operation(
  "reviews:read",
  inTurnIfLarge(async (scope: ProjectScope, { action_id, brief }: ReviewQuery): Promise<ReviewDetail> => {
    const stored = await findAction(scope, action_id);
    const reviewers = (await reviewersOf(scope.platform.db, scope.project.id)).forRequest(stored);
    const action = withStandingApprovals(stored, reviewers);
    await noteShown(scope, [action]);
    const timeline = await timelineOf(scope, action);
    const request = reviewOf(scope, action);
    return {
      ...(brief ? briefOf(request) : request),
      ...(await policyContext(scope, action)),
      ...standingOf(
        action,
        reviewers.people.find(({ id }) => id === scope.user.id),
      ),
      needs: action.status === "pending" ? needsOf(action, reviewers) : [],
      comments: timeline.flatMap(({ actor: by, data: { comment: text }, at }) =>
        by && text ? { by, text, at } : [],
      ),
      before: await actionsBefore(scope, action),
      like: await likeRequests(scope, action),
    };
  }),
);

/** One entry for each set of groups, since one approval answers all of their reasons at once. */
function needsOf({ record }: Action, { hasGroup }: ProjectReviewers): ReviewDetail["needs"] {
  const needs = new Map<string, ReviewDetail["needs"][number]>();
  for (const reason of unanswered(record.decision, record.approvals)) {
    const groups = groupsFor(record, reason) ?? [];
    const missing = (reason.approvals ?? 1) - approversOf(reason, record.approvals).size;
    const approvals = Math.max(missing, needs.get(groups.join("\n"))?.approvals ?? 0);
    needs.set(groups.join("\n"), {
      approvals,
      groups,
      missing_groups: groups.filter((group) => !hasGroup(group)),
    });
  }
  const all = [...needs.values()];
  // A named group's approvals count towards "any reviewer" too.
  return all.filter(
    (need) =>
      need.groups.length > 0 || !all.some((other) => other !== need && other.approvals >= need.approvals),
  );
}

function standingOf(
  action: Action,
  me: Reviewer | undefined,
): Pick<ReviewDetail, "cannot_approve" | "cannot_grant"> {
  if (action.status !== "pending") return {};
  if (!me) return { cannot_approve: { code: "forbidden", message: "Your role can't decide requests." } };
  const answerable = attempt(() => newlyAnswerableBy(action, me));
  if (isRefusal(answerable)) return { cannot_approve: answerable.problem, cannot_grant: answerable.message };
  return { cannot_grant: whyUngrantable(action.record.decision, me) };
}
