import { onlyRow, type Queryable } from "@/lib/db/database.ts";

export interface Head {
  version: number;
  size: number;
  /** The database's clock, which all instances share. */
  now: number;
}

export const HEAD_COLUMNS = `h.version::float8 AS version, h.size::float8 AS size,
  floor(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now`;

/** Keeps every other writer of the project waiting until this transaction ends. */
export async function lockLedger({ sql }: Pick<Queryable, "sql">, projectId: string): Promise<Head> {
  return onlyRow(
    await sql<Head>(`SELECT ${HEAD_COLUMNS} FROM ledger_heads h WHERE project_id = $1 FOR UPDATE`, [
      projectId,
    ]),
  );
}

export async function openLedger({ prisma }: Queryable, ownerId: string): Promise<void> {
  await prisma.ledgerHead.create({ data: { projectId: ownerId } });
}
