import { isBeingCopied } from "@/lib/backup/live-copy.ts";
import { onlyRow } from "@/lib/db/database.ts";
import type { Platform } from "@/lib/platform/platform.ts";

const CHECKPOINT_AFTER_BYTES = 64 * 1024 * 1024;

// The thresholds are autovacuum's own. Every session keeps these counts, with or without background workers.
const NEGLECTED = `
  SELECT quote_ident(relname) AS name, n_dead_tup > 500 + 0.2 * n_live_tup AS bloated FROM pg_stat_user_tables
  WHERE n_dead_tup > 500 + 0.2 * n_live_tup OR n_mod_since_analyze > 500 + 0.1 * n_live_tup`;

const LOG_SINCE_CHECKPOINT =
  "SELECT (pg_current_wal_lsn() - redo_lsn)::float8 AS bytes FROM pg_control_checkpoint()";

/** The embedded database has no background workers: left alone, its tables and its log would only grow. */
export async function tendEmbeddedDatabase({ config, db, stopping }: Platform): Promise<void> {
  if (db.kind !== "embedded") return;
  await db.sql("SELECT pg_stat_force_next_flush()::text");
  for (const { name, bloated } of await db.sql<{ name: string; bloated: boolean }>(NEGLECTED)) {
    if (stopping.aborted) return;
    await db.script(`${bloated ? "VACUUM " : ""}ANALYZE ${name}`);
    await new Promise(setImmediate);
  }
  const { bytes } = onlyRow(await db.sql<{ bytes: number }>(LOG_SINCE_CHECKPOINT));
  if (!isBeingCopied(config.dataDir) && bytes > CHECKPOINT_AFTER_BYTES) await db.script("CHECKPOINT");
}
