import pg from "pg";
import { onlyRow, type Sql } from "./database.ts";

/** Where an installation's tables are. Other applications and installations may share the database. */
export interface Schema {
  name: string;
  /** The URL's `?schema=`, or "". */
  named: string;
  /** The URL names another schema, but an earlier version made the tables here, and this is its first upgrade. */
  inherited?: boolean;
}

/** The first key of an advisory lock that only this installation takes. */
export function lockKey({ name }: Schema, purpose: string): string {
  return `hashtext(${pg.escapeLiteral(`pawly ${purpose} ${name}`)})`;
}

export function searchPathSetting({ name }: Schema): string {
  return `SET search_path = ${pg.escapeIdentifier(name)}`;
}

/** The comment on `schema_migrations`, which records the `?schema=` that the installation belongs to. */
export function labelFor(named: string): string {
  return `Pawly's migrations, for ?schema=${named}`;
}

/** For `pg_class m`, a table named `schema_migrations`, as many applications have one. */
export const IS_OURS =
  "EXISTS (SELECT FROM pg_class WHERE relnamespace = m.relnamespace AND relname = 'ledger_heads')";

const INSTALLATIONS = `
  SELECT n.nspname::text AS name, obj_description(m.oid, 'pg_class') AS label,
    n.nspname = ANY (current_schemas(false)) AS on_path
  FROM pg_class m JOIN pg_namespace n ON n.oid = m.relnamespace
  WHERE m.relname = 'schema_migrations' AND ${IS_OURS} AND has_table_privilege(m.oid, 'SELECT')
  ORDER BY array_position(current_schemas(false), n.nspname)`;

/** `sql` must still have the search path that the server gave it. */
export async function findSchema(sql: Sql, named: string): Promise<Schema> {
  const all = await sql<{ name: string; label: string | null; on_path: boolean }>(INSTALLATIONS);
  const forThisUrl = all.filter(({ label }) => label === null || label === labelFor(named));
  if (!named) {
    // A schema with the role's name comes first on the path, and may have been made since for another installation.
    const { name } =
      forThisUrl.find(({ on_path }) => on_path) ??
      onlyRow(await sql<{ name: string }>("SELECT coalesce(current_schema(), 'public')::text AS name"));
    return { name, named };
  }
  // Versions that ignored `?schema=` made their tables in `public`, and left no label.
  const earlier = forThisUrl.find(({ name }) => name === "public");
  if (!earlier || all.some(({ name }) => name === named)) return { name: named, named };
  if (earlier.label !== null) return { name: "public", named };
  const isSetUp = (await sql("SELECT 1 FROM public.organisations LIMIT 1")).length > 0;
  return isSetUp ? { name: "public", named, inherited: true } : { name: named, named };
}
