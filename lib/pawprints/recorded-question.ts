import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Question } from "@/sdk/src/core/gate/trial.ts";

/** A past call as the agent asked it: before any edit, and at its own time. */
export function questionOf(receipt: Receipt): Question {
  const { capability, objective, original_args, args, context, facts, constraints, secrets } = receipt;
  const at = Date.parse(receipt.created_at);
  return {
    capability: capability || undefined,
    objective,
    args: original_args ?? args,
    context,
    facts,
    constraints,
    secrets,
    placeholders: receipt.placeholders,
    at,
  };
}
