import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { eventSchema } from "@/lib/ledger/schemas.ts";
import { instant } from "@/lib/platform/fields.ts";
import { noteShown } from "@/lib/reviews/sightings.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { receiptOf, receiptSchema } from "./receipt.ts";

const ledgerFields = z.object({
  seq: z.int().describe("Its position in the project's ledger."),
  recorded_at: instant.describe("When the console recorded it, by the console's own clock."),
  content_hash: z.string(),
});

export const receiptDetailSchema = receiptSchema.extend({ timeline: z.array(eventSchema.and(ledgerFields)) });
export type ReceiptDetail = z.infer<typeof receiptDetailSchema>;
export type TimelineEvent = ReceiptDetail["timeline"][number];

export const getReceipt = operation(
  "receipts:read",
  async (scope: ProjectScope, { action_id }: { action_id: string }): Promise<ReceiptDetail> => {
    const action = await findAction(scope, action_id);
    await noteShown(scope, [action]);
    return { ...receiptOf(action), timeline: await timelineOf(scope, action) };
  },
);

export async function timelineOf(
  { platform, project }: ProjectScope,
  action: Action,
): Promise<TimelineEvent[]> {
  const rows = await platform.db.prisma.ledgerEvent.findMany({ where: { actionId: action.id } });
  return (
    rows
      .flatMap(({ projectId, seq, recordedAt, contentHash, content }) => {
        if (projectId !== project.id || content === null) return [];
        const event = JSON.parse(content) as ActionEvent;
        return [
          { ...event, seq: Number(seq), recorded_at: recordedAt.toISOString(), content_hash: contentHash },
        ];
      })
      // An event that was committed since the action was read belongs to the next look.
      .filter(({ version }) => version <= action.version)
      .sort((a, b) => a.seq - b.seq)
  );
}
