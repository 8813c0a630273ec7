import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { pageOf, pageQuery } from "@/lib/platform/fields.ts";
import { receiptSchema } from "@/lib/receipts/receipt.ts";
import { decide, decisionInput, settleAction, settlementInput } from "@/lib/reviews/decide.ts";
import { getReview, listReviews } from "@/lib/reviews/queue.ts";

export const reviewEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/reviews",
    summary: "List the requests that wait for a person, oldest first.",
    input: pageQuery,
    response: pageOf(receiptSchema).extend({ total: z.int() }),
    run: listReviews,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/reviews/{action_id}",
    summary: "Read one request, with its exact arguments while it is open.",
    response: receiptSchema,
    errors: ["unknown_action"],
    run: getReview,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/reviews/{action_id}/decision",
    summary: "Approve, perhaps with edited arguments, or reject.",
    input: decisionInput,
    response: receiptSchema,
    errors: [
      "unknown_action",
      "already_decided",
      "stale_revision",
      "not_reviewable",
      "edit_refused",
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
    path: "/v1/projects/{project_id}/reviews/{action_id}/settlement",
    summary: "Say whether an action that is in doubt happened.",
    input: settlementInput,
    response: receiptSchema,
    errors: ["unknown_action", "not_in_doubt"],
    run: settleAction,
  }),
];
