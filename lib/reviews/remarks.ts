import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { commit } from "@/lib/actions/commit.ts";
import { note } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { Book } from "@/sdk/src/core/action/book.ts";
import { requireCurrent } from "@/sdk/src/core/action/clock.ts";
import { comment } from "@/sdk/src/core/action/comment.ts";
import { settle } from "@/sdk/src/core/action/finish.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import { reviewOf } from "./queue.ts";

export const settlementInput = z.strictObject({ happened: z.boolean(), note: note.nullish() });
export const commentInput = z.object({ text: z.string().trim().min(1, "must not be empty").pipe(note) });

export const settleAction = operation(
  "reviews:decide",
  (
    scope: ProjectScope,
    { action_id, happened, note }: z.infer<typeof settlementInput> & { action_id: string },
  ) =>
    remark(scope, action_id, note?.trim() ?? "", (book, action, masked) =>
      settle(book, action, { by: personOf(scope), happened, note: masked || undefined }),
    ),
);

export const commentOnReview = operation(
  "reviews:decide",
  (scope: ProjectScope, { action_id, text }: z.infer<typeof commentInput> & { action_id: string }) =>
    remark(scope, action_id, text, (book, action, masked) => comment(book, action, personOf(scope), masked)),
);

/** A transition that carries a person's words, masked as the action's Pawprint asks. */
async function remark(
  scope: ProjectScope,
  actionId: string,
  text: string,
  apply: (book: Book, action: Action, masked: string) => Action,
): Promise<Receipt> {
  const changed = await commit(scope.platform, scope.project.id, {
    needs: { ids: [actionId] },
    urgent: true,
    run: async ({ book, rulesFor }) => {
      const action = requireCurrent(book, actionId);
      const { request, policy } = action.record;
      // The console has no Pawprint for an action that was only reported.
      const rules =
        action.source === "console" && policy ? await rulesFor(action.agent, policy.file) : undefined;
      return apply(
        book,
        action,
        rules?.protectNote(request.call.capability, text) ?? new Shield().maskText(text),
      );
    },
  });
  return reviewOf(scope, changed);
}
