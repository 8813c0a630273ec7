import type { Sql } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import type { Checkpoint } from "@/sdk/src/core/proof/checkpoint.ts";
import type { ProvenRecord } from "@/sdk/src/core/proof/file.ts";
import { consistencySpans, type Span, type TreeHead } from "@/sdk/src/core/proof/merkle.ts";
import type { LedgerRecord } from "@/sdk/src/core/proof/record.ts";
import { Tiles, type Tile } from "@/sdk/src/core/proof/tiles.ts";
import type { Signer } from "./signing-key.ts";

/** A checkpoint whose signature holds, with its note. */
export interface Sealed extends Checkpoint {
  note: string;
}

const TILES = `
  SELECT t.level, t.index::float8 AS index, encode(t.hashes, 'hex') AS hashes
  FROM json_to_recordset($2::text::json) AS wanted (level int, index bigint),
    LATERAL (SELECT * FROM ledger_tiles WHERE ledger_id = $1 AND level = wanted.level AND index = wanted.index LIMIT 1) t`;

export function broken(what: string): never {
  return refuse("ledger_mismatch", `The ledger was altered outside the console: ${what}.`);
}

export function openSealed(signer: Signer, ledgerId: string, note: string): Sealed {
  const checkpoint = signer.open(note);
  return checkpoint?.ledger === ledgerId
    ? { ...checkpoint, note }
    : broken("a checkpoint's signature does not hold");
}

export async function loadTiles(sql: Sql, ledgerId: string, spans: readonly Span[]): Promise<Tiles> {
  const tiles = await sql<Tile>(TILES, [ledgerId, JSON.stringify(Tiles.placesFor(spans))]);
  return new Tiles(sha256, tiles, () => broken("a part of its tree is missing"));
}

/** Each record with the hashes of the subtrees that `spansOf` names for its leaf. */
export async function withProofs(
  sql: Sql,
  ledgerId: string,
  records: readonly LedgerRecord[],
  spansOf: (index: number) => Span[],
): Promise<ProvenRecord[]> {
  const wanted = records.map((record) => ({ record, spans: spansOf(record.seq - 1) }));
  const tiles = await loadTiles(
    sql,
    ledgerId,
    wanted.flatMap(({ spans }) => spans),
  );
  return wanted.map(({ record, spans }) => ({ ...record, proof: spans.map((span) => tiles.hashOf(span)) }));
}

/** The earlier tree's head, and the proof that the tree of `size` begins with it. */
export async function consistencyProof(
  sql: Sql,
  ledgerId: string,
  earlier: number,
  size: number,
): Promise<TreeHead & { proof: string[] }> {
  if (earlier > size)
    refuse("invalid_request", `A proof can't lead from ${earlier} records back to ${size}.`);
  const spans = consistencySpans(earlier, size);
  const tiles = await loadTiles(sql, ledgerId, [[0, earlier], ...spans]);
  return { size: earlier, root: tiles.hashOf([0, earlier]), proof: spans.map((span) => tiles.hashOf(span)) };
}
