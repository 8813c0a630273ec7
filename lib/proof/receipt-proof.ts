import { z } from "zod";
import { instant } from "@/lib/platform/fields.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { NOT_AS_SIGNED, recordFault } from "@/sdk/src/core/proof/fault.ts";
import { inclusionSpans, provesInclusion } from "@/sdk/src/core/proof/merkle.ts";
import { leafOf, matchesHash, type LedgerRecord } from "@/sdk/src/core/proof/record.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { compareWithEvents } from "./compare.ts";
import type { StoredReceipt } from "./load-receipts.ts";
import { obstacles } from "./seal-all.ts";
import { signerOf } from "./signing-key.ts";
import { openSealed, withProofs } from "./tree.ts";

export const proofSchema = z
  .object({
    state: z
      .enum(["verified", "sealing", "mismatch", "unchecked"])
      .describe(
        "`sealing` for the seconds until a checkpoint covers its last event, and `unchecked` if none can.",
      ),
    problem: z.string().optional(),
    checkpoint: z.object({ size: z.int(), sealed_at: instant }).optional(),
    records: z
      .array(z.object({ seq: z.int(), type: z.string(), recorded_at: instant }))
      .describe("Erased ones too."),
  })
  .meta({ id: "ReceiptProof" });
export type ReceiptProof = z.infer<typeof proofSchema>;

interface Finding extends Omit<ReceiptProof, "records"> {
  /** The positions of records that are not the ones signed. */
  forged?: number[];
}

interface CheckedReceipt {
  /** From whichever of its two places is the sounder. */
  action: Action | undefined;
  /** Those that nothing contradicts. */
  records: LedgerRecord[];
  proof: ReceiptProof;
}

/** Checks a stored action against its events, and those against their hashes and the signed tree. */
export async function checkReceipt(
  platform: Platform,
  projectId: string,
  receipt: StoredReceipt,
): Promise<CheckedReceipt> {
  const { stored, records } = receipt;
  const { forged = [], ...ofTree } = await checkAgainstTree(platform, projectId, records).catch(asFinding);
  const { action, problem } =
    forged.length > 0 ? { action: stored, problem: ofTree.problem } : compareWithEvents(receipt);
  return {
    action,
    records: records.filter((record) => !forged.includes(record.seq) && matchesHash(sha256, record)),
    proof: {
      ...(problem ? { state: "mismatch", problem } : ofTree),
      records: records.map(({ seq, type, recorded_at }) => ({ seq, type, recorded_at })),
    },
  };
}

function asFinding(error: unknown): Finding {
  if (!isRefusal(error)) throw error;
  return { state: error.code === "ledger_mismatch" ? "mismatch" : "unchecked", problem: error.message };
}

async function checkAgainstTree(
  platform: Platform,
  projectId: string,
  records: LedgerRecord[],
): Promise<Finding> {
  const signer = await signerOf(platform);
  const tree = await platform.db.prisma.ledgerTree.findUnique({ where: { ledgerId: projectId } });
  if (tree) {
    const sealed = openSealed(signer, projectId, tree.checkpoint);
    const { size, sealed_at } = sealed;
    const covered = records.filter(({ seq }) => seq <= size);
    const proven = await withProofs(platform.db.sql, projectId, covered, (index) =>
      inclusionSpans(index, [0, size]),
    );
    const forged = proven
      .filter(
        (record) =>
          !provesInclusion(sha256, record.seq - 1, leafOf(sha256, projectId, record), record.proof, sealed),
      )
      .map(({ seq }) => seq);
    const [position] = forged;
    if (position)
      return {
        state: "mismatch",
        problem: recordFault("changed", { position }, NOT_AS_SIGNED).message,
        forged,
      };
    if (covered.length === records.length) return { state: "verified", checkpoint: { size, sealed_at } };
  }
  const problem = obstacles(platform).get(projectId);
  return problem ? { state: "unchecked", problem } : { state: "sealing" };
}
