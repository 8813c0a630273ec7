import { onlyRow } from "@/lib/db/database.ts";
import { HEAD_COLUMNS, type Head } from "@/lib/ledger/head.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { checkpointText } from "@/sdk/src/core/proof/checkpoint.ts";
import { consistencySpans, provesConsistency, type Span } from "@/sdk/src/core/proof/merkle.ts";
import { leafOf } from "@/sdk/src/core/proof/record.ts";
import type { Tiles } from "@/sdk/src/core/proof/tiles.ts";
import { readHeads } from "./records.ts";
import { signerOf } from "./signing-key.ts";
import { broken, loadTiles, openSealed, type Sealed } from "./tree.ts";

const PIECE_LEAVES = 2_048;

const STANDING = `
  SELECT ${HEAD_COLUMNS}, (SELECT checkpoint FROM ledger_trees WHERE ledger_id = $1) AS latest,
    (SELECT checkpoint FROM ledger_checkpoints WHERE ledger_id = $1 ORDER BY size DESC LIMIT 1) AS kept
  FROM ledger_heads h WHERE h.project_id = $1`;

// One statement, which takes effect only if no other instance sealed meanwhile.
const EXTEND = `
  WITH moved AS (
    INSERT INTO ledger_trees AS t (ledger_id, size, checkpoint) VALUES ($1, $3::text::bigint, $4)
    ON CONFLICT (ledger_id) DO UPDATE SET size = excluded.size, checkpoint = excluded.checkpoint WHERE t.checkpoint = $2
    RETURNING ledger_id
  ), tiles AS (
    INSERT INTO ledger_tiles (ledger_id, level, index, hashes)
    SELECT ledger_id, level, index, decode(hashes, 'hex')
    FROM moved, json_to_recordset($5::text::json) AS given (level int, index bigint, hashes text)
    ON CONFLICT (ledger_id, level, index) DO UPDATE SET hashes = excluded.hashes
  ) SELECT ledger_id FROM moved`;

/** The last checkpoint that this instance saw of each ledger. It outlasts a database that is put back under it. */
const lastSeen = perConsole("last checkpoints", () => new Map<string, Sealed>());

export interface Progress {
  /** How many records the ledger had. */
  size: number;
  /** Undefined before the first seal. */
  sealed: Sealed | undefined;
}

/** Checks the stored tree against what was signed before, then adds the next records to it and signs. */
export async function sealPiece(platform: Platform, ledgerId: string): Promise<Progress> {
  const { sql } = platform.db;
  const signer = await signerOf(platform);
  // Before the read, which then can't be the older of the two.
  const seen = lastSeen(platform).get(ledgerId);
  const { size, now, latest, kept } = onlyRow(
    await sql<Head & { latest: string | null; kept: string | null }>(STANDING, [ledgerId]),
  );
  const open = (note: string | null): Sealed | undefined =>
    note === null ? undefined : openSealed(signer, ledgerId, note);
  const last = open(latest);
  const from = last?.size ?? 0;
  if (size < from) broken(`it has ${size} records, and ${from} were signed`);
  const tiles = await checkedTiles(
    platform,
    ledgerId,
    last,
    [seen, open(kept)].filter((each) => each !== undefined),
  );
  if (size === from) return remember(platform, { size, sealed: last });

  const to = Math.min(size, from + PIECE_LEAVES);
  const heads = await readHeads(sql, ledgerId, from, to);
  if (heads.length < to - from) {
    broken(
      `record ${from + 1 + heads.filter(({ seq }, place) => seq === from + 1 + place).length} is missing`,
    );
  }
  const changed = tiles.append(
    from,
    heads.map((head) => leafOf(sha256, ledgerId, head)),
  );
  const checkpoint = {
    ledger: ledgerId,
    size: to,
    root: tiles.hashOf([0, to]),
    sealed_at: new Date(now).toISOString(),
  };
  const note = signer.sign(checkpointText(checkpoint));
  const moved = await sql(EXTEND, [ledgerId, latest ?? "", String(to), note, JSON.stringify(changed)]);
  return moved.length > 0
    ? remember(platform, { size, sealed: { ...checkpoint, note } })
    : { size, sealed: last };
}

/** The tree's right edge, once it is known to give the last root, and that to continue the earlier ones. */
async function checkedTiles(
  { db }: Platform,
  ledgerId: string,
  last: Sealed | undefined,
  earlier: Sealed[],
): Promise<Tiles> {
  const size = last?.size ?? 0;
  const ahead = earlier.find((each) => each.size > size);
  if (ahead) broken(`its tree has ${size} records, and ${ahead.size} were signed`);
  const proofs = earlier.map((each) => ({ each, spans: consistencySpans(each.size, size) }));
  const whole: Span = [0, size];
  const tiles = await loadTiles(db.sql, ledgerId, [whole, ...proofs.flatMap(({ spans }) => spans)]);
  if (!last) return tiles;
  if (tiles.hashOf(whole) !== last.root) broken("its tree is not the one that was signed");
  for (const { each, spans } of proofs) {
    if (
      !provesConsistency(
        sha256,
        each,
        last,
        spans.map((span) => tiles.hashOf(span)),
      )
    )
      broken(`its first ${each.size} records are not those that were signed`);
  }
  return tiles;
}

function remember(platform: Platform, progress: Progress): Progress {
  const { sealed } = progress;
  const seen = lastSeen(platform);
  if (sealed && sealed.size > (seen.get(sealed.ledger)?.size ?? 0)) seen.set(sealed.ledger, sealed);
  return progress;
}

/** A checkpoint that covers everything that was acknowledged before this call. */
export async function sealNow(platform: Platform, ledgerId: string): Promise<Sealed> {
  let wanted: number | undefined;
  for (;;) {
    const { size, sealed } = await sealPiece(platform, ledgerId);
    wanted ??= size;
    if (wanted === 0) refuse("not_found", "This ledger has no records yet.");
    if (sealed && sealed.size >= wanted) return sealed;
    if (platform.stopping.aborted) refuse("unavailable", "The console is stopping.");
    await new Promise(setImmediate);
  }
}
