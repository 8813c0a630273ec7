import { onlyRow, type Sql } from "@/lib/db/database.ts";

/**
 * What to SELECT for `readJoined`: all the rows as one text, which the embedded database hands over in half the
 * time. The cells are text with no control characters, and a null one comes back empty.
 */
export function joinedEvents(...cells: string[]): string {
  const row = ["seq::text", ...cells.map((cell) => `coalesce(${cell}, '')`)].join(" || chr(31) || ");
  return `string_agg(${row}, chr(30)) AS joined`;
}

/** In ledger order. */
export async function readJoined<Row extends { seq: number }>(
  sql: Sql,
  statement: string,
  parameters: string[],
  rowOf: (cells: string[]) => Row,
): Promise<Row[]> {
  const { joined } = onlyRow(await sql<{ joined: string | null }>(statement, parameters));
  return (joined?.split("\x1e") ?? [])
    .map((row) => rowOf(row.split("\x1f")))
    .filter(({ seq }) => seq > 0)
    .sort((a, b) => a.seq - b.seq);
}
