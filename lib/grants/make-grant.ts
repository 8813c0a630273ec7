import { z } from "zod";
import type { BatchBook } from "@/lib/actions/batch-book.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Action, GrantTerms } from "@/sdk/src/core/action/action.ts";
import { hostedDefinitionOf, parseCondition, whyUngrantable } from "@/sdk/src/core/action/grant.ts";
import { unanswered, type Bench } from "@/sdk/src/core/action/judge.ts";
import type { Reviewer } from "@/sdk/src/core/action/standing.ts";
import { advance, timestamp } from "@/sdk/src/core/action/step.ts";
import type { Call } from "@/sdk/src/core/call.ts";
import type { Decision } from "@/sdk/src/core/policy/decision.ts";

export const grantInput = z.strictObject({
  condition: z.string().trim().min(1).max(2_000).describe("A CEL expression, as in a Pawprint's `when`."),
  minutes: z
    .number()
    .positive()
    .max(24 * 60)
    .default(60),
  max_uses: z.int().min(1).max(10_000).default(20),
});
export type GrantInput = z.infer<typeof grantInput>;

/** Throws unless this reviewer may make this grant from this call. It comes before the approval changes anything. */
export function checkGrant(
  call: Call,
  decision: Decision,
  by: Reviewer,
  { condition }: GrantInput,
  now: number,
): void {
  const obstacle = whyUngrantable(decision, by);
  if (obstacle) refuse("grant_refused", obstacle);
  if (unanswered(decision).length === 0)
    refuse("grant_refused", "Calls like this one run without review already.");
  if (!parseCondition(condition)(call, now)) {
    refuse(
      "grant_refused",
      "The grant's condition must hold for the call that you are approving, and it doesn't.",
    );
  }
}

/** Adds a checked grant to the action that it was approved with. */
export function makeGrant(
  { book, rules }: Bench & { book: BatchBook },
  action: Action,
  by: Reviewer,
  { condition, minutes, max_uses }: GrantInput,
): Action {
  const { request } = action.record;
  const { capability } = request.call;
  // The working copy has the facts that were shown last, and unmasked.
  const hosted = hostedDefinitionOf({ ...request, ...action.working });
  const terms: GrantTerms = {
    id: newId("grt"),
    by: { id: by.id, name: by.name },
    // A condition can name a customer, and receipts quote it.
    condition: rules.protectNote(capability, condition),
    expires_at: timestamp(book.now + minutes * 60_000),
    max_uses,
  };
  const covers = unanswered(action.record.decision).map(({ key }) => key);
  book.grantsMade.push({ action, definition: { terms, condition, capability, hosted, covers } });
  return advance(book, action, {
    type: "grant_made",
    status: action.status,
    actor: terms.by,
    data: { grant_made: terms },
  });
}
