import { z } from "zod";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { capabilityKey, REVIEW_RESULTS, runKey, type ReviewResult } from "@/lib/actions/review-row.ts";
import { actionPage, SEQ } from "@/lib/receipts/action-page.ts";
import { briefOf } from "@/lib/receipts/brief.ts";
import { receiptOf, receiptSchema, type Receipt } from "@/lib/receipts/receipt.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

const SHOWN = 5;
/** How far back to look, which keeps the cost the same in a project of any size. */
const EVENTS_SEARCHED = 5_000;
const REVIEWS_COUNTED = 200;

export const likeSchema = z
  .object({
    counts: z.record(z.enum(REVIEW_RESULTS), z.int()).describe(`Over the latest ${REVIEWS_COUNTED}.`),
    latest: z.array(receiptSchema),
  })
  .describe("How this agent's other requests for this capability were decided.");

/** What the agent did just before: in the same run if there is one. Newest first. */
export async function actionsBefore({ platform, project }: ProjectScope, action: Action): Promise<Receipt[]> {
  const run = runKey(action, project.id);
  const near = run
    ? "a.run = $3"
    : `a.project_id = $1 AND a.agent = $3 AND a.seq > ${SEQ} - ${EVENTS_SEARCHED}`;
  const { items } = await actionPage(platform.db, {
    from: `actions a WHERE ${near} AND a.seq < ${SEQ}`,
    parameters: [project.id, action.id, run ?? action.agent],
    sortedBy: ["a.seq"],
    order: "DESC",
    limit: SHOWN,
  });
  return items.map((item) => briefOf(receiptOf(item)));
}

const ALIKE =
  "r.project_id = $1 AND r.capability = $2 AND r.result IS NOT NULL AND r.agent = $3 AND r.action_id <> $4";

export async function likeRequests(
  { platform, project }: ProjectScope,
  action: Action,
): Promise<z.infer<typeof likeSchema>> {
  const parameters = [
    project.id,
    capabilityKey(action.record.request.call.capability),
    action.agent,
    action.id,
  ];
  const counts = { approved: 0, edited: 0, rejected: 0, expired: 0 };
  const results = `SELECT result FROM reviews r WHERE ${ALIKE} ORDER BY r.seq DESC LIMIT ${REVIEWS_COUNTED}`;
  for (const { result } of await platform.db.sql<{ result: ReviewResult }>(results, parameters))
    counts[result]++;
  const { items } = await actionPage(platform.db, {
    from: `reviews r CROSS JOIN LATERAL (SELECT * FROM actions WHERE id = r.action_id OFFSET 0) a WHERE a.project_id = $1 AND ${ALIKE}`,
    parameters,
    sortedBy: ["r.seq"],
    order: "DESC",
    limit: SHOWN,
  });
  return { counts, latest: items.map((item) => briefOf(receiptOf(item))) };
}
