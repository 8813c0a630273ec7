import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import { getReceipt, receiptDetailSchema } from "@/lib/receipts/get-receipt.ts";
import { receiptSchema } from "@/lib/receipts/receipt.ts";
import { searchInput, searchReceipts } from "@/lib/receipts/search-receipts.ts";

export const receiptEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts",
    summary: "Search the receipts, newest first.",
    input: searchInput,
    response: pageOf(receiptSchema),
    errors: ["invalid_query"],
    run: searchReceipts,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/{action_id}",
    summary: "Read one receipt, with its timeline.",
    response: receiptDetailSchema,
    errors: ["unknown_action", "ledger_mismatch"],
    run: getReceipt,
  }),
];
