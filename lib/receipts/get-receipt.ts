import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { inTurnIfLarge } from "@/lib/actions/find-action.ts";
import { eventSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id, instant } from "@/lib/platform/fields.ts";
import { loadReceipts } from "@/lib/proof/load-receipts.ts";
import { checkReceipt, proofSchema, type ReceiptProof } from "@/lib/proof/receipt-proof.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Alert } from "@/sdk/src/core/call.ts";
import { isErasure, type LedgerRecord } from "@/sdk/src/core/proof/record.ts";
import { receiptOf, receiptSchema } from "./receipt.ts";
import { noteShown } from "./sightings.ts";
import { storyOf, storySchema } from "./story.ts";

const ledgerFields = z.object({
  seq: z.int().describe("Its position in the project's ledger."),
  recorded_at: instant.describe("When the console recorded it, by the console's own clock."),
  content_hash: z.string(),
});

export const receiptDetailSchema = receiptSchema.extend({
  ...storySchema.shape,
  timeline: z.array(eventSchema.and(ledgerFields)),
  proof: proofSchema,
});
export type ReceiptDetail = z.infer<typeof receiptDetailSchema>;
export type TimelineEvent = ReceiptDetail["timeline"][number];

export const getReceipt = operation(
  "receipts:read",
  inTurnIfLarge(async (scope: ProjectScope, { action_id }: { action_id: string }): Promise<ReceiptDetail> => {
    const { platform, project } = scope;
    const [found] = id.safeParse(action_id).success
      ? await loadReceipts(platform.db.sql, project.id, [action_id])
      : [];
    if (!found) refuse("unknown_action", "This project has no such action.");
    const { action, records, proof } = await checkReceipt(platform, project.id, found);
    if (!action)
      refuse("ledger_mismatch", `This receipt was deleted, and its events are not whole. ${proof.problem}`);
    await noteShown(scope, [action]);
    const receipt = receiptOf(action);
    const timeline = eventsIn(records);
    return {
      ...receipt,
      ...(await storyOf(scope, action, timeline)),
      alerts: [...alertsOf(proof), ...receipt.alerts],
      timeline,
      proof,
    };
  }),
);

function alertsOf({ state, problem }: ReceiptProof): Alert[] {
  if (state === "mismatch") {
    return [
      {
        level: "error",
        code: "ledger_mismatch",
        message: `This receipt does not agree with the ledger. ${problem}`,
      },
    ];
  }
  return state === "unchecked"
    ? [{ level: "error", code: "ledger_unchecked", message: `This receipt can't be proven. ${problem}` }]
    : [];
}

function eventsIn(records: readonly LedgerRecord[]): TimelineEvent[] {
  return records.flatMap((record) => {
    const { seq, recorded_at, content_hash, content } = record;
    if (content === null || isErasure(record)) return [];
    return { ...(JSON.parse(content) as ActionEvent), seq, recorded_at, content_hash };
  });
}

export async function timelineOf(
  { platform, project }: ProjectScope,
  action: Action,
): Promise<TimelineEvent[]> {
  const [found] = await loadReceipts(platform.db.sql, project.id, [action.id]);
  // An event that was committed since the action was read belongs to the next look.
  return eventsIn(found?.records ?? []).filter(({ version }) => version <= action.version);
}
