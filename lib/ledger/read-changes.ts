import type { Queryable } from "@/lib/db/database.ts";
import type { Change } from "./record-change.ts";

/** The administrative events of these types in every ledger, each ledger's oldest first. They are never erased. */
export async function readChanges({ prisma }: Queryable, types: Change["type"][]): Promise<Change[]> {
  const events = await prisma.ledgerEvent.findMany({
    where: { actionId: null, type: { in: types } },
    select: { content: true },
    orderBy: { seq: "asc" },
  });
  return events.flatMap(({ content }) => (content === null ? [] : (JSON.parse(content) as Change)));
}
