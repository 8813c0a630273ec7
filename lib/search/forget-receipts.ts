import type { Queryable } from "@/lib/db/database.ts";

/** Takes what these receipts said out of the index. Call it in the transaction that erases them, and first. */
export async function forgetReceipts(
  tx: Queryable,
  projectId: string,
  actionIds: readonly string[],
): Promise<void> {
  await tx.sql(
    `UPDATE receipt_terms t SET terms = ARRAY(SELECT term FROM unnest(terms) term WHERE term ~ '^(agent|capability) ')
    FROM actions a WHERE a.id IN (SELECT json_array_elements_text($2::text::json)) AND a.project_id = $1
      AND t.project_id = $1 AND t.seq = a.seq`,
    [projectId, JSON.stringify(actionIds)],
  );
}
