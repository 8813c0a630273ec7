import { z } from "zod";
import { grantSchema, listGrants, revokeGrant } from "@/lib/grants/grants.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { listPauses, pauseInput, pauseSchema, switchPause } from "@/lib/pauses/pauses.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import { receiptSchema } from "@/lib/receipts/receipt.ts";
import { bulkInput, bulkSchema, decide, decideMany, decisionInput } from "@/lib/reviews/decide.ts";
import { getReview, reviewDetailSchema, reviewQuery } from "@/lib/reviews/get-review.ts";
import { lookAtReview, presenceInput, presenceSchema } from "@/lib/reviews/presence.ts";
import { queueSummarySchema, summariseQueue } from "@/lib/reviews/queue-summary.ts";
import { listReviews, queueQuery } from "@/lib/reviews/queue.ts";
import { commentInput, commentOnReview, settleAction, settlementInput } from "@/lib/reviews/remarks.ts";

export const reviewEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/reviews",
    summary:
      "List the requests that wait for a person, and the actions in doubt. Oldest first, each run together.",
    input: queueQuery,
    response: pageOf(receiptSchema).extend({ total: z.int() }),
    run: listReviews,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/queue",
    summary: "Count the queue, by agent and capability too.",
    response: queueSummarySchema,
    run: summariseQueue,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/reviews/{action_id}",
    summary: "Read one request with all that helps to decide it. Its arguments are exact while it is open.",
    input: reviewQuery,
    response: reviewDetailSchema,
    errors: ["unknown_action"],
    run: getReview,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/reviews/{action_id}/decision",
    summary: "Approve, perhaps with edited arguments or a standing grant, or reject.",
    input: decisionInput,
    response: receiptSchema,
    errors: [
      "unknown_action",
      "already_decided",
      "stale_revision",
      "not_reviewable",
      "edit_refused",
      "grant_refused",
      "own_request",
      "wrong_reviewer",
      "invalid_arguments",
      "arguments_too_large",
      "arguments_too_deep",
    ],
    run: decide,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/decisions",
    summary: "Approve or reject several requests. Each gets its own status or error.",
    input: bulkInput,
    response: bulkSchema,
    run: decideMany,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/reviews/{action_id}/settlement",
    summary: "Say whether an action that is in doubt happened.",
    input: settlementInput,
    response: receiptSchema,
    errors: ["unknown_action", "not_in_doubt"],
    run: settleAction,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/reviews/{action_id}/comments",
    summary: "Comment on an open action. The agent doesn't see it.",
    input: commentInput,
    response: receiptSchema,
    errors: ["unknown_action", "already_decided"],
    run: commentOnReview,
  }),
  endpoint({
    method: "PUT",
    path: "/v1/projects/{project_id}/reviews/{action_id}/presence",
    summary: "Say that you are looking at a request, and learn who else is.",
    input: presenceInput,
    response: presenceSchema,
    errors: ["unknown_action"],
    run: lookAtReview,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/grants",
    summary: "List the last week's standing grants.",
    response: pageOf(grantSchema),
    run: listGrants,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/grants/{grant_id}",
    summary: "Revoke a standing grant.",
    response: grantSchema,
    run: revokeGrant,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/pauses",
    summary: "List what is paused.",
    response: pageOf(pauseSchema),
    run: listPauses,
  }),
  endpoint({
    method: "PUT",
    path: "/v1/projects/{project_id}/pauses",
    summary: "Pause or resume an agent, or the whole project.",
    input: pauseInput,
    response: pageOf(pauseSchema),
    run: switchPause,
  }),
];
