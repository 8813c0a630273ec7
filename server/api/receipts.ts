import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { getReceipt, receiptDetailSchema } from "@/lib/receipts/get-receipt.ts";

export const receiptEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/{action_id}",
    summary: "Read one receipt, with its story, timeline and proof.",
    response: receiptDetailSchema,
    errors: ["unknown_action", "ledger_mismatch"],
    run: getReceipt,
  }),
];
