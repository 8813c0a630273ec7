import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { cutPage, instant, pageQuery, type Page } from "@/lib/platform/fields.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { sealNow, sealPiece } from "./seal.ts";
import { signerOf } from "./signing-key.ts";
import { consistencyProof, openSealed, type Sealed } from "./tree.ts";

export const ledgerSize = z.coerce.number().int().min(1);

export const checkpointSchema = z
  .object({
    size: z.int(),
    root: z.string().describe("The tree's root hash, in hex."),
    sealed_at: instant,
    checkpoint: z.string().describe("The same as a signed note."),
  })
  .meta({ id: "Checkpoint" });
type CheckpointView = z.infer<typeof checkpointSchema>;

export const ledgerSchema = z.object({
  size: z.int().describe("How many records it has."),
  public_key: z.string().optional(),
  latest: checkpointSchema.optional(),
  problem: z.string().optional().describe("Why it is not being sealed."),
});
export type LedgerView = z.infer<typeof ledgerSchema>;

function viewOf({ size, root, sealed_at, note }: Sealed): CheckpointView {
  return { size, root, sealed_at, checkpoint: note };
}

export const getLedger = operation(
  "receipts:read",
  async ({ platform, project }: ProjectScope, _input: object): Promise<LedgerView> => {
    let public_key: string | undefined;
    try {
      public_key = (await signerOf(platform)).publicKey;
      const { size, sealed } = await sealPiece(platform, project.id);
      return { size, public_key, latest: sealed && viewOf(sealed) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const { size } = await platform.db.prisma.ledgerHead.findUniqueOrThrow({
        where: { projectId: project.id },
      });
      return { size: Number(size), public_key, problem: error.message };
    }
  },
);

export const getCheckpoint = operation(
  "receipts:read",
  async ({ platform, project }: ProjectScope, _input: object) => viewOf(await sealNow(platform, project.id)),
);

export const listCheckpoints = operation(
  "receipts:read",
  async (
    { platform, project }: ProjectScope,
    { cursor, limit }: z.infer<typeof pageQuery>,
  ): Promise<Page<CheckpointView>> => {
    const signer = await signerOf(platform);
    const rows = await platform.db.prisma.ledgerCheckpoint.findMany({
      where: { ledgerId: project.id, size: cursor ? { lt: BigInt(cursor) } : undefined },
      orderBy: { size: "desc" },
      take: limit + 1,
    });
    const found = rows.map(({ checkpoint }) => viewOf(openSealed(signer, project.id, checkpoint)));
    return cutPage(found, limit, ({ size }) => size);
  },
);

export const consistencyInput = z.object({
  from: ledgerSize.describe("The size of the earlier checkpoint."),
  to: ledgerSize.optional().describe("The size of the later one. By default, the ledger's own."),
});

export const consistencySchema = z.object({
  from: z.int(),
  to: z.int(),
  proof: z.array(z.string()).describe("As in RFC 9162, section 2.1.4, in hex."),
  latest: checkpointSchema,
});

export const getConsistency = operation(
  "receipts:read",
  async (
    { platform, project }: ProjectScope,
    input: z.infer<typeof consistencyInput>,
  ): Promise<z.infer<typeof consistencySchema>> => {
    const sealed = await sealNow(platform, project.id);
    const { from, to = sealed.size } = input;
    if (to > sealed.size) refuse("invalid_request", `The ledger has only ${sealed.size} records.`);
    const { proof } = await consistencyProof(platform.db.sql, project.id, from, to);
    return { from, to, proof, latest: viewOf(sealed) };
  },
);
