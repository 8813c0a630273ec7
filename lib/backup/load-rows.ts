import type { Session } from "@/lib/db/long-session.ts";
import type { Piece } from "./file.ts";

/** In pieces of about a megabyte. Nothing else would trim the embedded database's log. */
const CHECKPOINT_EVERY = 256;

// Foreign keys would need the tables in an order, and an index is quicker to build than to keep up. They are listed
// in the order in which they can be dropped.
const SET_ASIDE = `
  SELECT 1 AS turn, format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS restore
  FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY ($1::text::regclass[])
  UNION ALL
  SELECT 2, format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid) FROM pg_index
  WHERE indrelid = ANY ($1::text::regclass[])
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f')
  ORDER BY turn`;

const COUNTERS = `
  SELECT format('SELECT setval(%L, max(%I)) FROM %s', counter, attname, attrelid::regclass) AS statement
  FROM (SELECT * FROM pg_attribute WHERE attrelid = ANY ($1::text::regclass[]) AND attnum > 0 AND NOT attisdropped OFFSET 0) a,
    pg_get_serial_sequence(attrelid::regclass::text, attname) AS counter
  WHERE counter IS NOT NULL`;

/** Fills these empty tables. Returns those of the backup that are not among them. */
export async function loadRows(
  session: Session,
  tables: string[],
  pieces: AsyncIterable<Piece>,
): Promise<string[]> {
  const { kind, sql, script } = session;
  const quoted = tables.map((table) => `"${table}"`);
  const all = [`{${quoted.map((table) => JSON.stringify(table)).join()}}`];
  const setAside = await sql<{ remove: string; restore: string }>(SET_ASIDE, all);
  for (const { remove } of setAside) await script(remove);

  const foreign: string[] = [];
  let table: string | undefined;
  let loaded = 0;
  for await (const piece of pieces) {
    if ("table" in piece) {
      table = quoted[tables.indexOf(piece.table)];
      // A migration may have put rows into it.
      if (table) await script(`DELETE FROM ${table}`);
      else foreign.push(piece.table);
    } else if (table) {
      const rows = `json_populate_recordset(NULL::${table}, $1::text::json)`;
      await sql(`INSERT INTO ${table} OVERRIDING SYSTEM VALUE SELECT * FROM ${rows}`, [piece.rows]);
      if (kind === "embedded" && ++loaded % CHECKPOINT_EVERY === 0) await script("CHECKPOINT");
    }
  }

  for (const { restore } of setAside.reverse()) await script(restore);
  for (const { statement } of await sql<{ statement: string }>(COUNTERS, all)) await script(statement);
  await script(`ANALYZE ${quoted.join()}`);
  return foreign;
}
