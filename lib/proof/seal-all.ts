import { enqueueCheckpoint } from "@/lib/notifications/outbox/enqueue.ts";
import { isolated } from "@/lib/platform/isolated.ts";
import { logFault } from "@/lib/platform/log.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { sealPiece } from "./seal.ts";
import { signerOf } from "./signing-key.ts";
import type { Sealed } from "./tree.ts";

const KEEP_EVERY = "interval '10 minutes'";

/** For `ledger_heads h`: it has grown since its last kept checkpoint, and that is old enough for another. */
const IS_DUE = `coalesce((SELECT c.size < h.size AND c.kept_at <= now() - ${KEEP_EVERY}
  FROM ledger_checkpoints c WHERE c.ledger_id = h.project_id ORDER BY c.size DESC LIMIT 1), h.size > 0)`;

const LEDGERS = `
  SELECT h.project_id AS id, h.size <> coalesce(t.size, 0) AS behind, ${IS_DUE} AS due
  FROM ledger_heads h LEFT JOIN ledger_trees t ON t.ledger_id = h.project_id`;

interface Ledger {
  id: string;
  behind: boolean;
  due: boolean;
}

const KEEP = `INSERT INTO ledger_checkpoints (ledger_id, size, checkpoint)
  SELECT $1, $2::text::bigint, $3 FROM ledger_heads h WHERE h.project_id = $1 AND ${IS_DUE}
  ON CONFLICT DO NOTHING RETURNING ledger_id`;

/** Why a ledger is not being sealed. Every instance finds it out for itself. */
export const obstacles = perConsole("sealing obstacles", () => new Map<string, string>());

/** Ledgers take turns, so that one with a long way to go holds up no other. */
export async function sealAllLedgers(platform: Platform): Promise<void> {
  for (let more = true; more && !platform.stopping.aborted;) {
    more = false;
    for (const ledger of await platform.db.sql<Ledger>(LEDGERS)) {
      if (await isolated(platform, "Sealing ledgers", ledger.id, () => sealLedger(platform, ledger)))
        more = true;
    }
  }
}

/** Seals one piece. True if there is more. */
async function sealLedger(platform: Platform, { id, behind, due }: Ledger): Promise<boolean> {
  try {
    // Even with nothing to seal, a console with the wrong secret must say so.
    await signerOf(platform);
    if (!behind && !due && !obstacles(platform).has(id)) return false;
    await new Promise(setImmediate);
    const { size, sealed } = await sealPiece(platform, id);
    obstacles(platform).delete(id);
    if ((sealed?.size ?? 0) < size) return true;
    if (due && sealed) await keep(platform, sealed);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    if (obstacles(platform).get(id) !== error.message)
      logFault(`The ledger ${id} is not being sealed`, error.message);
    obstacles(platform).set(id, error.message);
  }
  return false;
}

function keep({ db }: Platform, { ledger, size, note }: Sealed): Promise<void> {
  return db.transaction(async (tx) => {
    // Instances take turns, so that the second sees the first one's checkpoint.
    await tx.sql("SELECT ledger_id FROM ledger_trees WHERE ledger_id = $1 FOR UPDATE", [ledger]);
    if ((await tx.sql(KEEP, [ledger, String(size), note])).length > 0)
      await enqueueCheckpoint(tx, ledger, size);
  });
}
