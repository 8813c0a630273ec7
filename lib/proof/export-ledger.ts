import { Readable } from "node:stream";
import { z } from "zod";
import { operation, type ProjectScope, type UserScope } from "@/lib/access/scope.ts";
import type { Sql } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Download } from "@/lib/platform/transfer.ts";
import { contentsText } from "@/sdk/src/core/proof/checkpoint.ts";
import {
  ERASURES_FORMAT,
  EXPORT_FORMAT,
  RECEIPT_FORMAT,
  type ErasuresHeader,
  type ExportHeader,
  type ReceiptHeader,
} from "@/sdk/src/core/proof/file.ts";
import { inclusionSpans, subtreeStartingAt } from "@/sdk/src/core/proof/merkle.ts";
import { isErasure, type LedgerRecord } from "@/sdk/src/core/proof/record.ts";
import { ledgerSize } from "./ledger.ts";
import { loadReceipts } from "./load-receipts.ts";
import { piecesOf } from "./records.ts";
import { sealNow } from "./seal.ts";
import { signerOf } from "./signing-key.ts";
import { consistencyProof, withProofs, type Sealed } from "./tree.ts";

const MOST_TRIES = 5;
const JSON_LINES = "application/jsonl; charset=utf-8";

const COUNT_ERASURES = `SELECT count(*)::int AS records FROM ledger_events
  WHERE project_id = $1 AND seq > $2::text::bigint AND seq <= $3::text::bigint AND type = 'erased' AND source = 'console'`;

/** Some readers of lines also break at these, which JSON leaves as they are. */
function linesOf(values: readonly object[]): string {
  return values
    .map((value) => `${JSON.stringify(value)}\n`)
    .join("")
    .replaceAll(
      /[\u0085\u2028\u2029]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

async function exportOf(platform: Platform, ledgerId: string): Promise<Download> {
  const sealed = await sealNow(platform, ledgerId);
  return {
    filename: `pawly-ledger-${ledgerId}-${sealed.size}.jsonl`,
    contentType: JSON_LINES,
    body: exportLines(platform, sealed),
  };
}

async function* exportLines(platform: Platform, sealed: Sealed): AsyncGenerator<string> {
  const { sql } = platform.db;
  const { ledger, size, note } = sealed;
  const header: ExportHeader = {
    format: EXPORT_FORMAT,
    public_key: (await signerOf(platform)).publicKey,
    checkpoint: note,
  };
  yield linesOf([header]);
  let sawErased = false;
  for await (const records of piecesOf(sql, ledger, 0, size)) {
    sawErased ||= records.some(({ content }) => content === null);
    yield linesOf(
      await withProofs(sql, ledger, records, (index) =>
        inclusionSpans(index, subtreeStartingAt(index, size)),
      ),
    );
  }
  if (sawErased) yield* lateErasures(sql, sealed, await sealNow(platform, ledger));
}

/** Content may have been erased since the export's checkpoint, by events that the checkpoint doesn't cover. */
async function* lateErasures(
  sql: Sql,
  { ledger, size: from }: Sealed,
  { size, note }: Sealed,
): AsyncGenerator<string> {
  const [counted] = await sql<{ records: number }>(COUNT_ERASURES, [ledger, String(from), String(size)]);
  if (!counted?.records) return;
  const { proof: consistency } = await consistencyProof(sql, ledger, from, size);
  const header: ErasuresHeader = { format: ERASURES_FORMAT, checkpoint: note, consistency, ...counted };
  yield linesOf([header]);
  for await (const records of piecesOf(sql, ledger, from, size)) {
    yield linesOf(
      await withProofs(sql, ledger, records.filter(isErasure), (index) => inclusionSpans(index, [0, size])),
    );
  }
}

export const exportLedger = operation(
  "receipts:read",
  ({ platform, project }: ProjectScope, _input: object) => exportOf(platform, project.id),
);

export const exportTeamLedger = operation(
  "activity:read",
  ({ platform, organisationId }: UserScope, _input: object) => exportOf(platform, organisationId),
);

export const proofInput = z.object({
  since: ledgerSize
    .optional()
    .describe("The size of a checkpoint that you kept, for `pawly verify --checkpoint`."),
});

/** An action's records, and a checkpoint that covers exactly these of them. */
async function sealedRecords(
  platform: Platform,
  projectId: string,
  actionId: string,
): Promise<{ sealed: Sealed; records: LedgerRecord[] }> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const sealed = await sealNow(platform, projectId);
    const [{ records } = { records: [] }] = await loadReceipts(platform.db.sql, projectId, [actionId]);
    if (records.length === 0) refuse("unknown_action", "This project's ledger has no such action.");
    if (records.every(({ seq }) => seq <= sealed.size)) return { sealed, records };
  }
  return refuse("unavailable", "This receipt is changing faster than it can be sealed. Try again.");
}

export const exportReceiptProof = operation(
  "receipts:read",
  async (
    { platform, project }: ProjectScope,
    { action_id, since }: z.infer<typeof proofInput> & { action_id: string },
  ): Promise<Download> => {
    const { sql } = platform.db;
    const { sealed, records } = await sealedRecords(platform, project.id, action_id);
    const { size, note } = sealed;
    const signer = await signerOf(platform);
    const header: ReceiptHeader = {
      format: RECEIPT_FORMAT,
      public_key: signer.publicKey,
      checkpoint: note,
      contents: signer.sign(
        contentsText(
          sealed,
          action_id,
          records.map(({ seq }) => seq),
        ),
      ),
      consistency: since ? await consistencyProof(sql, project.id, since, size) : undefined,
    };
    const proven = await withProofs(sql, project.id, records, (index) => inclusionSpans(index, [0, size]));
    return {
      filename: `pawly-receipt-${action_id}.jsonl`,
      contentType: JSON_LINES,
      body: Readable.from([linesOf([header, ...proven])]),
    };
  },
);
