import { eraseReceipt } from "@/lib/erasure/erase-receipt.ts";
import {
  getRetention,
  previewInput,
  previewRetention,
  previewSchema,
  retentionInput,
  retentionSchema,
  setRetention,
} from "@/lib/erasure/retention.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import type { ErrorCode } from "@/lib/platform/errors.ts";
import { pageOf, pageQuery } from "@/lib/platform/fields.ts";
import { exportLedger, exportReceiptProof, exportTeamLedger, proofInput } from "@/lib/proof/export-ledger.ts";
import {
  checkpointSchema,
  consistencyInput,
  consistencySchema,
  getCheckpoint,
  getConsistency,
  getLedger,
  ledgerSchema,
  listCheckpoints,
} from "@/lib/proof/ledger.ts";
import { receiptDetailSchema } from "@/lib/receipts/get-receipt.ts";

const SEALING: ErrorCode[] = ["ledger_mismatch", "signing_key_lost"];

export const ledgerEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/ledger",
    summary: "Read the ledger's size, its latest checkpoint and the public key.",
    response: ledgerSchema,
    run: getLedger,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/ledger/export",
    summary: "Download the whole ledger as JSON Lines, which `pawly verify` checks.",
    response: "download",
    errors: SEALING,
    run: exportLedger,
  }),
  endpoint({
    method: "GET",
    path: "/v1/activity/export",
    summary: "Download the organisation's own ledger, of people and their access, in the same form.",
    response: "download",
    errors: SEALING,
    run: exportTeamLedger,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/ledger/checkpoint",
    summary: "Get a signed checkpoint of everything recorded so far.",
    response: checkpointSchema,
    errors: SEALING,
    run: getCheckpoint,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/ledger/checkpoints",
    summary: "List the checkpoints that were kept, newest first.",
    input: pageQuery,
    response: pageOf(checkpointSchema),
    errors: SEALING,
    run: listCheckpoints,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/ledger/consistency",
    summary: "Prove that a later checkpoint continues an earlier one.",
    input: consistencyInput,
    response: consistencySchema,
    errors: SEALING,
    run: getConsistency,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/{action_id}/proof",
    summary: "Download one receipt's proof, which `pawly verify` checks.",
    input: proofInput,
    response: "download",
    errors: ["unknown_action", ...SEALING],
    run: exportReceiptProof,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/receipts/{action_id}/content",
    summary: "Erase an ended action's content for good. Its proof stays valid.",
    response: receiptDetailSchema,
    errors: ["unknown_action", "not_ended", "ledger_mismatch"],
    run: eraseReceipt,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/retention",
    summary: "Read how long receipts keep their content.",
    response: retentionSchema,
    run: getRetention,
  }),
  endpoint({
    method: "PUT",
    path: "/v1/projects/{project_id}/retention",
    summary: "Set how long receipts keep their content. What is older is erased for good.",
    input: retentionInput,
    response: retentionSchema,
    run: setRetention,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/retention/preview",
    summary: "Count the receipts that a retention would erase now.",
    input: previewInput,
    response: previewSchema,
    run: previewRetention,
  }),
];
