import { parseStored, STORED_ACTION, STORED_BYTES } from "@/lib/actions/stored-action.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { Page } from "@/lib/platform/fields.ts";
import { roomForStored } from "@/lib/platform/memory-budget.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

/** Actions are listed whole, so a page of large ones ends early. */
const PAGE_BYTES = 2 * 1024 * 1024;

/** The ledger position of the action `$2` of the project `$1`. */
export const SEQ =
  "(SELECT seq FROM (SELECT * FROM actions WHERE id = $2 OFFSET 0) own WHERE own.project_id = $1)";

export interface ActionQuery {
  /** What follows FROM, up to ORDER BY. It names `actions a`. */
  from: string;
  /** The first is the project. */
  parameters: string[];
  /** Ledger positions that together are unique. */
  sortedBy: string[];
  order: "ASC" | "DESC";
  limit: number;
}

/** A page of actions in ledger order. Its cursor is the last one's position, so new events never shift it. */
export async function actionPage(
  { prisma }: Queryable,
  { from, parameters, sortedBy, order, limit }: ActionQuery,
): Promise<Page<Action>> {
  // Through Prisma, which prepares nothing: the best plan depends on how common the searched terms are.
  const rows = await prisma.$queryRawUnsafe<{ cursor: string; stored: string | null }[]>(
    `SELECT array_to_string(a.place, '.') AS cursor, CASE WHEN a.bytes_before < ${PAGE_BYTES} THEN ${STORED_ACTION} END AS stored
    FROM (
      SELECT *, sum(bytes) OVER (ORDER BY place ${order}) - bytes AS bytes_before FROM (
        SELECT a.*, ARRAY[${sortedBy.join()}] AS place,
          ${STORED_BYTES} AS bytes
        FROM ${from} ORDER BY ${sortedBy.map((column) => `${column} ${order}`).join()}
        LIMIT $${parameters.length + 1}::text::int
      ) listed
    ) a ORDER BY a.place ${order}`,
    ...parameters,
    String(limit + 1),
  );
  await roomForStored(
    parameters[0] as string,
    rows.map(({ stored }) => stored),
  );
  const items = rows.slice(0, limit).flatMap(({ stored }) => (stored === null ? [] : [parseStored(stored)]));
  return { items, next_cursor: rows.length > items.length ? (rows[items.length - 1]?.cursor ?? null) : null };
}
