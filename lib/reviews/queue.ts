import { z } from "zod";
import { can } from "@/lib/access/permissions.ts";
import { reviewersOf } from "@/lib/access/reviewers.ts";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { ANY_REVIEWER, capabilityKey, columnKey, groupKey } from "@/lib/actions/review-row.ts";
import { RISKS } from "@/lib/actions/risk.ts";
import { onlyRow } from "@/lib/db/database.ts";
import { agentId, cursorLike, pageQuery, type Page } from "@/lib/platform/fields.ts";
import { actionPage } from "@/lib/receipts/action-page.ts";
import { briefOf } from "@/lib/receipts/brief.ts";
import { receiptOf, type Receipt } from "@/lib/receipts/receipt.ts";
import { noteShown } from "@/lib/receipts/sightings.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

const queueFilter = z.object({
  mine: z.stringbool().optional().describe("Only what you can move on."),
  agent: agentId.optional(),
  capability: z.string().max(2_048).optional(),
  risk: z.enum(RISKS).optional(),
  status: z.enum(["pending", "in_doubt"]).optional(),
});
export type QueueFilter = z.infer<typeof queueFilter>;

export const queueQuery = queueFilter.extend({
  order: z.enum(["oldest", "newest"]).optional(),
  brief: z.stringbool().optional().describe("Only enough of each request to list it."),
  limit: pageQuery.shape.limit,
  cursor: cursorLike(/^\d{1,15}\.\d{1,15}$/),
});

/** The exact arguments are for those who decide. Others see the record, with personal data masked. */
export function reviewOf({ role }: ProjectScope, action: Action): Receipt {
  return receiptOf(action, can(role, "reviews:decide") ? action.working : undefined);
}

/** The condition on `reviews r`, with the project as $1. It adds its own parameters. */
export async function queueCondition(
  scope: ProjectScope,
  filter: QueueFilter,
  parameters: string[],
): Promise<string> {
  const parameter = (value: string): string => `$${parameters.push(value)}::text`;
  const conditions = ["r.project_id = $1", "r.waits IS NOT NULL"];
  if (filter.status) conditions.push(`r.waits = ${parameter(filter.status)}`);
  if (filter.agent) conditions.push(`r.agent = ${parameter(filter.agent)}`);
  if (filter.capability) conditions.push(`r.capability = ${parameter(capabilityKey(filter.capability))}`);
  if (filter.risk) conditions.push(`r.risk = ${parameter(filter.risk)}`);
  if (filter.mine)
    conditions.push(await mine(scope, (keys) => `string_to_array(${parameter(keys.join())}, ',')`));
  return conditions.join(" AND ");
}

async function mine(
  { platform, project, user, role }: ProjectScope,
  list: (keys: string[]) => string,
): Promise<string> {
  const { people, groups } = await reviewersOf(platform.db, project.id);
  const me = people.find(({ id }) => id === user.id);
  if (!me) return "false";
  const ways = [`r.groups && ${list([ANY_REVIEWER, ...groups.filter(me.speaksFor).map(groupKey)])}`];
  if (can(role, "reviews:decide_for_missing_group")) {
    ways.push(`NOT r.groups <@ ${list(groups.map(groupKey))}`);
    // A group whose only member is the person who asked.
    for (const group of groups) {
      const [only, another] = people.filter(({ speaksFor }) => speaksFor(group));
      if (only && !another)
        ways.push(`r.groups && ${list([groupKey(group)])} AND r.barred && ${list([columnKey(only.name)])}`);
    }
  }
  return `(${ways.join(" OR ")}) AND NOT r.barred && ${list([user.id, user.email].map(columnKey))}`;
}

async function countReviews(scope: ProjectScope, filter: QueueFilter): Promise<{ total: number }> {
  const parameters = [scope.project.id];
  const condition = await queueCondition(scope, filter, parameters);
  return onlyRow(
    await scope.platform.db.sql<{ total: number }>(
      `SELECT count(*)::int AS total FROM reviews r WHERE ${condition}`,
      parameters,
    ),
  );
}

/** Requests that wait for review, and actions in doubt. Oldest first, with those of one run together. */
export const listReviews = operation(
  "reviews:read",
  async (
    scope: ProjectScope,
    { cursor, limit, order, brief, ...filter }: z.infer<typeof queueQuery>,
  ): Promise<Page<Receipt> & { total: number }> => {
    const isNewestFirst = order === "newest";
    const start = cursor ?? `${isNewestFirst ? Number.MAX_SAFE_INTEGER : 0}.0`;
    const parameters = [scope.project.id, ...start.split(".")];
    const page = await actionPage(scope.platform.db, {
      from: `reviews r CROSS JOIN LATERAL (SELECT * FROM actions WHERE id = r.action_id OFFSET 0) a
        WHERE a.project_id = $1 AND (r.position, r.seq) ${isNewestFirst ? "<" : ">"} ($2::text::bigint, $3::text::bigint)
        AND ${await queueCondition(scope, filter, parameters)}`,
      parameters,
      sortedBy: ["r.position", "r.seq"],
      order: isNewestFirst ? "DESC" : "ASC",
      limit,
    });
    await noteShown(scope, page.items);
    return {
      ...page,
      items: page.items
        .map((action) => reviewOf(scope, action))
        .map((item) => (brief ? briefOf(item) : item)),
      ...(await countReviews(scope, filter)),
    };
  },
);
