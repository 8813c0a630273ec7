import type { z } from "zod";
import { can } from "@/lib/access/permissions.ts";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { onlyRow } from "@/lib/db/database.ts";
import type { Page, pageQuery } from "@/lib/platform/fields.ts";
import { actionPage } from "@/lib/receipts/action-page.ts";
import { receiptOf, type Receipt } from "@/lib/receipts/receipt.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

// A request that an agent only reported has no deadline here, and is reviewed where it was decided.
const IN_QUEUE = `actions a WHERE a.project_id = $1 AND a.status = 'pending'
  AND a.deadline - (extract(epoch FROM now()) * 1000)::float8 > 0`;

/** The exact arguments are for those who decide. Others see the record, with personal data masked. */
export function reviewOf({ role }: ProjectScope, action: Action): Receipt {
  return receiptOf(action, can(role, "reviews:decide") ? action.working : undefined);
}

export const countReviews = operation(
  "reviews:read",
  async ({ platform, project }: ProjectScope, _input: object) =>
    onlyRow(
      await platform.db.sql<{ total: number }>(`SELECT count(*)::int AS total FROM ${IN_QUEUE}`, [
        project.id,
      ]),
    ),
);

/** Oldest first. */
export const listReviews = operation(
  "reviews:read",
  async (
    scope: ProjectScope,
    { cursor, limit }: z.infer<typeof pageQuery>,
  ): Promise<Page<Receipt> & { total: number }> => {
    const page = await actionPage(scope.platform.db, {
      from: `${IN_QUEUE} AND a.seq > $2::text::bigint`,
      parameters: [scope.project.id, cursor ?? "0"],
      order: "ASC",
      limit,
    });
    return {
      ...page,
      items: page.items.map((action) => reviewOf(scope, action)),
      ...(await countReviews(scope, {})),
    };
  },
);

/** In any status, so that a link to a request still says what became of it. */
export const getReview = operation(
  "reviews:read",
  async (scope: ProjectScope, { action_id }: { action_id: string }) =>
    reviewOf(scope, await findAction(scope, action_id)),
);
