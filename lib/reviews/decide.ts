import { z } from "zod";
import { can } from "@/lib/access/permissions.ts";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { commit, type Batch } from "@/lib/actions/commit.ts";
import { fields, note } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { requireCurrent } from "@/sdk/src/core/action/clock.ts";
import { settle } from "@/sdk/src/core/action/finish.ts";
import type { Bench } from "@/sdk/src/core/action/judge.ts";
import { requireReviewable, review } from "@/sdk/src/core/action/review.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import { reviewOf } from "./queue.ts";

// Strict, because a mistyped `args` or `revision` would otherwise approve something that wasn't meant.
export const decisionInput = z.strictObject({
  decision: z.enum(["approve", "reject"]),
  note: note.nullish(),
  args: fields("args").optional().describe("The top-level arguments to replace."),
  revision: z.int().min(1).default(1).describe("The revision of the arguments that was seen."),
  version: z
    .int()
    .min(1)
    .optional()
    .describe("The version that was seen, which also pins the reasons and facts."),
});

export const settlementInput = z.strictObject({ happened: z.boolean(), note: note.nullish() });

export const decide = operation(
  "reviews:decide",
  (scope: ProjectScope, input: z.infer<typeof decisionInput> & { action_id: string }) =>
    answer(scope, input.action_id, async (batch, action) => {
      const verdict = { ...input, note: input.note?.trim() };
      requireReviewable(action, verdict);
      // No groups can be made yet, and a request for a group that doesn't exist goes to the admins.
      const reviewer = {
        ...personOf(scope),
        speaksFor: () => can(scope.role, "reviews:decide_for_missing_group"),
      };
      return review(await benchFor(batch, action), action, reviewer, verdict);
    }),
);

export const settleAction = operation(
  "reviews:decide",
  (
    scope: ProjectScope,
    { action_id, happened, note }: z.infer<typeof settlementInput> & { action_id: string },
  ) =>
    answer(scope, action_id, async (batch, action) => {
      // The console has no Pawprint for an action that was only reported.
      const rules = action.source === "console" ? (await benchFor(batch, action)).rules : undefined;
      const { capability } = action.record.request.call;
      const text = note?.trim() || undefined;
      const masked = text && (rules?.protectNote(capability, text) ?? new Shield([]).maskText(text));
      return settle(batch.book, action, { by: personOf(scope), happened, note: masked });
    }),
);

async function answer(
  scope: ProjectScope,
  actionId: string,
  apply: (batch: Batch, action: Action) => Promise<Action>,
): Promise<Receipt> {
  const answered = await commit(scope.platform, scope.project.id, {
    needs: { ids: [actionId] },
    run: (batch) => apply(batch, requireCurrent(batch.book, actionId)),
  });
  return reviewOf(scope, answered);
}

async function benchFor({ book, rulesFor }: Batch, { agent, record }: Action): Promise<Bench> {
  return { book, agent, rules: await rulesFor(agent, record.policy?.file) };
}
