import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { lockLedger } from "@/lib/ledger/head.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { oldEvents } from "./expired.ts";

const MOST_DAYS = 36_500;
const COUNTED_AT_ONCE = 500;
const COUNTING_MS = 5_000;

export const retentionInput = z.strictObject({
  days: z
    .int()
    .min(1)
    .max(MOST_DAYS)
    .nullable()
    .describe("How long an action that has ended, or is in doubt, keeps its content. Null for ever."),
});

export const retentionSchema = z.object({
  days: z.int().nullable(),
  skipped: z.int().describe("How many receipts it left alone, because they disagree with the ledger."),
});
export type RetentionView = z.infer<typeof retentionSchema>;

export const previewInput = z.object({ days: z.coerce.number().int().min(1).max(MOST_DAYS) });

export const previewSchema = z.object({
  receipts: z.int(),
  at_least: z.boolean().describe("True if there were too many to count in five seconds."),
});
export type RetentionPreview = z.infer<typeof previewSchema>;

async function retentionOf(
  { prisma }: Queryable,
  projectId: string,
): Promise<RetentionView & { swept: number }> {
  const {
    days = null,
    skipped = 0,
    swept = 0,
  } = (await prisma.retention.findUnique({ where: { projectId } })) ?? {};
  return { days, skipped, swept: Number(swept) };
}

export const getRetention = operation(
  "projects:read",
  async ({ platform, project }: ProjectScope, _input: object): Promise<RetentionView> => {
    const { days, skipped } = await retentionOf(platform.db, project.id);
    return { days, skipped };
  },
);

export const setRetention = operation(
  "receipts:erase",
  (scope: ProjectScope, { days }: z.infer<typeof retentionInput>): Promise<RetentionView> =>
    scope.platform.db.transaction(async (tx) => {
      const projectId = scope.project.id;
      await lockLedger(tx, projectId);
      const { days: was, skipped } = await retentionOf(tx, projectId);
      if (days !== was) {
        await tx.prisma.retention.upsert({
          where: { projectId },
          create: { projectId, days },
          update: { days },
        });
        await recordChange(tx, projectId, {
          type: "retention_changed",
          actor: personOf(scope),
          data: { days, was },
        });
      }
      return { days, skipped };
    }),
);

/** How many receipts a retention of `days` would erase at once. */
export const previewRetention = operation(
  "receipts:erase",
  async (
    { platform, project }: ProjectScope,
    { days }: z.infer<typeof previewInput>,
  ): Promise<RetentionPreview> => {
    let { swept: after } = await retentionOf(platform.db, project.id);
    let receipts = 0;
    for (const until = performance.now() + COUNTING_MS; performance.now() < until;) {
      const events = await oldEvents(platform.db.sql, project.id, { after, days, most: COUNTED_AT_ONCE });
      receipts += events.filter(({ bytes }) => bytes !== null).length;
      if (events.length < COUNTED_AT_ONCE) return { receipts, at_least: false };
      after = events.at(-1)?.seq ?? after;
      await new Promise(setImmediate);
    }
    return { receipts, at_least: true };
  },
);
